//! The score or the winner of a scoring game that is a sum or has no packed keys: the search for the winner, on nodes.

use super::winner::{prepare_turn, work};
use crate::algorithms::alpha_beta::Search;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;

/// The search of every position gets one step for so many of this one's.
const SHARE: f64 = 4.0;

#[derive(Default)]
pub struct SumScores(Search);

impl Results for SumScores {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl Engine for SumScores {
    fn takes_gains() -> bool {
        true
    }

    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        only_if(request.game.is_scoring() && request.limit.is_none())
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        Ok(Schedule::before_compiling(context, request).unwrap_or(Schedule::Alternate(SHARE)))
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        prepare_turn(context);
        let answer = context.nodes().bounded_score(request, &mut self.0);
        if let Some(first) = request.game.positions().next() {
            let sought = if matches!(request.want, Want::Score(_)) { "score" } else { "winner" };
            context.record(&first.ruleset).sums = work(&self.0, sought, "of whole sums");
        }
        match answer {
            Err(Halt::Error(error)) if error.ends_the_run() => Err(error.into()),
            // The search of every position meets the same error, and shows it as for any engine.
            answer => answer.map(Some).map_err(|_| Refusal::Unsuited.into()),
        }
    }
}
