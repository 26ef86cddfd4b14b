//! The machine types, and values of them as words.

use crate::shape::{Interval, Op, Term};
use crate::value::Value;

#[derive(Clone, PartialEq)]
pub enum Type {
    /// The items of an empty collection, and what `none` holds.
    Never,
    Int(Interval),
    Bool,
    /// A string of one letter, as its code.
    Letter,
    Tuple(Vec<Type>),
    /// The first item and the last.
    Range,
    /// An address and a length.
    List(Box<Type>),
    /// The same, of letters.
    Text,
    /// The address of its letters, row by row.
    Grid {
        rows: i64,
        columns: i64,
    },
    /// A bit mask of natural numbers, of cells of the game's board, or of members of the keys' universe.
    Set(Box<Type>),
    /// Whether it is other than `none`, and then the value.
    Optional(Box<Type>),
}

pub const INT: Type = Type::Int(Interval::ALL);

impl Type {
    pub fn words(&self, set_words: usize) -> usize {
        match self {
            Type::Never => 0,
            Type::Int(_) | Type::Bool | Type::Letter | Type::Grid { .. } => 1,
            Type::Range | Type::List(_) | Type::Text => 2,
            Type::Tuple(parts) => parts.iter().map(|part| part.words(set_words)).sum(),
            Type::Set(_) => set_words,
            Type::Optional(inner) => 1 + inner.words(set_words),
        }
    }

    /// What each of its words can be.
    pub fn ranges(&self, set_words: usize) -> Vec<Interval> {
        match self {
            Type::Int(range) => vec![*range],
            Type::Bool => vec![Interval::BOOLEAN],
            Type::Letter => vec![Interval::new(0, 1 << 32)],
            Type::List(_) | Type::Text => vec![Interval::ALL, Interval::new(0, 1 << 32)],
            Type::Tuple(parts) => parts.iter().flat_map(|part| part.ranges(set_words)).collect(),
            Type::Optional(inner) => [vec![Interval::BOOLEAN], inner.ranges(set_words)].concat(),
            _ => vec![Interval::ALL; self.words(set_words)],
        }
    }

    /// Whether it holds no address. Any other value must be copied to outlive a turn of a loop.
    pub fn is_flat(&self) -> bool {
        match self {
            Type::List(_) | Type::Text | Type::Grid { .. } => false,
            Type::Tuple(parts) => parts.iter().all(Type::is_flat),
            Type::Optional(inner) => inner.is_flat(),
            _ => true,
        }
    }

    /// A type for the values of both. Unless `may_convert`, their words must stay as they are.
    pub fn join(&self, other: &Type, may_convert: bool) -> Option<Type> {
        Some(match (self, other) {
            (Type::Never, only) | (only, Type::Never) => only.clone(),
            (Type::Int(a), Type::Int(b)) => Type::Int(a.hull(*b)),
            (Type::Tuple(a), Type::Tuple(b)) if a.len() == b.len() => {
                Type::Tuple(a.iter().zip(b).map(|(a, b)| a.join(b, may_convert)).collect::<Option<_>>()?)
            }
            (Type::List(a), Type::List(b)) => Type::List(a.join(b, false)?.into()),
            (Type::Set(a), Type::Set(b)) => Type::Set(a.join(b, false)?.into()),
            _ if self == other => self.clone(),
            _ if !may_convert => return None,
            (Type::Letter, Type::Text) | (Type::Text, Type::Letter) => Type::Text,
            (Type::Optional(a), Type::Optional(b)) => Type::Optional(a.join(b, true)?.into()),
            (Type::Optional(a), b) | (b, Type::Optional(a)) => Type::Optional(a.join(b, true)?.into()),
            _ => return None,
        })
    }
}

/// A value at run time. No word can fail to evaluate, so each may be used any number of times.
#[derive(Clone, PartialEq)]
pub struct Typed {
    pub kind: Type,
    pub words: Vec<Term>,
}

impl Typed {
    pub fn tuple(parts: Vec<Typed>) -> Typed {
        let (kinds, words): (Vec<_>, Vec<_>) = parts.into_iter().map(|part| (part.kind, part.words)).unzip();
        Typed { kind: Type::Tuple(kinds), words: words.concat() }
    }

    pub fn parts(&self, set_words: usize) -> Option<Vec<Typed>> {
        let (Type::Tuple(kinds), mut words) = (&self.kind, self.words.iter().cloned()) else { return None };
        Some(
            kinds
                .iter()
                .map(|kind| Typed { kind: kind.clone(), words: words.by_ref().take(kind.words(set_words)).collect() })
                .collect(),
        )
    }
}

/// What is known of a value while compiling.
#[derive(Clone)]
pub enum Datum {
    Known(Value),
    Typed(Typed),
}

impl Datum {
    pub fn of(kind: Type, words: Vec<Term>) -> Datum {
        Typed { kind, words }.into()
    }

    pub fn bool(truth: Term) -> Datum {
        Datum::of(Type::Bool, vec![truth])
    }
}

impl From<Typed> for Datum {
    fn from(typed: Typed) -> Datum {
        match (&typed.kind, &typed.words[..]) {
            (Type::Int(_), [Term::Const(n)]) => Datum::Known(Value::Int(*n)),
            (Type::Bool, [Term::Const(n)]) => Datum::Known(Value::Bool(*n != 0)),
            _ => Datum::Typed(typed),
        }
    }
}

/// Unlike [`Term::not`], it adds nothing that could overflow.
pub fn opposite(truth: Term) -> Term {
    truth.apply(Op::Equal, Term::Const(0))
}
