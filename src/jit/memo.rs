//! The results of a recursive function, where its code can read and write them.

use crate::base::{Budget, HAS_LAZY_PAGES, Result};
use crate::mir::Width;
use crate::shape::packing::MAX_KEY_WORDS;

/// The highest bit of a key's first word is not part of the arguments. It marks a slot as taken.
pub const TAKEN: i64 = i64::MIN;
pub const HASH_FACTOR: i64 = 0x9e37_79b9_7f4a_7c15_u64 as i64;
const FIRST_SLOTS: usize = 256;
/// An array may span this many times the bytes of the hash table. Only the pages that are written take memory.
const WIDEST_ARRAY: usize = if HAS_LAZY_PAGES { 256 } else { 8 };
const PAGE_BYTES: usize = 4096;
const TILE_BITS: u32 = 5;

/// How the results are kept. Code is compiled for one form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A table with linear probing. A slot is a key and a result.
    Hashed,
    /// An array by key, at this address. A cell is 0, or a result of one word with the highest bit of the cell flipped.
    Dense(Width, i64),
}

/// The part that the code reads and writes.
#[derive(Default)]
#[repr(C)]
pub struct Header {
    pub start: i64,
    /// A key's first slot is its hash, shifted right by this.
    pub shift: i64,
    /// The number of slots, less 1.
    pub mask: i64,
    pub count: i64,
    /// The count at which a hash table must grow.
    pub capacity: i64,
    /// How many calls were open when the code last failed, and the key of the innermost.
    pub depth: i64,
    pub stuck: [u64; MAX_KEY_WORDS],
}

/// The widths of the keys and of the results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sizes {
    pub key_words: usize,
    /// Of a key of one word.
    pub key_bits: u32,
    /// The bits of its last argument.
    pub row_bits: u32,
    pub result_words: usize,
}

impl Sizes {
    /// Two groups of a key's bits change places in its index: those of the mask, and those so much higher. A page of the
    /// array is then a square of arguments, so a recursion that walks down a column stays in the cache.
    pub fn tiling(self) -> Option<(i64, u32)> {
        let has_long_rows = self.row_bits >= 2 * TILE_BITS && self.key_bits >= self.row_bits + TILE_BITS;
        has_long_rows.then(|| (((1 << TILE_BITS) - 1) << TILE_BITS, self.row_bits - TILE_BITS))
    }

    fn index(self, key: i64) -> u64 {
        let swapped = |(mask, distance): (i64, u32)| {
            let differing = (key >> distance ^ key) & mask;
            key ^ differing ^ differing << distance
        };
        self.tiling().map_or(key, swapped) as u64
    }
}

/// A result for each key that has been computed.
pub struct Memo {
    pub header: Box<Header>,
    pub form: Form,
    pub sizes: Sizes,
    words: Vec<i64>,
    may_be_array: bool,
}

impl Memo {
    pub fn new(sizes: Sizes) -> Memo {
        let mut memo = Memo { header: Box::default(), form: Form::Hashed, sizes, words: vec![], may_be_array: true };
        memo.start(None, FIRST_SLOTS);
        memo
    }

