//! The outcome of an impartial game that may have cycles or no end.
//!
//! A search for the Grundy value could follow an endless path, so it takes turns with a widening retrograde analysis.

use crate::algorithms::search::{Attempt, Halt};
use crate::base::Fault;
use crate::shape::Shape;
use crate::solver::answers::try_grundy;
use crate::solver::request::{Answer, DEFAULT_LIMIT, Request, limit_reached};
use crate::solver::rulesets::Results;
use crate::solver::searches::with_retrograde;
use crate::solver::state::{Engine, Solver};
use crate::value::{Atom, Game};

const FIRST_ALLOWANCE: usize = 2048;
/// While a game may still turn out finite, retrograde analysis gets this fraction of the work.
const RETROGRADE_SHARE: usize = 16;

/// The same where the search for the value runs on packed keys, as each of its positions costs far less.
const SHARE_BESIDE_PACKED: usize = 2048;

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
            match try_grundy(solver, game, Some(allowed)) {
                // Later questions about the same ruleset go straight to the retrograde analysis.
                Err(Halt::Cycle(_) | Halt::Declared(_)) => {
                    game.position().into_iter().for_each(|one| solver.entry(&one.ruleset).search.is_loopy = true)
                }
                // Numbers that grow without end down one path need not matter to the outcome.
                Err(Halt::Error(error)) if error.fault == Fault::Size && !ends => {}
                Err(Halt::Spent) if ends => return Err(limit_reached(limit).into()),
                Err(Halt::Spent) => {
                    let share = share(solver, game);
                    if let Some(answer) = decide(solver, allowed / share)? {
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
        Ok(decide(solver, limit)?.ok_or_else(|| limit_reached(limit))?)
    }
}

fn share(solver: &mut Solver, game: &Game) -> usize {
    let is_packed = game.position().is_some_and(|position| solver.entry(&position.ruleset).search.is_packed);
    if is_packed { SHARE_BESIDE_PACKED } else { RETROGRADE_SHARE }
}

fn decline_partizan(halt: Halt) -> Halt {
    if matches!(halt, Halt::Partizan) { Halt::Declined("as play reaches a partizan position") } else { halt }
}
