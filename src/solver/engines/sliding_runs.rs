//! The Grundy values of a game on one heap whose rules each reach a run of smaller heaps.

use std::ops::Range;

use super::heap_sequence::last_heap_ahead;
use crate::algorithms::heaps::Window;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::base;
use crate::jit::View;
use crate::shape::{Shape, Term};
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;

const DECLINED: Halt = Halt::Declined(Refusal::Unsuited);

#[derive(Default)]
pub struct SlidingRuns {
    window: Window,
    values: Vec<u32>,
}

impl Results for SlidingRuns {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        self.values
            .get(usize::try_from(*cell.first()?).ok()?)
            .filter(|_| want != Want::Remoteness)
            .map(|&value| want.known_from(value.into()))
    }

    fn view(&self, want: Want) -> Option<View<'_>> {
        (want != Want::Remoteness).then(|| View::of_sequence(&self.values, None))
    }

    fn bytes(&self) -> usize {
        self.window.bytes() + size_of_val(&self.values[..])
    }

    fn work(&self) -> Option<(String, usize)> {
        (!self.values.is_empty()).then(|| ("sliding window".to_owned(), self.values.len()))
    }
}

impl Engine for SlidingRuns {
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(!request.game.is_misere() && matches!(shape, Shape::Naturals(its) if its.runs.is_some()))
    }

    fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        let (Shape::Naturals(naturals), Some(cell)) = (shape, request.position().cell()) else { return Err(DECLINED) };
        let ends = naturals.runs.as_ref().ok_or(DECLINED)?;
        let (wanted, mut runs) = (base::index(cell[0]), vec![]);
        if !context.budget().has_room(wanted.saturating_sub(self.values.len()).saturating_mul(16)) {
            return Err(DECLINED);
        }
        for heap in self.values.len()..=last_heap_ahead(context, request, wanted) {
            runs.clear();
            runs.extend(ends.iter().map_while(|ends| run_from(heap, ends)));
            if runs.len() < ends.len() {
                break;
            }
            self.values.push(self.window.mex(&self.values, runs.iter().cloned(), context.budget())?);
            context.budget().count(1);
        }
        Ok(Some(Answer::Grundy(u64::from(*self.values.get(wanted).ok_or(DECLINED)?).into())))
    }
}

/// None if an end overflows, or the run holds a heap that is no smaller.
fn run_from(heap: usize, ends: &[Term; 2]) -> Option<Range<usize>> {
    let [Term::Const(first), Term::Const(last)] = ends.each_ref().map(|end| end.at(&[Term::Const(heap as i64)])) else {
        return None;
    };
    let run = base::index(first.max(0))..if last < 0 { 0 } else { base::index(last) + 1 };
    if run.is_empty() { Some(0..0) } else { (run.end <= heap).then_some(run) }
}
