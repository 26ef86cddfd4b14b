//! Answers questions about games: the evaluator's host, which keeps the tables and picks the engine.

mod engines;
mod grundy;
mod options;
mod periods;
mod questions;
mod space;
mod tables;
mod views;

use std::cmp::Ordering;

use crate::base::{Budget, Error, Fault, Result};
use crate::builtin::Builtin;
use crate::interp::{Arguments, Calls, Host};
use crate::theory::Outcome;
use crate::value::{Game, Ruleset, Value};
use engines::Engines;
use space::Space;

pub struct Solver {
    pub budget: Budget,
    /// Use no engine but the search.
    plain: bool,
    calls: Calls,
    engines: Engines,
    space: Space,
    /// How many questions are open, one inside a rule of another.
    depth: usize,
}

impl Solver {
    pub fn new(budget: Budget, plain: bool) -> Solver {
        Solver {
            budget,
            plain,
            calls: Calls::default(),
            engines: Engines::default(),
            space: Space::default(),
            depth: 0,
        }
    }

    /// Frees what was computed if the memory has run out, so that the next input has room.
    pub fn recover_from(&mut self, error: &Error) {
        if error.fault == Fault::Resources {
            self.calls.forget();
            (self.engines, self.space) = Default::default();
        }
    }

    /// The evaluator lends its host back to callbacks, and this is the only host.
    fn behind(host: &mut dyn Host) -> &mut Solver {
        (host as &mut dyn std::any::Any).downcast_mut().expect("the solver is the only host")
    }

    /// Runs work during which the nodes of the searches keep their numbers.
    fn open<T>(&mut self, work: impl FnOnce(&mut Solver) -> T) -> T {
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}

impl Host for Solver {
    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn calls(&mut self) -> &mut Calls {
        &mut self.calls
    }

    fn ask(&mut self, question: Builtin, arguments: &Arguments) -> Result<Value> {
        self.answer(question, arguments)
    }

    fn look_up(&mut self, question: Builtin, ruleset: &Ruleset, cell: &[i64]) -> Option<Value> {
        let index = self.engines.find(ruleset)?;
        let value = self.engines[index].known(cell)?;
        Some(if question == Builtin::Grundy { value.into() } else { Value::Outcome(Outcome::impartial(value == 0)) })
    }

    fn expect(&mut self, ruleset: &Ruleset, bounds: &[Option<i64>]) {
        let index = self.index_of(ruleset);
        for (hint, bound) in self.engines[index].hints.iter_mut().zip(bounds) {
            *hint = bound.and_then(|bound| usize::try_from(bound).ok()).or(*hint);
        }
    }

    fn compare(&mut self, g: &Game, h: &Game) -> Result<Option<Ordering>> {
        Ok((self.grundy(g)? == self.grundy(h)?).then_some(Ordering::Equal))
    }
}
