//! What a guess gives, and the sampling that all guessing shares.

use crate::base::hash_of;
use crate::shape::{Op, Term, Var};

#[derive(Clone)]
pub struct Formula {
    /// In the language: a condition that may follow `iff`, or a number that may follow `==`.
    pub text: String,
    /// The same, with the coordinates as the first variables.
    pub term: Term,
}

impl Formula {
    /// The condition that a coordinate is this number.
    pub fn equated(&self, axis: Var, name: &str) -> Formula {
        Formula { text: format!("{name} == {}", self.text), term: Term::Var(axis).apply(Op::Equal, self.term.clone()) }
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
