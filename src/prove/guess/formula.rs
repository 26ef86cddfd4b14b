//! What a guess gives, and the sampling that all guessing shares.

use super::condition::Number;
use crate::base::hash_of;
use crate::prove::Measure;
use crate::shape::{Op, Term, Var};

#[derive(Clone)]
pub struct Formula {
    /// In the language: a condition that may follow `iff`, or a number that may follow `==`.
    pub text: String,
    /// The same, in brackets if it needs them.
    pub(super) operand: String,
    /// The same, with the coordinates as the first variables.
    pub term: Term,
}

impl Formula {
    pub(super) fn of_number(number: &Number, names: &[&str]) -> Formula {
        Formula { text: number.text(names), operand: number.operand(names), term: number.term(names.len()) }
    }

    /// Whether it is seen to have this value at a cell.
    pub fn holds_at(&self, cell: &[i64], value: i64) -> bool {
        self.term.at(&Vec::from_iter(cell.iter().copied().map(Term::Const))) == Term::Const(value)
    }

    /// The opposite of a condition.
    pub fn negated(self) -> Formula {
        let text = format!("not {}", self.operand);
        Formula { operand: format!("({text})"), text, term: self.term.not() }
    }

    /// From the Grundy value of the other coordinates, the measure of the whole with this one as a Nim heap.
    pub fn beside(self, heap: Var, name: &str, measure: Measure) -> Formula {
        let (op, text) = match measure {
            Measure::Outcome => (Op::Equal, format!("{name} == {}", self.text)),
            Measure::Grundy(_) => (Op::XOR, format!("{name} xor {}", self.operand)),
        };
        Formula { operand: format!("({text})"), text, term: Term::Var(heap).apply(op, self.term) }
    }
}

/// At most `count` items from all over the list, at uneven steps so as to fall in with no period.
pub fn spread<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    if items.len() <= count {
        return items.to_vec();
    }
    let start = |part: usize| part * items.len() / count;
    let offset = |part: usize| hash_of(&hash_of(&part)) as usize % (start(part + 1) - start(part));
    (0..count).map(|part| items[start(part) + offset(part)]).collect()
}
