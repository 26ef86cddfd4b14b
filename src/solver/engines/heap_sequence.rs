//! The Grundy values of a subtraction or take-and-break game, heap after heap.

use crate::algorithms::heaps::Heaps;
use crate::algorithms::search::{Attempt, Halt};
use crate::base;
use crate::jit::View;
use crate::shape::Shape;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};

/// This fraction more is computed, for the next cases of a loop.
const AHEAD: usize = 32;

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
    fn solve(&mut self, solver: &mut Solver, request: &Request, shape: &Shape) -> Attempt<Answer> {
        let Shape::Heaps(rules) = shape else { return Err(Halt::Declined("")) };
        let heaps = self.0.get_or_insert_with(|| Heaps::new(rules.clone()));
        if request.want == Want::Period {
            let period = heaps.period_up_to(request.position().coords[0].as_count()?, &solver.budget)?;
            return period.map(Answer::Period).ok_or(Halt::Declined(""));
        }
        let value = heaps.grundy(&request.position().coords[0].as_natural()?, &solver.budget)?;
        if let Some(&[heap]) = request.position().cell().as_deref() {
            heaps.extend_to(last_heap_ahead(solver, request, base::index(heap)), &solver.budget)?;
        }
        Ok(Answer::Grundy(value.into()))
    }
}

/// How far to compute once a heap is asked for: a little further, if the running loop goes on.
pub fn last_heap_ahead(solver: &mut Solver, request: &Request, heap: usize) -> usize {
    let loop_end = solver.entry(&request.position().ruleset).hints[0].unwrap_or(0);
    loop_end.clamp(heap, heap.saturating_add(heap / AHEAD))
}
