//! The solver's state: all that has been computed, and the bounds on the work.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::recursions::NativeFunction;
use super::report::{Report, slow_rules};
use super::request::{Answer, Request};
use super::rulesets::{Entry, Rulesets};
use super::shapes::shape_of;
use super::slots::Slots;
use super::store::Store;
use crate::algorithms::search::{Attempt, Halt};
use crate::backend::Backend;
use crate::base::files::Inputs;
use crate::base::{Budget, Fault, Ledger, Map, Result, Set, Sources, Span, Threads, stack};
use crate::builtin::Builtin;
use crate::interp::{Calls, Host, Remembered};
use crate::jit::Jit;
use crate::shape::Shape;
use crate::theory::misere::{MisereForm, MisereForms};
use crate::theory::{Convention, Forms};
use crate::value::{Game, Position, Ruleset, Value};

/// What is kept for rulesets other than the one at work, at most.
const MAX_KEPT_BYTES: usize = 512 << 20;

/// A step allocates no more than about this.
const BYTES_A_STEP: usize = 64;
/// Work that starts again with fewer steps than these gains too little.
const LEAST_SLICE: u64 = 1_000_000;

/// The steps of a second or two.
const LONG_INTERPRETED: u64 = 30_000_000;

/// What gives a request to the engines. They lie above the state, so the session passes it in.
pub type Scheduler = fn(&mut Solver, Request) -> Attempt<Answer>;

pub struct Solver {
    pub budget: Budget,
    pub scheduler: Scheduler,
    /// Use no shortcut and no native code.
    pub is_plain: bool,
    pub threads: Threads,
    pub jit: Jit,
    /// How many times each loop has been compiled; none if native code could not run it.
    pub compiled_loops: Map<(u64, Span), Option<usize>>,
    /// On loops, and from other threads.
    pub reports: Vec<Report>,
    /// For the user. They are sorted, so that their order does not depend on the threads.
    pub notes: BTreeSet<String>,
    pub calls: Calls,
    pub rulesets: Rulesets,
    /// By identity. One is out of its place while it runs, as is an engine for sums.
    pub functions: Map<u64, Option<Box<NativeFunction>>>,
    /// By convention.
    pub sum_engines: [Slots; 2],
    /// For advice that cites a rule.
    pub sources: Sources,
    pub inputs: Inputs,
    pub ledger: Ledger,
    /// What this statement has read, by the built-in and the file's name.
    pub data: Map<(Builtin, String), Value>,
    pub store: Store,
    pub forms: Forms,
    pub misere: MisereForms,
    /// The misère forms that have been given out, so that equal ones are one.
    pub misere_games: Map<MisereForm, Game>,
    /// How many requests are open, one inside another.
    pub depth: usize,
}

impl Solver {
    pub fn new(scheduler: Scheduler, budget: Budget, is_plain: bool, threads: Threads) -> Solver {
        let (compiled_loops, reports, notes, calls, store, forms) = Default::default();
        Solver {
            budget,
            scheduler,
            is_plain,
            threads,
            jit: Jit::default(),
            compiled_loops,
            reports,
            notes,
            calls,
            functions: Map::default(),
            sum_engines: Default::default(),
            sources: Sources::default(),
            inputs: Inputs::default(),
            ledger: Ledger::default(),
            data: Map::default(),
            rulesets: Rulesets::new(),
            store,
            forms,
            misere: MisereForms::default(),
            misere_games: Map::default(),
            depth: 0,
        }
    }

    pub fn with_backend(self, backend: Backend) -> Solver {
        Solver { jit: Jit::new(backend), ..self }
    }

    /// The answer of the first engine that does not decline.
    pub fn request(&mut self, request: Request) -> Attempt<Answer> {
        (self.scheduler)(self, request)
    }

    /// Of the entry that keeps a position's shortcuts: that of the flattened ruleset, if it has a shape.
    pub fn index_for(&mut self, position: &Position, convention: Convention) -> Result<usize> {
        let ruleset = position.ruleset.under(convention);
        if let Some(flattened) = Shape::flattened(&ruleset, &position.coords).filter(|_| !self.is_plain) {
            let index = self.index_of(&flattened);
            if matches!(*self.shape_at(index)?, Shape::Naturals(_)) {
                return Ok(index);
            }
        }
        Ok(self.index_of(&ruleset))
    }

    /// Takes note of interpreted moves, which began at this count of steps. Once they take long, the user is told why.
    pub fn note_interpreted(&mut self, ruleset: &Ruleset, before: u64) {
        let steps = self.budget.steps() - before;
        let search = &mut self.entry(ruleset).search;
        search.interpreted += steps;
        if let Some(obstacle) = search.obstacle.filter(|_| !search.is_native && search.interpreted >= LONG_INTERPRETED)
        {
            self.budget.advise(|| slow_rules(&ruleset.brief(), obstacle, &self.sources));
        }
    }

    fn drop_store(&mut self) {
        (self.store, self.sum_engines) = Default::default();
    }

