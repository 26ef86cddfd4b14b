//! What is known of a value while compiling.

use crate::jit::types::Type;
use crate::shape::{Op, Term};
use crate::value::Value;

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

    pub fn is_int(&self) -> bool {
        matches!(self, Datum::Known(Value::Int(_)) | Datum::Typed(Typed { kind: Type::Int(_), .. }))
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
