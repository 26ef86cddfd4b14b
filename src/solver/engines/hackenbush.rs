//! The value of a Hackenbush picture, by the theorems on that game.

use crate::algorithms::search::Attempt;
use crate::interp;
use crate::shape::Shape;
use crate::solver::request::{Answer, Request};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory;

#[derive(Default)]
pub struct Hackenbush;

impl Results for Hackenbush {
    fn work(&self) -> Option<(String, usize)> {
        Some(("the theorems of Hackenbush".into(), 0))
    }
}

impl Engine for Hackenbush {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let edges = interp::hackenbush::edges(&request.position().coords[0])?;
        Ok(Answer::Form(theory::hackenbush::value(&edges, &mut solver.forms, &solver.budget)?))
    }
}
