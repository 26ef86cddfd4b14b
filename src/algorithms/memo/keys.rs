//! A number for each packed key. It is 0 for a key that has not been set.

use super::narrow::NarrowTable;
use super::wide::{WideTable, is_same};
use crate::base::{Budget, HAS_LAZY_PAGES, Result};

/// Keys become indices once an array would be at most this many times as large as the hash table. Only the pages of it
/// that are written take memory.
const SPARSEST_ARRAY: usize = if HAS_LAZY_PAGES { 16 } else { 2 };
/// Marks a slot as taken, whatever its number.
const TAKEN: u64 = 1 << 32;
const FIRST_SLOTS: usize = 16;
/// A longer key leaves too few bits of its word for a number.
const MOST_NARROW_BITS: u32 = 58;
/// From so many words on, the memory that free slots would take costs more than a second load.
const WIDE_WORDS: usize = 4;

#[derive(Clone)]
pub struct KeyMemo {
    /// The length of a key of one word.
    bits: u32,
    /// By key, or empty. The cells are bytes until a number is too large for that.
    bytes: Vec<u8>,
    cells: Vec<u32>,
    /// Until then, for as long as each key fits in a word with its number.
    narrow: Option<NarrowTable>,
    /// For keys of many words.
    wide: Option<WideTable>,
    /// Otherwise: a hash table with linear probing, each slot a key and its number.
    slots: Vec<u64>,
    /// The number of slots is 2^(64 - shift).
    shift: u32,
    count: usize,
}

