//! An outcome, a remoteness or Smith's value by retrograde analysis, where play may have cycles or declared endings.

use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::Engine;
use crate::solver::request::{Answer, DEFAULT_LIMIT, Request, Want, limit_reached};
use crate::solver::slots::Results;

#[derive(Default)]
pub struct Backwards;

impl Results for Backwards {}

impl Engine for Backwards {
    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        if request.want == Want::Smith {
            return Ok(Some(Answer::Smith(context.nodes().smith_value(request.game)?)));
        }
        let limit = request.limit.unwrap_or(DEFAULT_LIMIT);
        let found = context.nodes().backwards(request.game, request.exactness(), limit).map_err(decline_declared)?;
        Ok(Some(answer(request, found.ok_or_else(|| limit_reached(limit))?)))
    }
}

/// For a search without movers, which has met a position that needs one.
pub fn decline_declared(halt: Halt) -> Halt {
    if matches!(halt, Halt::Declared(_)) { Refusal::DeclaredEnding.into() } else { halt }
}

/// None for a draw.
pub fn decided((verdict, remoteness): (Verdict, u32)) -> Option<(Verdict, u32)> {
    (verdict != Verdict::Draw).then_some((verdict, remoteness))
}

pub fn answer(request: &Request, (verdict, remoteness): (Verdict, u32)) -> Answer {
    match request.want {
        Want::Remoteness => Answer::Remoteness((verdict != Verdict::Draw).then_some(remoteness)),
        _ => Answer::Verdict(verdict),
    }
}
