//! An outcome or remoteness by retrograde analysis, where play may have cycles or declared endings.

use crate::algorithms::search::{Attempt, MoveGraph, Node, Retrograde, Verdict};
use crate::shape::Shape;
use crate::solver::request::{Answer, DEFAULT_LIMIT, Request, Want, limit_reached};
use crate::solver::rulesets::Results;
use crate::solver::searches::with_retrograde;
use crate::solver::state::{Engine, Solver};

#[derive(Default)]
pub struct Backwards;

impl Results for Backwards {}

impl Engine for Backwards {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        with_retrograde(solver, request.game, |analysis, graph, root| decide(analysis, graph, root, request))
    }
}

pub fn decide(analysis: &mut Retrograde, graph: &mut impl MoveGraph, root: Node, request: &Request) -> Attempt<Answer> {
    let (limit, is_exact) = (request.limit.unwrap_or(DEFAULT_LIMIT), request.want == Want::Remoteness);
    Ok(answer(request, analysis.decide(graph, root, is_exact, limit)?.ok_or_else(|| limit_reached(limit))?))
}

pub fn answer(request: &Request, (verdict, remoteness): (Verdict, u32)) -> Answer {
    match request.want {
        Want::Remoteness => Answer::Remoteness((verdict != Verdict::Draw).then_some(remoteness)),
        _ => Answer::Verdict(verdict),
    }
}
