//! The outcome of an impartial game that may have cycles or no end.
//!
//! A search for the Grundy value could follow an endless path, so it takes turns with a widening retrograde analysis.

use super::backwards::decline_declared;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::base::Fault;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::positions::is_impartial;
use crate::solver::request::{Answer, DEFAULT_LIMIT, Request, Want, limit_reached};
use crate::solver::slots::Results;

const FIRST_ALLOWANCE: usize = 2048;
/// While a game may still turn out finite, retrograde analysis gets this fraction of the steps.
const RETROGRADE_SHARE: u64 = 16;

#[derive(Default)]
pub struct Widening;

impl Results for Widening {}

impl Engine for Widening {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        only_if(is_impartial(request.game))
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let (game, mut ends, mut is_loopy) = (request.game, true, false);
        for position in game.positions() {
            ends &= context.shape(&position.ruleset)?.ends();
            is_loopy |= context.record(&position.ruleset).is_loopy;
        }
        let decide = |context: &mut Context, limit| {
            let found = context.nodes().backwards(game, (false, u32::MAX), limit).map_err(decline_declared);
            Ok(found.map_err(decline_partizan)?.map(|(verdict, _)| Answer::Verdict(verdict))) as Attempt<_>
        };
        let limit = request.limit.unwrap_or(if ends { usize::MAX } else { DEFAULT_LIMIT });
        let (mut allowed, mut spent) = (if ends { limit } else { FIRST_ALLOWANCE.min(limit) }, 0usize);
        while !is_loopy {
            let before = context.budget().steps();
            match context.grundy(game, Some(allowed)) {
                // Later questions about the same ruleset go straight to the retrograde analysis.
                Err(Halt::Cycle(_) | Halt::Declared(_)) => {
                    game.position().into_iter().for_each(|one| context.record(&one.ruleset).is_loopy = true)
                }
                // Numbers that grow without end down one path need not matter to the outcome.
                Err(Halt::Error(error)) if error.fault == Fault::Size && !ends => {}
                Err(Halt::Spent) if ends => return Err(limit_reached(limit).into()),
                Err(Halt::Spent) => {
                    let steps = (context.budget().steps() - before) / RETROGRADE_SHARE;
                    if let Some(Some(answer)) = context.within(steps, |context| decide(context, allowed)).transpose()? {
                        return Ok(Some(answer));
                    }
                    spent += allowed;
                    allowed = allowed.saturating_mul(4).min(limit - spent);
                    if allowed > 0 {
                        continue;
                    }
                }
                attempt => return attempt.map(Answer::Grundy).map(Some).map_err(decline_partizan),
            }
            is_loopy = true;
        }
        context
            .request(Request::new(Want::Verdict, game, Some(limit).filter(|&limit| limit != DEFAULT_LIMIT)))
            .map(Some)
            .map_err(decline_partizan)
    }
}

fn decline_partizan(halt: Halt) -> Halt {
    if matches!(halt, Halt::Partizan) { Refusal::Partizan.into() } else { halt }
}
