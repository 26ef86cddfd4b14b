//! Periods of a sequence: reading them off, and the theorems that prove them.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::{Budget, Result};
use crate::shape::{HeapRules, Repetition, Take};

/// g(n + period) = g(n) + saltus for all n ≥ preperiod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub period: usize,
    pub preperiod: usize,
    pub saltus: i64,
}

impl Period {
    /// g(n), from the values up to the end of the first period. The saltus must not be negative.
    pub fn extend(&self, values: &[u32], n: &BigUint) -> BigUint {
        if let Some(&value) = n.to_usize().and_then(|n| values.get(n)) {
            return value.into();
        }
        (n - self.preperiod) / self.period * self.saltus.unsigned_abs() + values[self.first_like(n)]
    }

    /// The least number that is a whole number of periods from n, or n itself in the preperiod.
    pub fn first_like(&self, n: &BigUint) -> usize {
        let early = n.to_usize().filter(|&n| n < self.preperiod);
        early.unwrap_or_else(|| self.preperiod + ((n - self.preperiod) % self.period).to_usize().unwrap_or(0))
    }
}

/// For each period from 1 up, the longest tail of the values that has it.
fn tails<T: Copy + Into<i64>>(values: &[T]) -> impl Iterator<Item = Period> {
    let length = values.len();
    let step = move |back: usize| values[length - 1 - back].into() - values[length - 2 - back].into();
    // The Z algorithm, on the differences read backwards.
    let (mut matched, mut window) = (vec![0u32; length], 0..0);
    (1..length).map(move |period| {
        let mut run =
            if period < window.end { (matched[period - window.start] as usize).min(window.end - period) } else { 0 };
        while period + run + 1 < length && step(run) == step(period + run) {
            run += 1;
        }
        if period + run > window.end {
            window = period..period + run;
        }
        matched[period] = run as u32;
        let saltus = values[length - 1].into() - values[length - 1 - period].into();
        Period { period, preperiod: length - period - run - 1, saltus }
    })
}

/// The shortest description of the values as periodic, if its tail is long enough to be more than chance.
pub fn conjecture(values: &[i64], with_saltus: bool) -> Option<Period> {
    let is_convincing = |found: &Period| {
        let tail = values.len() - found.preperiod;
        let repeats = if found.saltus == 0 { tail >= 2 * found.period } else { with_saltus && tail > 2 * found.period };
        repeats && (2 * tail >= values.len() || (3 * tail >= values.len() && tail >= 24.max(3 * found.period)))
    };
    tails(values).filter(is_convincing).min_by_key(|found| (found.preperiod + found.period, found.period))
}

/// The least period that a theorem draws from the first values of these rules.
pub fn prove(rules: &HeapRules, values: &[u32]) -> Option<Period> {
    match rules {
        HeapRules::Takes(takes) => prove_takes(takes, values.len(), tails(values)),
        HeapRules::AllBut(excluded) => prove_all_but(excluded.last().copied().unwrap_or(0), values),
    }
}

/// As [`prove`], for a table so long that the search must heed the budget.
pub fn prove_within(rules: &HeapRules, values: &[u32], budget: &Budget) -> Result<Option<Period>> {
    let HeapRules::Takes(takes) = rules else { return Ok(prove(rules, values)) };
    let mut spent = Ok(());
    let in_budget = |_: &Period| {
        spent = budget.spend(4);
        spent.is_ok()
    };
    let found = prove_takes(takes, values.len(), tails(values).take_while(in_budget));
    spent.map(|()| found)
}

/// Where the rules repeat, a heap's outcome follows from its remainder and from the outcomes within reach below it. So
/// once those come back at a multiple of the modulus, all does.
pub fn prove_repeating(Repetition { from, modulus, reach }: Repetition, outcomes: &[u8]) -> Option<Period> {
    let level = || tails(outcomes).filter(|found| found.saltus == 0);
    let proved = level().find(|found| {
        found.period % modulus == 0 && outcomes.len() - found.period >= from.max(found.preperiod + reach.max(1))
    })?;
    level().find(|found| proved.period % found.period == 0 && found.preperiod <= proved.preperiod)
}

/// Whether some theorem could ever prove a period.
pub fn is_provable(rules: &HeapRules) -> bool {
    !matches!(rules, HeapRules::Takes(takes) if takes.iter().any(|take| take.unequal && *take.sizes.end() == usize::MAX))
}

/// Guy and Smith, for moves that take at most t and leave at most k heaps: if g(n + p) = g(n) holds from n₀ ≥ 1 up to
/// k·n₀ + (k − 1)·p + t, it holds for ever, as the largest heap left by a later move can gain or lose p. With k = 1
/// this is the window that repeats in a subtraction game. A divisor of p that is a period meets the condition too, so
/// the first p found is the least.
fn prove_takes(takes: &[Take], length: usize, tails: impl Iterator<Item = Period>) -> Option<Period> {
    let lasting = || takes.iter().filter(|take| *take.sizes.end() == usize::MAX);
    if lasting().any(|take| take.unequal) {
        return None;
    }
    let heaps = lasting().map(|take| take.heaps).max().unwrap_or(1);
    let most = lasting().map(|take| take.amount).max().unwrap_or(0);
    let change = |take: &Take| take.sizes.end().checked_add(1).unwrap_or(*take.sizes.start());
    let uniform_from = takes.iter().map(change).max().unwrap_or(0);
    tails.take_while(|found| heaps * found.period <= length).find(|found| {
        let checked = length - found.period;
        let enough = heaps * found.preperiod.max(1) + (heaps - 1) * found.period + most;
        found.saltus == 0 && checked >= enough.max(uniform_from)
    })
}

/// From heap n every heap below n − a is in reach, where a is the largest excluded amount. So what follows n depends
/// only on the last a values and on the set of the earlier ones. If both come back raised by the saltus, all does.
fn prove_all_but(largest: usize, values: &[u32]) -> Option<Period> {
    // The mex of the values in reach, and those above it.
    let earlier = |n: usize| {
        let mut seen: Vec<i64> = values[..n - largest].iter().map(|&value| value.into()).collect();
        seen.sort_unstable();
        seen.dedup();
        let mex = seen.iter().zip(0..).take_while(|(value, rank)| *value == rank).count();
        [mex as i64].into_iter().chain(seen.split_off(mex)).collect::<Vec<i64>>()
    };
    let length = values.len();
    let is_long = |found: &Period| length - found.preperiod >= 2 * found.period + largest;
    let comes_back = |found: &Period| {
        earlier(length - found.period).into_iter().map(|value| value + found.saltus).eq(earlier(length))
    };
    let proved = tails(values).filter(is_long).take(8).find(comes_back)?;
    tails(values).find(|found| proved.period % found.period == 0 && found.preperiod <= proved.preperiod)
}
