//! What is known of a value while compiling.

use std::cell::OnceCell;
use std::rc::Rc;

use super::stop::{UNSUPPORTED, Written};
use crate::jit::types::Type;
use crate::mir::{Gap, Word};
use crate::shape::Term;
use crate::shape::packing::Field;
use crate::value::{Ruleset, Value};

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
    Listed(Rc<Listed>),
    Packed(Rc<Packed>),
    /// A sum of positions that nothing has shown to exist. It lasts only until a question or a move takes it.
    Positions(Vec<(Ruleset, Vec<Term>)>),
    /// For the prover: a [family](Ruleset::family) of rulesets, and the values of its free parameters.
    Member(Ruleset, Vec<Term>),
    /// All the positions of such a member.
    Stream(Ruleset, Vec<Term>),
    /// A set in the rules of a family.
    Members(Members),
}

/// The members of a set of numbers that vary, as they are written: each a number, or the two ends of a range.
pub type Members = Vec<Vec<Term>>;

/// A list or a tuple whose items are at hand one by one.
pub struct Listed {
    pub items: Vec<Datum>,
    pub kind: Type,
    /// Where the list is written to memory if it must be, and its words once it has been. Terms have no such place.
    pub gap: Option<Gap>,
    pub stored: OnceCell<Typed>,
}

/// A list of numbers, a string or a grid, as the codes of its items side by side in one word. The other bits are 0.
pub struct Packed {
    pub codes: Word,
    pub field: Field,
    pub length: Term,
    /// The greatest length that it can have.
    pub most: i64,
    pub kind: Type,
    pub gap: Gap,
    pub stored: OnceCell<Typed>,
}

impl Packed {
    pub fn item(&self) -> &Type {
        if let Type::List(item) = &self.kind { item } else { &Type::Letter }
    }
}

impl Datum {
    pub fn of(kind: Type, words: Vec<Term>) -> Datum {
        Typed { kind, words }.into()
    }

    pub fn is_int(&self) -> bool {
        matches!(self, Datum::Known(Value::Int(_)) | Datum::Typed(Typed { kind: Type::Int(_), .. }))
    }

    pub fn is_list(&self) -> bool {
        match self {
            Datum::Listed(listed) => matches!(listed.kind, Type::List(_)),
            Datum::Packed(packed) => matches!(packed.kind, Type::List(_)),
            _ => matches!(self, Datum::Known(Value::List(_)) | Datum::Typed(Typed { kind: Type::List(_), .. })),
        }
    }

    pub fn is_tuple(&self) -> bool {
        match self {
            Datum::Listed(_) => !self.is_list(),
            _ => matches!(self, Datum::Known(Value::Tuple(_)) | Datum::Typed(Typed { kind: Type::Tuple(_), .. })),
        }
    }

    /// The items of a constant collection of machine integers.
    pub fn integers(&self) -> Option<Vec<i64>> {
        let Datum::Known(value) = self else { return None };
        value.items()?.iter().map(Value::small).collect()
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

/// The numerator and the denominator of a number.
pub fn ratio(number: &Typed) -> Written<[Term; 2]> {
    match number.kind {
        Type::Int(_) => Ok([number.words[0].clone(), Term::Const(1)]),
        Type::Fraction => Ok([number.words[0].clone(), number.words[1].clone()]),
        _ => Err(UNSUPPORTED),
    }
}
