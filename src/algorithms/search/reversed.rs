//! The moves between keys that serve as indices, kept by their targets.
//!
//! Most games have few differences between a key and its options, as a token steps or a heap shrinks. Each of the first
//! 32 differences gets a bit, so such a move takes no memory of its own. The other moves are linked in lists.

use crate::base::{Budget, Result};

const DIFFERENCES: usize = u32::BITS as usize;
/// Of the hash table of differences. It is at most an eighth full.
const SLOTS: usize = 256;

pub struct ReversedMoves {
    /// By target: a bit for each difference by which a move leads to it.
    masks: Vec<u32>,
    /// By bit: the source less the target, with wrapping.
    differences: Vec<u32>,
    /// Each difference with its mask, which is 0 in a free slot.
    slots: [[u32; 2]; SLOTS],
    /// By target: the number of the last linked move that leads to it, from 1 on.
    lasts: Vec<u32>,
    /// For each linked move, its source, and the number of the move before it with the same target.
    linked: Vec<[u32; 2]>,
}

impl ReversedMoves {
    /// Pages of keys that no move leads to take no memory.
    pub fn new(keys: usize) -> ReversedMoves {
        let (masks, lasts) = (vec![0; keys], vec![0; keys]);
        ReversedMoves { masks, differences: vec![], slots: [[0; 2]; SLOTS], lasts, linked: vec![] }
    }

    /// Whether so many more moves can be numbered.
    #[inline]
    pub fn make_room(&mut self, more: usize, budget: &Budget) -> Result<bool> {
        if self.linked.len() + more > self.linked.capacity() {
            budget.reserve::<[u32; 2]>(self.linked.len())?;
            self.linked.reserve(more);
        }
        Ok(self.linked.len() + more < u32::MAX as usize)
    }

    /// Gives whether the move counts: one that is there already may be left out.
    #[inline]
    pub fn add(&mut self, source: u32, target: u32) -> bool {
        let (bit, at) = (self.mask_of(source.wrapping_sub(target)), target as usize);
        if bit == 0 {
            self.linked.push([source, self.lasts[at]]);
            self.lasts[at] = self.linked.len() as u32;
            return true;
        }
        let mask = self.masks[at];
        self.masks[at] = mask | bit;
        mask & bit == 0
    }

    /// It is 0 for a difference that has come too late for a bit.
    #[inline]
    fn mask_of(&mut self, difference: u32) -> u32 {
        let mut at = (difference.wrapping_mul(0x9e37_79b9) >> (u32::BITS - SLOTS.ilog2())) as usize;
        loop {
            match self.slots[at] {
                [_, 0] => return self.learn(difference, at),
                [own, mask] if own == difference => return mask,
                _ => at = (at + 1) % SLOTS,
            }
        }
    }

    #[inline]
    fn learn(&mut self, difference: u32, slot: usize) -> u32 {
        if self.differences.len() < DIFFERENCES {
            self.slots[slot] = [difference, 1 << self.differences.len()];
            self.differences.push(difference);
        }
        self.slots[slot][1]
    }

    /// The mask of the moves to the target, and the number of the last linked one.
    #[inline]
    pub fn arrivals(&self, target: u32) -> [u32; 2] {
        [self.masks[target as usize], if self.linked.is_empty() { 0 } else { self.lasts[target as usize] }]
    }

    /// Visits the source of each move to the target that has counted.
    #[inline]
    pub fn each_source(&self, target: u32, [mut mask, mut number]: [u32; 2], mut visit: impl FnMut(u32)) {
        while mask != 0 {
            visit(target.wrapping_add(self.differences[mask.trailing_zeros() as usize]));
            mask &= mask - 1;
        }
        while number != 0 {
            let [source, before] = self.linked[number as usize - 1];
            visit(source);
            number = before;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// There are far more differences than bits, and many moves come twice.
    #[test]
    fn each_move_that_counts_is_found_once() {
        let (mut moves, mut random) = (ReversedMoves::new(100), fastrand::Rng::with_seed(1));
        let mut sources = vec![vec![]; 100];
        for _ in 0..5000 {
            let (source, target) = (random.u32(..100), random.u32(..100));
            match moves.add(source, target) {
                true => sources[target as usize].push(source),
                false => assert!(sources[target as usize].contains(&source)),
            }
        }
        assert!(moves.differences.len() == DIFFERENCES && !moves.linked.is_empty());
        for (target, mut expected) in (0..).zip(sources) {
            let mut found = vec![];
            moves.each_source(target, moves.arrivals(target), |source| found.push(source));
            found.sort_unstable();
            expected.sort_unstable();
            assert_eq!(found, expected);
        }
    }
}
