//! The outcome of an impartial game that may have cycles or no end.
//!
//! A search for the Grundy value could follow an endless path, so it takes turns with a widening retrograde analysis.

use super::turns::within;
use crate::algorithms::search::{Attempt, Halt};
use crate::base::Fault;
use crate::shape::Shape;
use crate::solver::answers::try_grundy;
use crate::solver::request::{Answer, DEFAULT_LIMIT, Request, Want, limit_reached};
use crate::solver::rulesets::Results;
use crate::solver::searches::with_retrograde;
use crate::solver::state::{Engine, Solver};
use crate::value::Atom;

const FIRST_ALLOWANCE: usize = 2048;
/// While a game may still turn out finite, retrograde analysis gets this fraction of the steps.
const RETROGRADE_SHARE: u64 = 16;

#[derive(Default)]
pub struct Widening;

impl Results for Widening {}

impl Engine for Widening {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let (game, mut ends, mut is_loopy) = (request.game, true, false);
        for term in game.terms() {
            if let Atom::Position(position) = &term.atom {
                ends &= solver.shape(&position.ruleset)?.ends();
                is_loopy |= solver.entry(&position.ruleset).search.is_loopy;
            }
        }
        let decide = |solver: &mut Solver, limit| {
            let found =
                with_retrograde(solver, game, |analysis, graph, root| analysis.decide(graph, root, false, limit));
            Ok(found.map_err(decline_partizan)?.map(|(verdict, _)| Answer::Verdict(verdict))) as Attempt<_>
        };
        let limit = request.limit.unwrap_or(if ends { usize::MAX } else { DEFAULT_LIMIT });
        let (mut allowed, mut spent) = (if ends { limit } else { FIRST_ALLOWANCE.min(limit) }, 0usize);
        while !is_loopy {
            let before = solver.budget.steps();
            match try_grundy(solver, game, Some(allowed)) {
                // Later questions about the same ruleset go straight to the retrograde analysis.
                Err(Halt::Cycle(_) | Halt::Declared(_)) => {
                    game.position().into_iter().for_each(|one| solver.entry(&one.ruleset).search.is_loopy = true)
                }
                // Numbers that grow without end down one path need not matter to the outcome.
                Err(Halt::Error(error)) if error.fault == Fault::Size && !ends => {}
                Err(Halt::Spent) if ends => return Err(limit_reached(limit).into()),
                Err(Halt::Spent) => {
                    let steps = (solver.budget.steps() - before) / RETROGRADE_SHARE;
                    if let Some(Some(answer)) = within(solver, steps, |solver| decide(solver, allowed)).transpose()? {
                        return Ok(answer);
                    }
                    spent += allowed;
                    allowed = allowed.saturating_mul(4).min(limit - spent);
                    if allowed > 0 {
                        continue;
                    }
                }
                attempt => return attempt.map(Answer::Grundy).map_err(decline_partizan),
            }
            is_loopy = true;
        }
        solver
            .request(Request::new(Want::Verdict, game, Some(limit).filter(|&limit| limit != DEFAULT_LIMIT)))
            .map_err(decline_partizan)
    }
}

fn decline_partizan(halt: Halt) -> Halt {
    if matches!(halt, Halt::Partizan) { Halt::Declined("as play reaches a partizan position") } else { halt }
}
