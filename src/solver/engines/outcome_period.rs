//! Who wins a large heap, from a proved period of the outcomes.

use crate::algorithms::search::{Attempt, Refusal};
use crate::base;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, Schedule, only_if};
use crate::solver::native::tolerated;
use crate::solver::outcomes::Outcomes;
use crate::solver::request::{Answer, Request};
use crate::solver::slots::Results;

/// A table reaches the smaller heaps at once, and loops read it without a request.
const LEAST_HEAP: usize = 1 << 24;
const LEAST_HEAP_IN_A_LOOP: usize = 1 << 29;
/// No table holds declared draws.
const LEAST_HEAP_WITH_DRAWS: usize = 1 << 14;

#[derive(Default)]
pub struct OutcomePeriod(Option<Outcomes>);

impl Results for OutcomePeriod {
    fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, Outcomes::len)
    }

    fn work(&self) -> Option<(String, usize)> {
        self.0
            .as_ref()
            .filter(|its| its.proved.is_some())
            .map(|its| ("proved period of outcomes".to_owned(), its.len()))
    }
}

fn heap(request: &Request) -> usize {
    request.position().coords[0].small().map_or(usize::MAX, base::index)
}

impl Engine for OutcomePeriod {
    fn takes_gains() -> bool {
        true
    }

    /// The Grundy values of a subtraction game have a period of their own.
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(request.position().ruleset.rules().is_heap_game() && !matches!(shape, Shape::Heaps(_)))
    }

    fn schedule(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Schedule> {
        let (ruleset, heap) = (&request.position().ruleset, heap(request));
        only_if(heap >= context.budget().threshold(LEAST_HEAP_WITH_DRAWS))?;
        let is_in_a_loop = context.hints(&ruleset.under(request.game.convention()))[0].is_some();
        let least = context.budget().threshold(if is_in_a_loop { LEAST_HEAP_IN_A_LOOP } else { LEAST_HEAP });
        only_if(heap >= least || ruleset.rules().declares_a_draw())?;
        Ok(Schedule::Alone)
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let outcomes = match &mut self.0 {
            Some(outcomes) => outcomes,
            None => self.0.insert(context.outcomes(&request.position().ruleset.under(request.game.convention()))?),
        };
        only_if(outcomes.is_provable())?;
        let last = outcomes.default_limit().min(heap(request));
        tolerated(context.extend_outcomes(outcomes, last))?.ok_or(Refusal::RuleFails)?;
        let verdicts = outcomes.at(&request.position().coords[0].as_natural()?).ok_or(Refusal::Unsuited)?;
        Ok(Some(Answer::Starter(verdicts[request.want.starter() as usize])))
    }
}
