//! All that an engine may use of the solver.

use std::sync::Arc;

use num_bigint::BigUint;

use super::answers::{nimber_form, try_form, try_grundy, verdict};
use super::keys::Keys;
use super::misere::form_of_term;
use super::native::Server;
use super::outcomes::Outcomes;
use super::positions::{KeyGraph, KeyNodes, NumberedKeys};
use super::request::{Answer, Request, Want};
use super::rulesets::Searching;
use super::searches::NodeSearches;
use super::sides::try_sides;
use super::slots::{Slots, Waited};
use super::state::Solver;
use super::summands::{NodeParts, Summands};
use super::theorems::{by_automaton, remembered, winning_by_automaton};
use crate::algorithms::search::{Attempt, Verdict};
use crate::base::forecast::STEPS_TO_COMPILE;
use crate::base::{Budget, Flow, Result, Threads};
use crate::interp::Host;
use crate::jit::{Jit, Runtime};
use crate::prove::{Measure, Topic};
use crate::shape::Shape;
use crate::theory::misere::Genus;
use crate::theory::{Form, Forms, Player, Sides};
use crate::value::{Game, Ruleset, Term, Value};

/// What the scheduler tells an engine of the piece of work that it is given.
#[derive(Clone, Copy)]
pub struct Turn {
    pub waited: Waited,
    /// Its steps, if it alternates with the later engines.
    pub length: Option<u64>,
    /// How many threads may join it.
    pub helpers: usize,
}

pub struct Context<'a> {
    solver: &'a mut Solver,
    pub turn: Turn,
}

/// The bounds on the work.
impl<'a> Context<'a> {
    pub fn new(solver: &'a mut Solver, turn: Turn) -> Context<'a> {
        Context { solver, turn }
    }

    pub fn reborrow(&mut self) -> Context<'_> {
        Context::new(self.solver, self.turn)
    }

    #[inline]
    pub fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    pub fn threads(&self) -> &Threads {
        &self.solver.threads
    }

    /// Lends the threads to work that also needs the context. No other work has them meanwhile.
    pub fn with_threads<T>(&mut self, work: impl FnOnce(&mut Context, &Threads) -> T) -> T {
        let threads = std::mem::take(&mut self.solver.threads);
        let result = work(self, &threads);
        self.solver.threads = threads;
        result
    }

    /// None if the work took more than so many steps.
    pub fn within<T>(&mut self, steps: u64, work: impl FnOnce(&mut Context) -> Attempt<T>) -> Option<Attempt<T>> {
        let turn = self.turn;
        self.solver.within(steps, |solver| work(&mut Context::new(solver, turn)))
    }

    /// The same for work that is only a sideline, and so leaves half of the memory free.
    pub fn as_a_sideline<T>(
        &mut self,
        steps: u64,
        mut work: impl FnMut(&mut Context) -> Attempt<T>,
    ) -> Option<Attempt<T>> {
        let turn = self.turn;
        self.solver.within_half_the_memory(steps, |solver| work(&mut Context::new(solver, turn)))
    }

    /// Frees what idle engines hold for other games, if less than half of the memory is left.
    pub fn claim_memory(&mut self) {
        if self.budget().room() < self.budget().max_memory() / 2 {
            self.solver.rulesets.evict_idle();
            self.solver.sum_engines.iter_mut().for_each(Slots::drop_idle);
        }
    }

    /// How many more steps the later engines get before compiling pays. There are none if the earlier members of the
    /// game's family have shown that the wait would be in vain.
    pub fn steps_before_compiling(&mut self, request: &Request) -> Option<u64> {
        let left = self.budget().threshold(STEPS_TO_COMPILE).saturating_sub(self.turn.waited.steps);
        let member = request.game.position().map(|one| &one.ruleset).filter(|its| !its.parameters().is_empty());
        (left > 0 && !member.is_some_and(|member| self.starts_compiled(member))).then_some(left)
    }

    fn starts_compiled(&mut self, member: &Ruleset) -> bool {
        self.record(member).starts_compiled.unwrap_or_else(|| {
            let starts = self.solver.rulesets.forecast(member).starts_compiled(self.solver.jit.backend.compilations());
            *self.record(member).starts_compiled.insert(starts)
        })
    }
}

