//! Answers for a position beyond any table, from an automaton that has been proved right.

use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::base::Fault;
use crate::prove::Measure;
use crate::shape::Shape;
use crate::solver::answers::try_grundy;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::solver::theorems::by_automaton;
use crate::theory::Outcome;

/// A search gets this many positions before an automaton is looked for.
const POSITIONS_FIRST: usize = 50_000;

#[derive(Default)]
pub struct ProvedAutomaton;

impl Results for ProvedAutomaton {}

impl Engine for ProvedAutomaton {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let (position, is_outcome) = (request.position(), request.want == Want::Outcome);
        if !is_outcome && request.allowance() <= POSITIONS_FIRST {
            return Err(Halt::Declined(""));
        }
        // Few of the positions below it may be reachable.
        match try_grundy(solver, request.game, Some(solver.budget.threshold(POSITIONS_FIRST))) {
            Err(Halt::Spent) => {}
            Err(Halt::Error(error)) if error.fault != Fault::Size => return Err(error.into()),
            Err(_) if is_outcome => {}
            attempt => return attempt.map(Answer::Grundy),
        }
        let (ruleset, measure) = (
            position.ruleset.under(request.game.convention()),
            if is_outcome { Measure::Outcome } else { Measure::Grundy(None) },
        );
        let value = by_automaton(solver, &ruleset, measure, &position.coords)?;
        Ok(match value.ok_or(Halt::Declined("as none was found and proved"))? {
            value if !is_outcome => Answer::Grundy(value.into()),
            value if value == (Outcome::P as u8).into() => Answer::Proved(Verdict::Loss),
            value if value == (Outcome::N as u8).into() => Answer::Proved(Verdict::Win),
            _ => Answer::Proved(Verdict::Draw),
        })
    }
}
