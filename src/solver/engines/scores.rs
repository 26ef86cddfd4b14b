//! The score of any scoring game, from those of all the positions below it. It is the plain engine for these games.

use crate::algorithms::search::Attempt;
use crate::algorithms::search::Refusal;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;

#[derive(Default)]
pub struct Scores;

impl Results for Scores {}

impl Engine for Scores {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        only_if(matches!(request.want, Want::Score(_)) || request.game.is_scoring())
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        context.nodes().score(request).map(Some)
    }
}
