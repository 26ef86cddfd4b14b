//! The value of a Hackenbush picture, by the theorems on that game.

use crate::algorithms::search::{Attempt, Refusal};
use crate::interp;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::request::{Answer, Request};
use crate::solver::slots::Results;
use crate::theory;

#[derive(Default)]
pub struct Hackenbush;

impl Results for Hackenbush {
    fn work(&self) -> Option<(String, usize)> {
        Some(("the theorems of Hackenbush".into(), 0))
    }
}

impl Engine for Hackenbush {
    fn applies(_: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(matches!(shape, Shape::Hackenbush))
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let edges = interp::hackenbush::edges(&request.position().coords[0])?;
        let (forms, budget) = context.forms();
        Ok(Some(Answer::Form(theory::hackenbush::value(&edges, forms, budget)?)))
    }
}
