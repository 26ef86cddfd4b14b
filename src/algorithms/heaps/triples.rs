//! Which values the splits of a size into three heaps have: a least piece, and a split of the rest into two.

use crate::base::{Budget, Result};

#[derive(Default)]
pub struct Triples {
    /// For each size, a bit for each value that its splits into two have.
    cuts: Vec<Box<[u64]>>,
    bytes: usize,
}

impl Triples {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Flags the values of three heaps that add up to `size`. The number of flags is a power of two above all `values`.
    pub fn mark(&mut self, size: usize, values: &[u32], reached: &mut [bool], budget: &Budget) -> Result<()> {
        let (words, rows) = (reached.len().div_ceil(64), reached.len().min(64));
        while self.cuts.len() < size {
            let rest = self.cuts.len();
            budget.spend(16 + rest)?;
            let mut cut = vec![0u64; words].into_boxed_slice();
            for sum in (1..=rest / 2).map(|piece| values[piece] ^ values[rest - piece]) {
                cut[sum as usize / 64] |= 1 << (sum % 64);
            }
            self.bytes += size_of_val(&cut) + size_of_val(&*cut);
            self.cuts.push(cut);
        }
        // Nim-adding a value's high bits moves whole words. Its low six pick a row, and are added once at the end.
        let mut sums = vec![0u64; rows * words];
        for (least, &value) in values.iter().enumerate().skip(1).take(size / 3) {
            budget.spend(2 + words)?;
            let (row, high) = (&mut sums[value as usize % 64 * words..][..words], value as usize / 64);
            self.cuts[size - least].iter().enumerate().for_each(|(word, bits)| row[word ^ high] |= bits);
        }
        for (word, flags) in reached.chunks_mut(64).enumerate() {
            budget.spend(8 * rows)?;
            let bits = (0..rows).fold(0, |bits, low| bits | nim_add(sums[low * words + word], low));
            flags.iter_mut().enumerate().for_each(|(bit, flag)| *flag |= bits >> bit & 1 == 1);
        }
        Ok(())
    }
}

/// Moves each bit i to i ^ `low`, by swapping blocks of 1, 2, 4… bits.
fn nim_add(bits: u64, low: usize) -> u64 {
    (0..6).map(|power| 1 << power).filter(|block| low & block != 0).fold(bits, |bits, block| {
        let lower_blocks = u64::MAX / ((1 << block) + 1);
        (bits & lower_blocks) << block | (bits >> block) & lower_blocks
    })
}
