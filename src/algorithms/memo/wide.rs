//! A hash table for long keys. They stand in the order in which they came, so a free slot costs one word, not a key.

use crate::base::{Budget, Result};

/// A slot has the high half of its key's hash, and below that the number of its entry, from 1 on.
const TAG: u64 = u64::MAX << 32;

#[derive(Clone)]
pub struct WideTable {
    /// Linear probing. Their number is 2^(64 - shift).
    slots: Vec<u64>,
    shift: u32,
    entries: Vec<u64>,
}

impl WideTable {
    /// The number of slots is a power of two.
    pub fn new(slots: usize) -> WideTable {
        WideTable { slots: vec![0; slots], shift: u64::BITS - slots.ilog2(), entries: vec![] }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + size_of_val(&self.entries[..])
    }

    /// The words of each key, and after them its number.
    pub fn entries(&self) -> &[u64] {
        &self.entries
    }

    /// Where the key's number is among the entries, or else the free slot where the key would go.
    #[inline]
    fn find<const W: usize>(&self, key: &[u64; W], hash: u64) -> std::result::Result<usize, usize> {
        let mut at = (hash >> self.shift) as usize;
        while let slot @ 1.. = self.slots[at] {
            let start = ((slot & !TAG) as usize - 1) * (W + 1);
            if (slot ^ hash) & TAG == 0 && is_same(&self.entries[start..start + W], key) {
                return Ok(start + W);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        Err(at)
    }

    /// The key's first slot.
    #[inline]
    pub fn touch(&self, hash: u64) -> u64 {
        self.slots[(hash >> self.shift) as usize]
    }

    #[inline]
    pub fn get<const W: usize>(&self, key: &[u64; W], hash: u64) -> u32 {
        self.find(key, hash).map_or(0, |at| self.entries[at] as u32)
    }

    /// Gives whether the key is new.
    #[inline]
    pub fn set<const W: usize>(&mut self, key: &[u64; W], hash: u64, number: u32) -> bool {
        let found = self.find(key, hash);
        match found {
            Ok(at) => self.entries[at] = number.into(),
            Err(free) => {
                self.entries.extend_from_slice(key);
                self.entries.push(number.into());
                self.slots[free] = hash & TAG | (self.entries.len() / (W + 1)) as u64;
            }
        }
        found.is_err()
    }

    /// Doubles the slots. The tags tell where each goes, so no key is read.
    pub fn grow(&mut self, budget: &Budget) -> Result<()> {
        if self.shift == u32::BITS {
            return Err(budget.out_of_memory());
        }
        budget.reserve::<u64>(2 * self.slots.len() + self.entries.len())?;
        let mut slots = vec![0; 2 * self.slots.len()];
        self.shift -= 1;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut at = (slot >> self.shift) as usize;
            while slots[at] != 0 {
                at = (at + 1) & (slots.len() - 1);
            }
            slots[at] = slot;
        }
        self.slots = slots;
        Ok(())
    }
}

/// `==` on a long key would call `memcmp`.
#[inline]
pub fn is_same<const W: usize>(words: &[u64], key: &[u64; W]) -> bool {
    words.iter().zip(key).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}
