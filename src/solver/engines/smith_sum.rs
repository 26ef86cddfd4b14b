//! The outcome of an impartial sum with cycles, from the values of its parts in Smith's theory.

use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::theory::Outcome;

#[derive(Default)]
pub struct SmithSum;

impl Results for SmithSum {}

impl Engine for SmithSum {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        only_if(!request.game.is_misere() && request.game.is_sum() && request.limit.is_none_or(|its| its == usize::MAX))
    }

    /// A part may have no end, where an analysis of the whole sum still finds a quick win.
    fn schedule(&mut self, _: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        Ok(if request.game.has_multiple() { Schedule::Alone } else { Schedule::Alternate(4.0) })
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        match context.request(Request::new(Want::Smith, request.game, None)) {
            Ok(Answer::Smith(value)) => {
                if let Some(first) = request.game.positions().next() {
                    context.record(&first.ruleset).theory = Some(("sum of Smith's values", request.game.terms().len()));
                }
                Ok(Some(Answer::Verdict(match value.outcome() {
                    Outcome::P => Verdict::Loss,
                    Outcome::N => Verdict::Win,
                    _ => Verdict::Draw,
                })))
            }
            Err(Halt::Error(error)) if error.ends_the_run() => Err(error.into()),
            // The analysis of the whole meets the same error, if it matters.
            _ => Err(Refusal::Unsuited.into()),
        }
    }
}
