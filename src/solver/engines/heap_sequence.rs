//! The Grundy values of a subtraction or take-and-break game, heap after heap.

use crate::algorithms::heaps::Heaps;
use crate::algorithms::search::{Attempt, Halt};
use crate::shape::Shape;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};

#[derive(Default)]
pub struct HeapSequence(Option<Heaps>);

impl Results for HeapSequence {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        let (&[heap], Want::Grundy | Want::Outcome) = (cell, want) else { return None };
        self.0.as_ref()?.known(heap.try_into().ok()?).map(|value| want.known_from(value))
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
        Ok(Answer::Grundy(heaps.grundy(&request.position().coords[0].as_natural()?, &solver.budget)?.into()))
    }
}
