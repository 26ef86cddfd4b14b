//! Remoteness by retrograde analysis, where play may have cycles or declared endings.

use crate::algorithms::search::{Attempt, Verdict};
use crate::shape::Shape;
use crate::solver::request::{Answer, DEFAULT_LIMIT, Request, limit_reached};
use crate::solver::rulesets::Results;
use crate::solver::searches::with_retrograde;
use crate::solver::state::{Engine, Solver};

#[derive(Default)]
pub struct Backwards;

impl Results for Backwards {}

impl Engine for Backwards {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let limit = request.limit.unwrap_or(DEFAULT_LIMIT);
        let found =
            with_retrograde(solver, request.game, |analysis, graph, root| analysis.decide(graph, root, true, limit))?;
        let (verdict, moves) = found.ok_or_else(|| limit_reached(limit))?;
        Ok(Answer::Remoteness((verdict != Verdict::Draw).then_some(moves)))
    }
}