/// What is known of a ruleset.
impl Context<'_> {
    pub fn shape(&mut self, ruleset: &Ruleset) -> Result<Arc<Shape>> {
        self.solver.shape(ruleset)
    }

    /// How far the running loops take each coordinate.
    pub fn hints(&mut self, ruleset: &Ruleset) -> &[Option<usize>] {
        &self.solver.entry(ruleset).hints
    }

    /// What another engine has for a cell without any work.
    pub fn known(&mut self, ruleset: &Ruleset, want: Want, cell: &[i64]) -> Option<u64> {
        self.solver.entry(ruleset).known(want, cell)
    }

    /// What the searches have noted of it.
    pub fn record(&mut self, ruleset: &Ruleset) -> &mut Searching {
        &mut self.solver.entry(ruleset).search
    }

    /// Takes note of interpreted moves, which began at this count of steps.
    pub fn note_interpreted(&mut self, ruleset: &Ruleset, before: u64) {
        self.solver.note_interpreted(ruleset, before);
    }
}

/// The rules, in the interpreter and as code.
impl Context<'_> {
    pub fn host(&mut self) -> &mut dyn Host {
        self.solver
    }

    pub fn jit(&self) -> &Jit {
        &self.solver.jit
    }

    /// Runs code that emits no rows.
    #[inline]
    pub fn run<T>(&mut self, code: impl FnOnce(&mut dyn Runtime) -> T) -> T {
        self.run_with_rows(|_| Flow::Continue, code)
    }

    #[inline]
    pub fn run_with_rows<T>(
        &mut self,
        mut take: impl FnMut(&[i64]) -> Flow,
        code: impl FnOnce(&mut dyn Runtime) -> T,
    ) -> T {
        code(&mut Server { solver: self.solver, emit: &mut |_, row| Ok(take(row)) })
    }

    #[inline]
    pub fn key_graph<'g>(&'g mut self, ruleset: &'g Ruleset, keys: &'g mut Keys) -> KeyGraph<'g> {
        KeyGraph::new(self.solver, ruleset, keys)
    }

    pub fn key_nodes<'g>(&'g mut self, request: &'g Request, numbered: &'g mut NumberedKeys) -> KeyNodes<'g> {
        KeyNodes::new(self.solver, request, numbered)
    }

    /// The searches of the positions of any game, as numbered nodes.
    pub fn nodes(&mut self) -> NodeSearches<'_> {
        NodeSearches::new(self.solver)
    }

    /// Those nodes as the parts of a sum.
    pub fn node_parts<'g>(&'g mut self, summands: &'g mut Summands, game: &Game) -> NodeParts<'g> {
        NodeParts::new(self.solver, summands, game)
    }
}

/// Further requests, which go to the whole plan, and the stores of their answers.
impl Context<'_> {
    pub fn request(&mut self, request: Request) -> Attempt<Answer> {
        self.solver.request(request)
    }

    pub fn grundy(&mut self, game: &Game, limit: Option<usize>) -> Attempt<Value> {
        try_grundy(self.solver, game, limit)
    }

    pub fn form(&mut self, game: &Game) -> Attempt<Form> {
        try_form(self.solver, game)
    }

    pub fn sides(&mut self, game: &Game) -> Attempt<Sides> {
        try_sides(self.solver, game)
    }

    pub fn genus(&mut self, term: &Term) -> Attempt<Genus> {
        form_of_term(self.solver, term).map(|form| self.solver.misere.genus(form).clone())
    }

    pub fn verdict(&mut self, answer: &Answer, starter: Player) -> Result<Verdict> {
        verdict(self.solver, answer, starter)
    }

    pub fn nimber(&mut self, size: &Value) -> Result<Form> {
        nimber_form(self.solver, size)
    }

    pub fn forms(&mut self) -> (&mut Forms, &Budget) {
        (&mut self.solver.forms, &self.solver.budget)
    }
}

/// The theorems that the prover finds from the rules.
impl Context<'_> {
    pub fn outcomes(&mut self, ruleset: &Ruleset) -> Result<Outcomes> {
        Outcomes::of(self.solver, ruleset)
    }

    pub fn extend_outcomes(&mut self, outcomes: &mut Outcomes, last: usize) -> Result<()> {
        outcomes.extend_to(self.solver, last)
    }

    pub fn has_automaton(&mut self, ruleset: &Ruleset) -> bool {
        let mut is_proved = |measure| remembered(self.solver, &Topic::whole(ruleset, measure), None).is_some();
        is_proved(Measure::Outcome) || is_proved(Measure::Grundy(None))
    }

    pub fn by_automaton(&mut self, ruleset: &Ruleset, measure: Measure, coords: &[Value]) -> Result<Option<BigUint>> {
        by_automaton(self.solver, ruleset, measure, coords)
    }

    pub fn winning_by_automaton(
        &mut self,
        ruleset: &Ruleset,
        coords: &[Value],
        most: usize,
    ) -> Result<Option<Vec<Game>>> {
        winning_by_automaton(self.solver, ruleset, coords, most)
    }
}
