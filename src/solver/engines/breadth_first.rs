//! A shortest solution of any puzzle, by breadth-first search.

use crate::algorithms::search::Attempt;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::Engine;
use crate::solver::puzzles::solution;
use crate::solver::request::{Answer, Request};
use crate::solver::slots::Results;

#[derive(Default)]
pub struct BreadthFirst;

impl Results for BreadthFirst {}

impl Engine for BreadthFirst {
    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let searched = context.nodes().solution(request.position(), request.allowance())?;
        Ok(Some(Answer::Solution(solution(searched, request.allowance()))))
    }
}
