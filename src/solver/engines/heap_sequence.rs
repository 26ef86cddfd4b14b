//! The Grundy values of a subtraction or take-and-break game, heap after heap.

use crate::algorithms::heaps::Heaps;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::base;
use crate::jit::View;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, need, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;

/// This fraction more is computed, for the next cases of a loop.
pub const AHEAD: usize = 32;

#[derive(Default)]
pub struct HeapSequence(Option<Heaps>);

impl Results for HeapSequence {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        let (&[heap], Want::Grundy | Want::Outcome) = (cell, want) else { return None };
        self.0.as_ref()?.known(heap.try_into().ok()?).map(|value| want.known_from(value))
    }

    fn view(&self, want: Want) -> Option<View<'_>> {
        let (values, period) = self.0.as_ref().filter(|_| want != Want::Remoteness)?.sequence();
        Some(View::of_sequence(values, period))
    }

    fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, Heaps::bytes)
    }

    fn work(&self) -> Option<(String, usize)> {
        self.0.as_ref().map(|heaps| (format!("heap sequence ({})", heaps.method()), heaps.len()))
    }
}

impl Engine for HeapSequence {
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(!request.game.is_misere() && request.position().ruleset.rules().is_heap_game())?;
        need(matches!(shape, Shape::Heaps(_)), Refusal::NotTakeAndBreak)
    }

    fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        let Shape::Heaps(rules) = shape else { return Err(Halt::Declined(Refusal::Unsuited)) };
        let heaps = self.0.get_or_insert_with(|| Heaps::new(rules.clone()));
        if request.want == Want::Period {
            let period = heaps.period_up_to(request.position().coords[0].as_count()?, context.budget())?;
            return Ok(Some(Answer::Period(period.ok_or(Refusal::Unsuited)?)));
        }
        let value = heaps.grundy(&request.position().coords[0].as_natural()?, context.budget())?;
        if let Some(&[heap]) = request.position().cell().as_deref() {
            heaps.extend_to(last_heap_ahead(context, request, base::index(heap)), context.budget())?;
        }
        Ok(Some(Answer::Grundy(value.into())))
    }
}

/// How far to compute once a heap is asked for: a little further, if the running loop goes on.
pub fn last_heap_ahead(context: &mut Context, request: &Request, heap: usize) -> usize {
    let loop_end = context.hints(&request.position().ruleset)[0].unwrap_or(0);
    loop_end.clamp(heap, heap.saturating_add(heap / AHEAD))
}
