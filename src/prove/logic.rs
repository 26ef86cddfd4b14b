//! The setting of one proof: its digits, its budget, and the small automata that it needs again and again.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;

use super::automaton::Automaton;
use super::digits::{Digits, End, System};
use super::numeration::{self, Numeration};
use super::obstacle::{Obstacle, Proof};
use crate::base::{Budget, Fault, Map, Result};
use crate::shape::Digital;

pub struct Logic<'a> {
    pub digits: Digits,
    pub numeration: Box<dyn Numeration>,
    budget: &'a Budget,
    /// By the number of tracks.
    words: RefCell<Map<usize, Option<Arc<Automaton>>>>,
    pub(super) graphs: RefCell<Map<Digital, Arc<Automaton>>>,
}

impl<'a> Logic<'a> {
    pub fn new(digits: Digits, budget: &'a Budget) -> Logic<'a> {
        let numeration = numeration::of(digits.system);
        Logic { digits, numeration, budget, words: RefCell::default(), graphs: RefCell::default() }
    }

    /// The minimal automaton for the words in which each track spells a number, unless all words are such.
    pub(super) fn words(&self, tracks: usize) -> Result<Option<Arc<Automaton>>> {
        if let Some(known) = self.words.borrow().get(&tracks) {
            return Ok(known.clone());
        }
        let words = if tracks == 0 {
            None
        } else if tracks == 1 {
            self.numeration.words(self)?.map(|words| words.reading(self.digits.first, self)).transpose()?
        } else if let (Some(fewer), Some(one)) = (self.words(tracks - 1)?, self.words(1)?) {
            let sources = Vec::from_iter((0..tracks).map(Some));
            let (front, back) = sources.split_at(tracks - 1);
            Some(Automaton::product(tracks, [(&fewer, front), (&one, back)], |a, b| a && b, self)?)
        } else {
            None
        };
        let words = words.map(|words| words.minimised(self).map(Arc::new)).transpose()?;
        self.words.borrow_mut().insert(tracks, words.clone());
        Ok(words)
    }
}

impl Deref for Logic<'_> {
    type Target = Budget;

    fn deref(&self) -> &Budget {
        self.budget
    }
}

/// Does the work from the highest digit, which mostly keeps automata smaller, or else from the lowest.
pub fn either_way<T>(system: System, budget: &Budget, work: impl FnMut(&Logic) -> Proof<T>) -> Proof<T> {
    starting_with(system.from(End::Highest), budget, work)
}

/// If the automata blow up in these digits, and sums can be read from the other end as easily, does the work from there.
pub fn starting_with<T>(digits: Digits, budget: &Budget, mut work: impl FnMut(&Logic) -> Proof<T>) -> Proof<T> {
    match work(&Logic::new(digits, budget)) {
        Err(Obstacle::Error(error)) if error.fault == Fault::Size && matches!(digits.system, System::Base(_)) => {
            work(&Logic::new(digits.reversed(), budget))
        }
        result => result,
    }
}