impl KeyMemo {
    pub fn new(words: usize, bits: u32) -> KeyMemo {
        let narrow = (words == 1 && bits <= MOST_NARROW_BITS).then(|| NarrowTable::new(bits, FIRST_SLOTS));
        let wide = (words >= WIDE_WORDS).then(|| WideTable::new(FIRST_SLOTS));
        let slots = if narrow.is_some() || wide.is_some() { vec![] } else { vec![0; FIRST_SLOTS * (words + 1)] };
        KeyMemo {
            bits,
            bytes: vec![],
            cells: vec![],
            narrow,
            wide,
            slots,
            shift: u64::BITS - FIRST_SLOTS.ilog2(),
            count: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
            + size_of_val(&self.cells[..])
            + size_of_val(&self.slots[..])
            + 8 * self.narrow.as_ref().map_or(0, NarrowTable::slots)
            + self.wide.as_ref().map_or(0, WideTable::bytes)
    }

    /// Each key that has a number other than 0, with that number.
    pub fn entries<const W: usize>(&self) -> impl Iterator<Item = ([u64; W], u32)> {
        let cells = self.bytes.iter().copied().map(u32::from).chain(self.cells.iter().copied());
        let short = (0..).zip(cells).chain(self.narrow.iter().flat_map(NarrowTable::entries));
        let words = self.wide.as_ref().map_or(&self.slots[..], WideTable::entries);
        let long = words.chunks_exact(W + 1).map(|slot| (std::array::from_fn(|word| slot[word]), slot[W] as u32));
        short.map(|(key, number)| ([key; W], number)).chain(long).filter(|&(_, number)| number != 0)
    }

    /// The first word of the key's first slot.
    #[inline]
    fn home<const W: usize>(&self, key: &[u64; W]) -> usize {
        (hash(key) >> self.shift) as usize * (W + 1)
    }

    /// The key's slot, or the free one where it would go.
    #[inline]
    fn find<const W: usize>(&self, key: &[u64; W]) -> usize {
        let mut at = self.home(key);
        loop {
            let slot = &self.slots[at..at + W + 1];
            if is_same(slot, key) || slot[W] == 0 {
                return at;
            }
            at = if at + W + 1 == self.slots.len() { 0 } else { at + W + 1 };
        }
    }

    #[inline]
    pub fn get<const W: usize>(&self, key: &[u64; W]) -> u32 {
        if W == 1
            && let Some(&byte) = self.bytes.get(key[0] as usize)
        {
            byte.into()
        } else if W == 1
            && let Some(&cell) = self.cells.get(key[0] as usize)
        {
            cell
        } else if let (1, Some(narrow)) = (W, &self.narrow) {
            narrow.get(key[0], hash(key))
        } else if let (WIDE_WORDS.., Some(wide)) = (W, &self.wide) {
            wide.get(key, hash(key))
        } else {
            self.slots[self.find(key) + W] as u32
        }
    }

    /// Appends the number of each key, less `base`.
    #[inline]
    pub fn get_all<const W: usize>(&self, keys: &[[u64; W]], base: u32, numbers: &mut Vec<u32>) {
        match &self.cells[..] {
            [] if W == 1 && !self.bytes.is_empty() => {
                numbers.extend(keys.iter().map(|key| u32::from(self.bytes[key[0] as usize]).wrapping_sub(base)))
            }
            [] if let (1, Some(narrow)) = (W, &self.narrow) => {
                numbers.extend(keys.iter().map(|key| narrow.get(key[0], hash(key)).wrapping_sub(base)))
            }
            [] => numbers.extend(keys.iter().map(|key| self.get(key).wrapping_sub(base))),
            cells => numbers.extend(keys.iter().map(|key| cells[key[0] as usize].wrapping_sub(base))),
        }
    }

    /// Starts to load the slots of these keys. No branch depends on what is read, so the loads overlap.
    #[inline]
    pub fn fetch<const W: usize>(&self, keys: &[[u64; W]]) {
        if let (1, Some(narrow)) = (W, self.narrow.as_ref().filter(|narrow| narrow.slots() > 1 << 15)) {
            std::hint::black_box(keys.iter().fold(0, |all, key| all ^ narrow.touch(hash(key))));
        } else if let (WIDE_WORDS.., Some(wide)) = (W, self.wide.as_ref().filter(|_| self.count > 1 << 15)) {
            std::hint::black_box(keys.iter().fold(0, |all, key| all ^ wide.touch(hash(key))));
        } else if self.slots.len() > 1 << 15 {
            std::hint::black_box(keys.iter().fold(0, |all, key| all ^ self.slots[self.home(key) + W]));
        }
    }

    #[inline]
    pub fn set<const W: usize>(&mut self, key: &[u64; W], number: u32) {
        if W == 1
            && let Some(cell) = self.bytes.get_mut(key[0] as usize)
        {
            let Ok(byte) = u8::try_from(number) else { return self.widen_cells(key[0], number) };
            self.count += usize::from(std::mem::replace(cell, byte) == 0);
        } else if W == 1
            && let Some(cell) = self.cells.get_mut(key[0] as usize)
        {
            self.count += usize::from(*cell == 0);
            *cell = number;
        } else if let (1, Some(narrow)) = (W, &mut self.narrow) {
            match narrow.set(key[0], hash(key), number) {
                Some(is_new) => self.count += usize::from(is_new),
                None => self.widen_slots(key[0], number),
            }
        } else if let (WIDE_WORDS.., Some(wide)) = (W, &mut self.wide) {
            self.count += usize::from(wide.set(key, hash(key), number));
        } else {
            let at = self.find(key);
            self.count += usize::from(self.slots[at + W] == 0);
            self.slots[at..at + W].copy_from_slice(key);
            self.slots[at + W] = TAKEN | u64::from(number);
        }
    }

    /// For a number that a byte cannot hold. The pages without a key stay untouched.
    #[cold]
    fn widen_cells(&mut self, key: u64, number: u32) {
        let bytes = std::mem::take(&mut self.bytes);
        self.cells = vec![0; bytes.len()];
        bytes.iter().enumerate().filter(|(_, byte)| **byte != 0).for_each(|(key, &byte)| self.cells[key] = byte.into());
        self.set(&[key], number);
    }

    /// For a number that a narrow slot cannot hold.
    #[cold]
    fn widen_slots(&mut self, key: u64, number: u32) {
        let Some(narrow) = self.narrow.take() else { return };
        (self.slots, self.count) = (vec![0; 2 * narrow.slots()], 0);
        narrow.entries().chain([(key, number)]).for_each(|(key, number)| self.set(&[key], number));
    }

    /// To be called before a new key is set.
    #[inline]
    pub fn make_room<const W: usize>(&mut self, budget: &Budget) -> Result<()> {
        let is_crowded =
            self.bytes.is_empty() && self.cells.is_empty() && 8 * self.count > 5 << (u64::BITS - self.shift);
        if is_crowded { self.grow::<W>(budget) } else { Ok(()) }
    }

    /// A slot comes from the highest bits of the hash, so the keys keep their order and the new table fills from one end.
    #[cold]
    fn grow<const W: usize>(&mut self, budget: &Budget) -> Result<()> {
        if let Some(wide) = &mut self.wide {
            return wide.grow(budget).map(|()| self.shift -= 1);
        }
        let count = 2usize << (u64::BITS - self.shift);
        budget.reserve::<u64>(if self.narrow.is_some() { count } else { count * (W + 1) })?;
        let (narrow, old) = (self.narrow.take(), std::mem::take(&mut self.slots));
        let is_dense = W == 1 && self.bits <= count.saturating_mul(4 * SPARSEST_ARRAY).ilog2();
        if is_dense && budget.has_room(8usize.saturating_mul(1 << self.bits)) {
            self.bytes = vec![0; 1 << self.bits];
        } else if narrow.is_some() {
            self.narrow = Some(NarrowTable::new(self.bits, count));
        } else {
            self.slots = vec![0; count * (W + 1)];
        }
        (self.shift, self.count) = (self.shift - 1, 0);
        narrow.iter().flat_map(NarrowTable::entries).for_each(|(key, number)| self.set(&[key], number));
        for slot in old.chunks_exact(W + 1).filter(|slot| slot[W] != 0) {
            self.set::<W>(&std::array::from_fn(|word| slot[word]), slot[W] as u32);
        }
        Ok(())
    }
}

/// Its highest bits are the best.
#[inline]
pub fn hash(key: &[u64]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    key.iter().fold(0, |hash, &word| {
        let product = u128::from(hash ^ word) * u128::from(ODD);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(ODD)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::base::Limits;

    /// The widths lead to an array, to narrow slots, to narrow ones that large numbers widen, and to wide ones.
    #[test]
    fn every_layout_keeps_what_a_map_keeps() {
        let (budget, mut random) = (Budget::new(Limits::default()), fastrand::Rng::with_seed(1));
        for bits in [10, 30, 50, 62] {
            let (mut memo, mut map) = (KeyMemo::new(1, bits), HashMap::new());
            for turn in 0..20_000u32 {
                let (key, number) = (hash(&[random.u64(..6000)]) >> (64 - bits), random.u32(..=turn));
                assert_eq!(memo.get(&[key]), map.get(&key).copied().unwrap_or(0));
                memo.make_room::<1>(&budget).unwrap();
                memo.set(&[key], number);
                map.insert(key, number);
            }
            assert_eq!((memo.cells.is_empty(), memo.narrow.is_some()), (bits > 10, bits == 30));
        }
    }

    #[test]
    fn long_keys_are_kept_as_a_map_keeps_them() {
        let (budget, mut random) = (Budget::new(Limits::default()), fastrand::Rng::with_seed(1));
        let (mut memo, mut map) = (KeyMemo::new(4, 64), HashMap::new());
        for _ in 0..20_000 {
            let (key, number) = ([(); 4].map(|()| random.u64(..9)), random.u32(1..));
            assert_eq!(memo.get(&key), map.get(&key).copied().unwrap_or(0));
            memo.make_room::<4>(&budget).unwrap();
            memo.set(&key, number);
            map.insert(key, number);
        }
        assert_eq!(memo.entries::<4>().collect::<HashMap<_, _>>(), map);
    }
}
