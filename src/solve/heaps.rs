//! The Grundy values of a subtraction or take-and-break game, heap after heap, until a period is proved.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::period::{self, Period};
use super::table::Marks;
use crate::base::{Budget, Error, Result, words};
use crate::shape::{HeapRules, Take};

/// For a heap that no table could hold, this many steps go into looking for a period.
const STEPS_FOR_A_PERIOD: u64 = 1 << 33;

pub struct Heaps {
    pub rules: HeapRules,
    values: Vec<u32>,
    period: Option<Period>,
    /// The length at which to look for a period again.
    next_look: usize,
    marks: Marks,
    /// For three-way splits: the values of each size cut in two.
    cuts: Vec<Vec<u32>>,
    /// For all-but games: which values the heaps that are surely in reach have, and the mex of those.
    in_reach: (Vec<bool>, usize),
}

impl Heaps {
    pub fn new(rules: HeapRules) -> Heaps {
        Heaps {
            rules,
            values: vec![],
            period: None,
            next_look: 16,
            marks: Marks::default(),
            cuts: vec![],
            in_reach: (vec![], 0),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..]) + self.cuts.iter().map(|cut| size_of_val(&cut[..])).sum::<usize>()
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

    fn seek_period(&mut self, budget: &Budget) -> Result<()> {
        if period::is_provable(&self.rules) {
            let trial = budget.begin_trial(STEPS_FOR_A_PERIOD);
            let result = self.extend_to(budget.max_memory() / 32, budget);
            budget.end_trial(trial)?;
            result.or_else(|error| if error.fault == crate::base::Fault::Allowance { Ok(()) } else { Err(error) })?;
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
    fn extend_to(&mut self, heap: usize, budget: &Budget) -> Result<()> {
        while self.period.is_none() && self.values.len() <= heap {
            let (value, work) = match &self.rules {
                HeapRules::Takes(takes) => next_by_takes(takes, &self.values, &mut self.marks, &mut self.cuts),
                HeapRules::AllBut(excluded) => {
                    next_all_but(excluded, &self.values, &mut self.marks, &mut self.in_reach)
                }
            };
            self.values.push(value);
            self.marks.make_room_for(value);
            if self.values.len() == self.next_look {
                self.period = period::prove(&self.rules, &self.values);
                self.next_look += self.next_look / 4;
            }
            budget.count(1);
            budget.spend(work)?;
        }
        Ok(())
    }
}

/// The value of the next heap, and the work that it took.
fn next_by_takes(takes: &[Take], values: &[u32], marks: &mut Marks, cuts: &mut Vec<Vec<u32>>) -> (u32, usize) {
    let (heap, mut work) = (values.len(), 4 + takes.len());
    let pairs =
        |size: usize, count: usize| values[1..=count].iter().zip(values[..size].iter().rev()).map(|(a, b)| a ^ b);
    marks.clear();
    for take in takes.iter().filter(|take| take.sizes.contains(&heap)) {
        let rest = heap - take.amount;
        match take.heaps {
            0 => marks.mark(0),
            1 => marks.mark(values[rest]),
            2 => {
                pairs(rest, (rest - usize::from(take.unequal)) / 2).for_each(|value| marks.mark(value));
                work += rest / 2;
            }
            _ => {
                for size in cuts.len()..rest {
                    let mut cut: Vec<u32> = pairs(size, size / 2).collect();
                    cut.sort_unstable();
                    cut.dedup();
                    cut.shrink_to_fit();
                    cuts.push(cut);
                }
                for least in 1..=rest / 3 {
                    cuts[rest - least].iter().for_each(|value| marks.mark(value ^ values[least]));
                    work += cuts[rest - least].len();
                }
            }
        }
    }
    (marks.first_free(0), work)
}

fn next_all_but(
    excluded: &[usize],
    values: &[u32],
    marks: &mut Marks,
    (seen, mex): &mut (Vec<bool>, usize),
) -> (u32, usize) {
    let (heap, largest) = (values.len(), excluded.last().copied().unwrap_or(0));
    seen.resize(heap + 2, false);
    if let Some(newly_in_reach) = heap.checked_sub(largest + 1) {
        seen[values[newly_in_reach] as usize] = true;
    }
    while seen[*mex] {
        *mex += 1;
    }
    marks.clear();
    for amount in (1..=largest.min(heap)).filter(|amount| excluded.binary_search(amount).is_err()) {
        marks.mark(values[heap - amount]);
    }
    let mut value = marks.first_free(*mex as u32);
    while seen[value as usize] {
        value = marks.first_free(value + 1);
    }
    (value, 4 + largest)
}
