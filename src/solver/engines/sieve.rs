//! The outcomes of a subtraction game, at heaps for which its amounts are too large to show a period.

use crate::algorithms::heaps::{Sieve, long_runs};
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::base;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;

/// With smaller amounts the heap sequence costs little, and gives the values too.
const LARGE_AMOUNT: usize = 1000;
/// Beyond so many times the largest amount, a period may have set in.
const REACH: usize = 16;

#[derive(Default)]
pub enum OutcomeSieve {
    #[default]
    Untried,
    Unsuited,
    Ready {
        sieve: Sieve,
        last_heap: usize,
    },
}

impl OutcomeSieve {
    fn sieve(&self) -> Option<&Sieve> {
        if let OutcomeSieve::Ready { sieve, .. } = self { Some(sieve).filter(|sieve| sieve.len() > 0) } else { None }
    }
}

impl Results for OutcomeSieve {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        let ([heap], Want::Outcome) = (cell, want) else { return None };
        self.sieve()?.known(usize::try_from(*heap).ok()?).map(u64::from)
    }

    fn bytes(&self) -> usize {
        self.sieve().map_or(0, Sieve::bytes)
    }

    fn work(&self) -> Option<(String, usize)> {
        self.sieve().map(|sieve| ("sieve of outcomes".to_owned(), sieve.len()))
    }
}

impl Engine for OutcomeSieve {
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(!request.game.is_misere() && matches!(shape, Shape::Heaps(_)))
    }

    fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        if let (OutcomeSieve::Untried, Shape::Heaps(rules)) = (&self, shape) {
            let amounts = rules.subtraction_set().filter(|amounts| long_runs(amounts).is_none()).unwrap_or_default();
            *self = match amounts.last() {
                Some(&largest) if largest >= context.budget().threshold(LARGE_AMOUNT) => OutcomeSieve::Ready {
                    sieve: Sieve::new(amounts),
                    last_heap: largest.saturating_mul(REACH).min(base::index(i64::MAX) - 1),
                },
                _ => OutcomeSieve::Unsuited,
            };
        }
        match (self, request.position().cell().as_deref()) {
            (OutcomeSieve::Ready { sieve, last_heap }, Some(&[heap])) if base::index(heap) <= *last_heap => {
                Ok(Some(Answer::IsLost(!sieve.is_won(heap as usize, context.budget())?)))
            }
            _ => Err(Halt::Declined(Refusal::Unsuited)),
        }
    }
}
