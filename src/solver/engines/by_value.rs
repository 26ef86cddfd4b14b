//! A winner from the outcome, an outcome from the canonical form, and the canonical form of an impartial position from its Grundy value.

use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;

#[derive(Default)]
pub struct ByValue;

impl Results for ByValue {}

impl Engine for ByValue {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        only_if(match request.want {
            Want::Form => request.rules().is_some_and(|rules| !rules.is_partizan),
            Want::Outcome => !request.game.is_misere(),
            _ => true,
        })
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let (want, limit) = match request.want {
            Want::Winner(_) => return context.request(Request { want: Want::Outcome, ..*request }).map(Some),
            Want::Outcome => (Want::Form, None),
            _ => (Want::Grundy, request.limit),
        };
        match context.request(Request { want, limit, ..*request }) {
            Ok(Answer::Grundy(size)) => Ok(Some(Answer::Form(context.nimber(&size)?))),
            Err(Halt::Partizan) => Err(Refusal::Partizan.into()),
            Err(Halt::Declared(_)) if want == Want::Form => Err(Refusal::DeclaredEnding.into()),
            Err(Halt::Cycle(_)) if want == Want::Form => Err(Refusal::Cycle.into()),
            reply => reply.map(Some),
        }
    }
}