    /// None if the work took more than so many steps.
    pub fn within<T>(&mut self, steps: u64, work: impl FnOnce(&mut Solver) -> Attempt<T>) -> Option<Attempt<T>> {
        let trial = self.budget.begin_trial(steps);
        let reply = work(self);
        match (self.budget.end_trial(trial), reply) {
            (Err(error), _) => Some(Err(error.into())),
            (_, Err(Halt::Error(error))) if error.fault == Fault::Allowance => None,
            (_, reply) => Some(reply),
        }
    }

    /// The same for work that is only a sideline, and so must leave half of the memory free. It runs in slices that are
    /// sure to fit, and at least in one short one.
    pub fn within_half_the_memory<T>(
        &mut self,
        mut steps: u64,
        mut work: impl FnMut(&mut Solver) -> Attempt<T>,
    ) -> Option<Attempt<T>> {
        loop {
            let fitting = (self.budget.room().saturating_sub(self.budget.max_memory() / 2) / BYTES_A_STEP) as u64;
            let reply = self.within(steps.min(fitting), &mut work);
            if reply.is_some() || steps <= fitting || fitting < LEAST_SLICE {
                return reply;
            }
            steps -= fitting;
        }
    }

    /// Runs work during which the nodes of the store keep their numbers.
    pub fn open<T>(&mut self, work: impl FnOnce(&mut Solver) -> T) -> T {
        self.depth += 1;
        let result = stack::with_stack(|| work(self));
        self.depth -= 1;
        result
    }

    pub fn most_kept(&self) -> usize {
        MAX_KEPT_BYTES.min(self.budget.max_memory() / 4)
    }

    #[inline]
    pub fn index_of(&mut self, ruleset: &Ruleset) -> usize {
        self.rulesets.find(ruleset).unwrap_or_else(|| {
            let sums = || self.sum_engines.iter().map(Slots::bytes).sum::<usize>();
            if self.depth == 0 && self.store.bytes() + sums() > self.most_kept() {
                self.drop_store();
            }
            self.rulesets.add(ruleset)
        })
    }

    pub fn entry(&mut self, ruleset: &Ruleset) -> &mut Entry {
        let index = self.index_of(ruleset);
        &mut self.rulesets.entries[index]
    }

    /// Under `--engine plain` no ruleset has a shape.
    pub fn shape(&mut self, ruleset: &Ruleset) -> Result<Arc<Shape>> {
        let index = self.index_of(ruleset);
        self.shape_at(index)
    }

    pub fn shape_at(&mut self, index: usize) -> Result<Arc<Shape>> {
        let entry = &mut self.rulesets.entries[index];
        if let Some(shape) = &entry.shape {
            return Ok(shape.clone());
        }
        // A constant in a rule may ask about this very game, which until then has no shape.
        let (unknown, ruleset) = (entry.shape.insert(Arc::new(Shape::Other)).clone(), entry.ruleset.clone());
        if self.is_plain || ruleset.rules().is_puzzle {
            return Ok(unknown);
        }
        let shape = self.open(|solver| shape_of(solver, &ruleset)).map(Arc::new);
        let entry = &mut self.rulesets.entries[index];
        entry.shape = shape.as_ref().ok().cloned();
        entry.blame_shape();
        shape
    }

    /// The reports on what has been used since the last call.
    pub fn take_reports(&mut self) -> Vec<Report> {
        let mut reports = self.rulesets.take_reports(self.store.bytes(), self.is_plain);
        let remembered = |Remembered { name, results, bytes }| Report::Function {
            name,
            results,
            bytes,
            is_native: false,
            obstacle: None,
        };
        reports.extend(self.calls.memo.take_grown().into_iter().map(remembered));
        let mut functions: Vec<_> = self.functions.iter_mut().collect();
        functions.sort_by_key(|(identity, _)| **identity);
        reports.extend(functions.into_iter().filter_map(|(_, function)| function.as_mut()?.take_report()));
        reports.append(&mut self.reports);
        reports
    }

    /// Frees all that was computed, but for the reports on it.
    pub fn clear(&mut self) {
        (self.reports, self.rulesets) = (self.take_reports(), Rulesets::new());
        (self.calls, self.functions, self.forms, self.misere, self.misere_games) = Default::default();
        self.jit.forget_constants();
        self.drop_store();
    }

    /// Makes the next readings fresh ones. Nothing records which results rest on which file, so a change frees them all.
    pub fn catch_up_with_files(&mut self) {
        self.data.clear();
        if self.ledger.take_change(&self.inputs) {
            self.clear();
        }
    }

    /// Frees what was computed for the definitions with these identities.
    pub fn forget(&mut self, replaced: &Set<u64>) {
        self.reports = self.take_reports();
        self.calls.memo.forget(replaced);
        self.jit.forget_constants();
        self.functions.retain(|function, _| !replaced.contains(function));
        if self.rulesets.forget(replaced) {
            self.drop_store();
        }
    }

    /// The evaluator lends its host back to callbacks, and this is the only host.
    pub fn behind(host: &mut dyn Host) -> &mut Solver {
        (host as &mut dyn std::any::Any).downcast_mut().expect("the solver is the only host")
    }
}
