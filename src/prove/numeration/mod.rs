//! What the decision procedure needs of a way to write numbers: its words, its sums, and what it alone can say.

mod base;
mod ostrowski;

use base::Base;
pub use ostrowski::floor_of_root;

use super::automaton::Automaton;
use super::digits::System;
use super::sum::{Sum, Test};
use crate::base::{Budget, Result};
use crate::shape::{Digital, Var};

/// Each automaton may read from either end, and may accept words that spell no number.
pub trait Numeration {
    /// The words that spell a number, unless all do.
    fn words(&self, budget: &Budget) -> Result<Option<Automaton>>;

    /// Where the sum passes the test. Track `i` is `vars[i]`, and they ascend.
    fn solutions(&self, sum: &Sum, test: Test, vars: &[Var], budget: &Budget) -> Result<Automaton>;

    /// A larger constant makes too many states, and must have a track of its own.
    fn largest_constant(&self) -> i128;

    /// The set of a predicate or the graph of a function, if these digits show it.
    fn graph(&self, function: Digital, budget: &Budget) -> Result<Option<Automaton>>;
}

pub fn of(system: System) -> Box<dyn Numeration> {
    match system {
        System::Base(base) => Box::new(Base(base)),
        System::Ostrowski(quotients) => Box::new(quotients),
    }
}
