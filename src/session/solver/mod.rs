//! Answers questions about games: the evaluator's host, which keeps the tables and picks the engine.

mod assess;
mod automata;
mod cells;
mod dense;
mod engines;
mod explain;
mod formulas;
mod grundy;
mod halts;
mod measures;
mod native;
mod opponent;
mod options;
mod partizan;
mod periods;
mod proofs;
mod puzzles;
mod questions;
mod space;
mod stats;
mod summary;
mod tables;
mod theorems;
mod threads;
mod views;
mod wholes;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use dense::Question;
use engines::Engines;
use num_bigint::BigInt;
pub use proofs::Decision;
use space::Space;
use stats::Report;

use crate::base::{Budget, Crew, Flow, Result, Set, Span, stack};
use crate::builtin::Builtin;
use crate::interp::{Arguments, Calls, CaseTaker, Goal, Host, Job, JobTaker, Stream};
use crate::ir::{Notation, Step};
use crate::theory::{Canonical, Forms, Outcome};
use crate::value::{Game, Linked, Ruleset, Value};

pub struct Solver {
    pub budget: Budget,
    /// Use no engine but the search.
    plain: bool,
    crew: Crew,
    /// The loops that native code could not run.
    interpreted_loops: Set<(u64, Span)>,
    /// On loops, and from other threads.
    reports: Vec<Report>,
    /// For the user. They are sorted, so that their order does not depend on the threads.
    pub notes: BTreeSet<String>,
    calls: Calls,
    engines: Engines,
    space: Space,
    forms: Forms,
    /// How many questions are open, one inside a rule of another.
    depth: usize,
}

impl Solver {
    pub fn new(budget: Budget, plain: bool, crew: Crew) -> Solver {
        Solver {
            budget,
            plain,
            crew,
            interpreted_loops: Set::default(),
            reports: vec![],
            notes: BTreeSet::new(),
            calls: Calls::default(),
            engines: Engines::default(),
            space: Space::default(),
            forms: Forms::default(),
            depth: 0,
        }
    }

    /// Frees all that was computed, but for the reports on it.
    pub fn clear(&mut self) {
        self.reports = self.take_reports();
        (self.calls, self.engines, self.space, self.forms) = Default::default();
    }

    /// Frees what was computed for the definitions with these identities.
    pub fn forget(&mut self, replaced: &Set<u64>) {
        self.calls.forget(replaced);
        if self.engines.all().any(|entry| entry.ruleset.rests_on(replaced)) {
            self.reports = self.take_reports();
            if self.engines.forget(replaced) {
                self.space = Space::default();
            }
        }
    }

    /// The evaluator lends its host back to callbacks, and this is the only host.
    fn behind(host: &mut dyn Host) -> &mut Solver {
        (host as &mut dyn std::any::Any).downcast_mut().expect("the solver is the only host")
    }

    /// Runs work during which the nodes of the searches keep their numbers.
    fn open<T>(&mut self, work: impl FnOnce(&mut Solver) -> T) -> T {
        self.depth += 1;
        let result = stack::roomy(|| work(self));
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
        let value = self.engines[index]
            .known(if question == Builtin::Grundy { Question::Grundy } else { Question::Outcome }, cell)?;
        Some(if question == Builtin::Grundy { value.into() } else { Value::Outcome(Outcome::impartial(value == 0)) })
    }

    fn stream(&mut self, arguments: &Arguments) -> Result<Option<Stream>> {
        self.stream_p_positions(arguments)
    }

    fn expect(&mut self, ruleset: &Ruleset, bounds: &[Option<i64>]) {
        let index = self.index_of(ruleset);
        for (hint, bound) in self.engines[index].hints.iter_mut().zip(bounds) {
            *hint = bound.and_then(|bound| usize::try_from(bound).ok()).or(*hint);
        }
    }

    fn compare(&mut self, g: &Game, h: &Game) -> Result<Option<Ordering>> {
        self.order(g, h)
    }

    fn canonical(&mut self, times: &BigInt, game: &Game) -> Result<Canonical> {
        let form = self.form(game)?;
        let multiple = self.forms.multiple(times, form, &self.budget)?;
        Ok(self.forms.export(multiple))
    }

    fn build(&mut self, left: &[Game], right: &[Game]) -> Result<Canonical> {
        let mut forms = |side: &[Game]| side.iter().map(|option| self.form(option)).collect::<Result<Vec<_>>>();
        let (left, right) = (forms(left)?, forms(right)?);
        let form = self.forms.build(&left, &right, &self.budget)?;
        Ok(self.forms.export(form))
    }

    fn run_natively(
        &mut self,
        owner: &Linked,
        slots: &[Value],
        steps: &[Step],
        goal: Goal,
        take: CaseTaker,
    ) -> Result<Option<Value>> {
        self.run_query(owner, slots, steps, goal, take)
    }

    fn has_idle_threads(&self) -> bool {
        self.crew.size() > 1 && self.depth == 0
    }

    fn sweep(&mut self, owner: &Linked, cases: &[Vec<Value>], job: Job, take: JobTaker) -> Result<Flow> {
        self.run_jobs(owner, cases, job, take)
    }

    fn atom(&mut self, Notation { number, ups, nimber }: &Notation) -> Canonical {
        let form = self.forms.nus(number, ups, nimber);
        self.forms.export(form)
    }
}