    pub fn len(&self) -> usize {
        self.header.count as usize
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    fn stride(&self) -> usize {
        self.sizes.key_words + self.sizes.result_words
    }

    /// Empties it, as an array if the cells have a width. Gives its old words.
    fn start(&mut self, width: Option<Width>, slots: usize) -> Vec<i64> {
        let (length, capacity) = match width {
            None => (slots * self.stride(), slots as i64 * 5 / 8),
            Some(width) => ((slots * width.bytes() as usize).div_ceil(8), i64::MAX),
        };
        let old = std::mem::replace(&mut self.words, vec![0; length]);
        let (start, shift) = (self.words.as_mut_ptr() as i64, i64::from(u64::BITS - slots.ilog2()));
        *self.header = Header { start, shift, mask: slots as i64 - 1, capacity, ..Header::default() };
        self.form = width.map_or(Form::Hashed, |width| Form::Dense(width, start));
        old
    }

    /// The first word of the key's slot, or of the free one where it would go.
    fn find(&self, key: &[i64]) -> usize {
        let hash =
            key.iter().fold(0i64, |hash, word| (hash ^ (hash as u64 >> 32) as i64 ^ word).wrapping_mul(HASH_FACTOR));
        let mut slot = (hash as u64 >> self.header.shift) as usize;
        loop {
            let own = &self.words[slot * self.stride()..][..key.len()];
            if own[0] == 0 || (own[0] == key[0] | TAKEN && own[1..].iter().eq(&key[1..])) {
                return slot * self.stride();
            }
            slot = (slot + 1) & self.header.mask as usize;
        }
    }

    /// Copies the key's result, if it has one.
    pub fn get(&self, key: &[i64], result: &mut [i64]) -> Option<()> {
        if let Form::Dense(width, _) = self.form {
            let bit = self.sizes.index(key[0]) * u64::from(width.bits());
            return result_in(self.words[(bit / 64) as usize], bit % 64, width).map(|found| result[0] = found);
        }
        let at = self.find(key);
        (self.words[at] != 0).then(|| result.copy_from_slice(&self.words[at + key.len()..][..result.len()]))
    }

    /// For a key without a result. It is not kept if it has no code in a cell.
    fn put(&mut self, key: &[i64], result: &[i64]) -> Option<()> {
        if let Form::Dense(width, _) = self.form {
            let bit = self.sizes.index(key[0]) * u64::from(width.bits());
            self.words[(bit / 64) as usize] |= (cell(result[0], width)? << (bit % 64)) as i64;
        } else {
            let at = self.find(key);
            self.words[at..][..key.len()].copy_from_slice(key);
            self.words[at + key.len()..][..result.len()].copy_from_slice(result);
            self.words[at] |= TAKEN;
        }
        self.header.count += 1;
        Some(())
    }

    pub fn insert(&mut self, key: &[i64], result: &[i64], budget: &Budget) -> Result<()> {
        if self.header.count >= self.header.capacity {
            self.make_room(budget)?;
        }
        while self.put(key, result).is_none() {
            self.make_room(budget)?;
        }
        Ok(())
    }

    /// An array whose cells are too narrow for a result gets wider ones, if there are such and it has room for them.
    fn widen_cells(&mut self, width: Width, budget: &Budget) -> Result<()> {
        let (slots, count) = (1 << self.sizes.key_bits, self.header.count);
        let wider = Width::of_bytes(2 * width.bytes() as usize);
        let Some(wider) = wider.filter(|wider| budget.has_room(slots * wider.bytes() as usize)) else {
            self.may_be_array = false;
            self.start(None, FIRST_SLOTS);
            return Ok(());
        };
        let (old, bits) = (self.start(Some(wider), slots), width.bits() as usize);
        for (place, &word) in old.iter().enumerate().filter(|(_, word)| **word != 0) {
            for shift in (0..64).step_by(bits) {
                let code = result_in(word, shift as u64, width).and_then(|result| cell(result, wider));
                let bit = 2 * (64 * place + shift);
                code.into_iter().for_each(|code| self.words[bit / 64] |= (code << (bit % 64)) as i64);
            }
        }
        self.header.count = count;
        budget.spend(count as usize)
    }

    /// A full hash table grows, or becomes an array.
    pub fn make_room(&mut self, budget: &Budget) -> Result<()> {
        if let Form::Dense(width, _) = self.form {
            return self.widen_cells(width, budget);
        }
        let (slots, stride) = (2 * (self.header.mask as usize + 1), self.stride());
        budget.reserve::<i64>(slots * stride)?;
        let old = match self.width_of_array(8 * slots * stride, budget) {
            Some(width) => self.start(Some(width), 1 << self.sizes.key_bits),
            None => self.start(None, slots),
        };
        let mut key = vec![0; self.sizes.key_words];
        for slot in old.chunks_exact(stride).filter(|slot| slot[0] != 0) {
            key.copy_from_slice(&slot[..self.sizes.key_words]);
            key[0] &= !TAKEN;
            self.put(&key, &slot[key.len()..]);
        }
        Ok(())
    }

    /// Of its cells, if the keys so far would take no more pages in an array than in a hash table of so many bytes.
    fn width_of_array(&self, hashed_bytes: usize, budget: &Budget) -> Option<Width> {
        let Sizes { key_words: 1, key_bits: bits @ ..40, result_words: 1, .. } = self.sizes else { return None };
        let entries = || self.words.chunks_exact(2).filter(|slot| slot[0] != 0);
        let fits = |width| entries().all(|slot| cell(slot[1], width).is_some());
        let mut widths = [Width::Bits16, Width::Bits32, Width::Bits64].into_iter();
        (self.may_be_array && 2u64 << bits <= (hashed_bytes as u64) * WIDEST_ARRAY as u64).then_some(())?;
        let width = widths.find(|&width| fits(width))?;
        let bytes = usize::try_from(u64::from(width.bytes()) << bits).ok()?;
        let mut is_written = vec![false; bytes.div_ceil(PAGE_BYTES)];
        entries().for_each(|slot| {
            is_written[self.sizes.index(slot[0] & !TAKEN) as usize * width.bytes() as usize / PAGE_BYTES] = true
        });
        let written = PAGE_BYTES * is_written.into_iter().filter(|&is_written| is_written).count();
        (written <= 2 * hashed_bytes && budget.has_room(bytes)).then_some(width)
    }
}

/// The result in the cell that starts at this bit of a word.
fn result_in(word: i64, shift: u64, width: Width) -> Option<i64> {
    let cell = word >> shift << (64 - width.bits());
    (cell != 0).then(|| (cell ^ i64::MIN) >> (64 - width.bits()))
}

/// The code of a result in a cell of this width.
fn cell(result: i64, width: Width) -> Option<u64> {
    let code = u64::try_from(i128::from(result) + (1 << (width.bits() - 1))).ok()?;
    (code != 0 && u128::from(code) >> width.bits() == 0).then_some(code)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::base::Limits;

    #[test]
    fn keys_that_fill_a_box_get_an_array_and_others_a_hash_table() {
        let (budget, mut random) = (Budget::new(Limits::default()), fastrand::Rng::with_seed(1));
        let cases = [
            (15, 100, Some(Width::Bits16)),
            (14, 50_000, Some(Width::Bits32)),
            (12, 1 << 40, Some(Width::Bits64)),
            (30, 9, None),
        ];
        for (key_bits, most, width) in cases {
            let (mut memo, mut map) =
                (Memo::new(Sizes { key_words: 1, key_bits, row_bits: key_bits - 5, result_words: 1 }), HashMap::new());
            for turn in 0..5000 {
                let (key, mut found) = (random.i64(0..1 << key_bits), [0]);
                assert_eq!(memo.get(&[key], &mut found).map(|()| found[0]), map.get(&key).copied());
                map.entry(key).or_insert_with(|| {
                    // The large results come late, so that an array must widen.
                    let result = if turn < 4000 { random.i64(-9..9) } else { random.i64(-most..most) };
                    memo.insert(&[key], &[result], &budget).unwrap();
                    result
                });
            }
            assert_eq!(if let Form::Dense(width, _) = memo.form { Some(width) } else { None }, width);
            assert_eq!(memo.len(), map.len());
        }
    }
}
