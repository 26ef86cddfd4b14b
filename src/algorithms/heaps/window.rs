//! The mex over runs of neighbouring heaps. A run costs as much as its ends move from one heap to the next.

use std::ops::Range;

use crate::base::{Budget, Result};

/// With fewer amounts to a run, looking at each is as quick.
const AMOUNTS_A_RUN: usize = 16;

/// The runs of consecutive amounts, if they are long. The amounts ascend.
pub fn long_runs(amounts: &[usize]) -> Option<Vec<Range<usize>>> {
    let runs: Vec<_> = amounts.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect();
    (AMOUNTS_A_RUN * runs.len() < amounts.len()).then_some(runs)
}

#[derive(Default)]
pub struct Window {
    /// The heaps in reach.
    runs: Vec<Range<usize>>,
    /// For each value, how many of them have it.
    counts: Vec<u32>,
    /// A bit for each value whose count is not 0, and a bit for each word of those that is full.
    reached: Vec<u64>,
    full: Vec<u64>,
}

impl Window {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.counts[..]) + size_of_val(&self.reached[..])
    }

    /// The mex of the values in these runs. Each value came from an earlier call. After an error it can be called again.
    pub fn mex(&mut self, values: &[u32], runs: impl Iterator<Item = Range<usize>>, budget: &Budget) -> Result<u32> {
        for (index, new) in runs.enumerate() {
            self.runs.resize(self.runs.len().max(index + 1), 0..0);
            let (old, new) = (self.runs[index].clone(), new.start.min(new.end)..new.end);
            let without =
                |a: &Range<usize>, b: &Range<usize>| (a.start..a.end.min(b.start)).chain(a.start.max(b.end)..a.end);
            budget.spend(8 + without(&new, &old).size_hint().0 + self.full.len() / 4)?;
            without(&new, &old).for_each(|heap| self.count(values[heap] as usize, 1));
            without(&old, &new).for_each(|heap| self.count(values[heap] as usize, -1));
            self.runs[index] = new;
        }
        let ones =
            |words: &[u64], index: usize| 64 * index + words.get(index).map_or(0, |word| word.trailing_ones() as usize);
        let mex = ones(&self.reached, ones(&self.full, self.full.iter().take_while(|&&word| word == u64::MAX).count()));
        if mex == self.counts.len() {
            self.full.push(0);
            self.reached.resize(64 * self.full.len(), 0);
            self.counts.resize(64 * self.reached.len(), 0);
        }
        Ok(mex as u32)
    }

    fn count(&mut self, value: usize, change: i32) {
        let set = |words: &mut [u64], bit: usize, is_set: bool| {
            words[bit / 64] = words[bit / 64] & !(1 << (bit % 64)) | u64::from(is_set) << (bit % 64)
        };
        self.counts[value] = self.counts[value].wrapping_add_signed(change);
        set(&mut self.reached, value, self.counts[value] > 0);
        set(&mut self.full, value / 64, self.reached[value / 64] == u64::MAX);
    }
}
