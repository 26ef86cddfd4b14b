//! The Grundy values of a subtraction or take-and-break game, heap after heap, until a period is proved.

mod all_but;
mod kernel;
mod marking;
mod mirror;
mod pairs;
mod sieve;
mod sparse;
mod takes;
#[cfg(test)]
mod tests;
mod triples;
mod window;

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::all_but::AllBut;
use self::kernel::Kernel;
pub use self::sieve::Sieve;
use self::takes::Takes;
pub use self::window::{Window, long_runs};
use super::period::{self, Period};
use crate::base::{Budget, Error, Fault, Result, words};
use crate::shape::HeapRules;

/// For a heap that no table could hold, this many steps go into looking for a period.
const STEPS_FOR_A_PERIOD: u64 = 1 << 32;

pub struct Heaps {
    pub rules: HeapRules,
    values: Vec<u32>,
    period: Option<Period>,
    /// The length at which to look for a period again.
    next_look: usize,
    recurrence: Recurrence,
}

/// What gives the next value from the earlier ones.
enum Recurrence {
    Takes(Box<Takes>),
    AllBut(AllBut),
    /// With the runs of amounts.
    Runs(Window, Vec<Range<usize>>),
}

impl Heaps {
    pub fn new(rules: HeapRules) -> Heaps {
        let recurrence = match &rules {
            _ if let Some(runs) = rules.subtraction_set().and_then(|amounts| long_runs(&amounts)) => {
                Recurrence::Runs(Window::default(), runs)
            }
            HeapRules::Takes(takes) => Recurrence::Takes(Box::new(Takes::new(takes, Kernel::best()))),
            HeapRules::AllBut(excluded) => Recurrence::AllBut(AllBut::new(excluded)),
        };
        Heaps { rules, values: vec![], period: None, next_look: 16, recurrence }
    }

    /// How many values have been computed.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// How the next value would be found.
    pub fn method(&self) -> &'static str {
        match &self.recurrence {
            _ if self.period.is_some() => "proved period",
            Recurrence::Takes(takes) => takes.method(),
            Recurrence::AllBut(_) => "window",
            Recurrence::Runs(..) => "sliding window",
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
            + match &self.recurrence {
                Recurrence::Takes(takes) => takes.bytes(),
                Recurrence::AllBut(all_but) => all_but.bytes(),
                Recurrence::Runs(window, _) => window.bytes(),
            }
    }

    #[inline]
    pub fn known(&self, heap: usize) -> Option<u64> {
        if let Some(&value) = self.values.get(heap) {
            return Some(value.into());
        }
        let Period { period, preperiod, saltus } = self.period?;
        let (turns, offset) = ((heap - preperiod) / period, (heap - preperiod) % period);
        (turns as u64).checked_mul(saltus as u64)?.checked_add(self.values[preperiod + offset].into())
    }

    /// The values so far, and the period with which they go on unchanged, if one is proved.
    pub fn sequence(&self) -> (&[u32], Option<usize>) {
        (&self.values, self.period.filter(|period| period.saltus == 0).map(|period| period.period))
    }

    pub fn grundy(&mut self, heap: &BigUint, budget: &Budget) -> Result<BigUint> {
        match heap.to_usize().filter(|&heap| self.period.is_some() || budget.has_room(heap.saturating_mul(8))) {
            Some(heap) => self.extend_to(heap, budget)?,
            None => self.seek_period(budget)?,
        }
        Ok(match self.period {
            Some(period) => period.extend(&self.values, heap),
            None => self.values[heap.to_usize().expect("the values reach it")].into(),
        })
    }

    /// The period, if no heap beyond this one was needed to prove it.
    pub fn period_up_to(&mut self, heap: usize, budget: &Budget) -> Result<Option<Period>> {
        self.extend_to(heap, budget)?;
        Ok(self.period.filter(|_| self.values.len() - 1 <= heap))
    }

    fn seek_period(&mut self, budget: &Budget) -> Result<()> {
        if period::is_provable(&self.rules) {
            let trial = budget.begin_trial(STEPS_FOR_A_PERIOD);
            let result = self.extend_to(budget.max_memory() / 32, budget);
            budget.end_trial(trial)?;
            result.or_else(|error| if error.fault == Fault::Allowance { Ok(()) } else { Err(error) })?;
        }
        let looked = match self.values.len() {
            _ if !period::is_provable(&self.rules) => "no theorem proves a period of such rules".to_owned(),
            count => format!("no period is proved by the first {}", words::plural(count, "value")),
        };
        self.period
            .map(|_| ())
            .ok_or_else(|| Error::too_large(format!("this heap is too large for the memory limit, and {looked}")))
    }

    /// Computes the values up to that of `heap`, unless a period is proved first.
    pub fn extend_to(&mut self, heap: usize, budget: &Budget) -> Result<()> {
        while self.period.is_none() && self.values.len() <= heap {
            let value = match &mut self.recurrence {
                Recurrence::Takes(takes) => takes.next(&self.values, budget)?,
                Recurrence::AllBut(all_but) => all_but.next(&self.values, budget)?,
                Recurrence::Runs(window, runs) => {
                    let past = |amount: usize| (self.values.len() + 1).saturating_sub(amount);
                    window.mex(&self.values, runs.iter().map(|run| past(run.end)..past(run.start)), budget)?
                }
            };
            self.values.push(value);
            budget.count(1);
            if self.values.len() >= self.next_look {
                self.period = period::prove_within(&self.rules, &self.values, budget)?;
                // Without splits a value costs less than a look does for each value so far.
                let has_splits =
                    matches!(&self.rules, HeapRules::Takes(takes) if takes.iter().any(|take| take.heaps > 1));
                self.next_look += self.next_look / if has_splits { 4 } else { 1 };
            }
        }
        Ok(())
    }
}
