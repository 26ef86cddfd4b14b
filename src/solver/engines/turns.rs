//! Lets an engine share its time with the later ones of the plan, where it is not known which is the quicker.
//!
//! While an engine runs it is out of the plan, so the same request goes to those after it.

use crate::algorithms::search::{Attempt, Halt};
use crate::base::Fault;
use crate::base::forecast::STEPS_TO_COMPILE;
use crate::solver::request::{Answer, Request};
use crate::solver::state::Solver;
use crate::value::Ruleset;

const FIRST_TURN: u64 = 1_000_000;

/// None if the work took more steps.
pub fn within<T>(solver: &mut Solver, steps: u64, work: impl FnOnce(&mut Solver) -> Attempt<T>) -> Option<Attempt<T>> {
    let trial = solver.budget.begin_trial(steps);
    let reply = work(solver);
    match (solver.budget.end_trial(trial), reply) {
        (Err(error), _) => Some(Err(error.into())),
        (_, Err(Halt::Error(error))) if error.fault == Fault::Allowance => None,
        (_, reply) => Some(reply),
    }
}

/// The steps that the later engines have had before an engine starts. So a small question never waits for the compiler.
#[derive(Default)]
pub struct Patience(u64);

impl Patience {
    /// Whether the search of another game, whose moves lead to this ruleset, has spent as long on it.
    pub fn is_over_for(solver: &mut Solver, ruleset: &Ruleset) -> bool {
        let (steps, search) = (solver.budget.threshold(STEPS_TO_COMPILE), &solver.entry(ruleset).search);
        search.is_native || search.starts_compiled == Some(true) || search.interpreted >= steps
    }

    /// Their reply, if they have one in time.
    pub fn wait(&mut self, solver: &mut Solver, request: &Request) -> Option<Attempt<Answer>> {
        let left = solver.budget.threshold(STEPS_TO_COMPILE).checked_sub(self.0).filter(|&left| left > 0)?;
        let member = request.game.position().map(|one| &one.ruleset).filter(|its| !its.parameters().is_empty());
        if member.is_some_and(|member| starts_compiled(solver, member)) {
            return None;
        }
        let before = solver.budget.steps();
        let reply = within(solver, left, |solver| solver.request(*request));
        self.0 += solver.budget.steps() - before + 16;
        if let Some(member) = member {
            solver.rulesets.forecast(member).note(self.0);
        }
        reply
    }
}

/// Whether the earlier members of its family have shown that waiting would be in vain.
fn starts_compiled(solver: &mut Solver, member: &Ruleset) -> bool {
    solver.entry(member).search.starts_compiled.unwrap_or_else(|| {
        let starts = solver.rulesets.forecast(member).starts_compiled(solver.jit.backend.compilations());
        *solver.entry(member).search.starts_compiled.insert(starts)
    })
}

/// Runs `work` in ever longer turns, whose steps it is told. After each, the later engines get one step for `share`.
pub fn take_turns(
    solver: &mut Solver,
    request: &Request,
    share: u64,
    mut work: impl FnMut(&mut Solver, u64) -> Attempt<Answer>,
) -> Attempt<Answer> {
    let mut steps = FIRST_TURN;
    loop {
        let own = within(solver, steps, |solver| work(solver, steps));
        if let Some(reply) = own.or_else(|| within(solver, steps / share, |solver| solver.request(*request))) {
            return reply;
        }
        steps = steps.saturating_mul(2);
    }
}
