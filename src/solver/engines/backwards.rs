//! An outcome, a remoteness or Smith's value by retrograde analysis, where play may have cycles or declared endings.

use crate::algorithms::search::{Attempt, Verdict};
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
        let found = context.nodes().backwards(request.game, request.want == Want::Remoteness, limit)?;
        Ok(Some(answer(request, found.ok_or_else(|| limit_reached(limit))?)))
    }
}

pub fn answer(request: &Request, (verdict, remoteness): (Verdict, u32)) -> Answer {
    match request.want {
        Want::Remoteness => Answer::Remoteness((verdict != Verdict::Draw).then_some(remoteness)),
        _ => Answer::Verdict(verdict),
    }
}
