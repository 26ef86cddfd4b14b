//! A hash table whose slots are single words, for a key and a number that fit in one together.

/// Marks a slot as taken. The number stands below it, and the key in the lowest bits.
const TAKEN: u64 = 1 << 63;
/// The slots of a bucket are filled in order, and compared without a branch.
const BUCKET: usize = 4;

/// It lies within one cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Bucket([u64; BUCKET]);

#[derive(Clone)]
pub struct NarrowTable {
    /// Linear probing, bucket by bucket. Their number is a power of two.
    buckets: Vec<Bucket>,
    key_bits: u32,
    /// The bits of a slot that a taken one has in common with its key.
    identity: u64,
    shift: u32,
}

impl NarrowTable {
    /// The number of slots is a power of two, of at least two buckets.
    pub fn new(key_bits: u32, slots: usize) -> NarrowTable {
        let (count, identity) = (slots / BUCKET, TAKEN | ((1 << key_bits) - 1));
        NarrowTable { buckets: vec![Bucket([0; BUCKET]); count], key_bits, identity, shift: u64::BITS - count.ilog2() }
    }

    pub fn slots(&self) -> usize {
        BUCKET * self.buckets.len()
    }

    /// A word of the key's first bucket.
    #[inline]
    pub fn touch(&self, hash: u64) -> u64 {
        self.buckets[(hash >> self.shift) as usize].0[0]
    }

    #[inline]
    pub fn get(&self, key: u64, hash: u64) -> u32 {
        let mut at = (hash >> self.shift) as usize;
        loop {
            let bucket = &self.buckets[at].0;
            let own = |slot: u64| std::hint::select_unpredictable(slot & self.identity == TAKEN | key, slot, 0);
            let found = bucket.iter().fold(0, |found, &slot| found | own(slot));
            if (found | !bucket[BUCKET - 1]) & TAKEN != 0 {
                return self.number(found);
            }
            at = (at + 1) & (self.buckets.len() - 1);
        }
    }

    /// Gives whether the key is new, or none if the number does not fit.
    #[inline]
    pub fn set(&mut self, key: u64, hash: u64, number: u32) -> Option<bool> {
        (u64::from(number) < TAKEN >> self.key_bits).then_some(())?;
        let (mut at, last) = ((hash >> self.shift) as usize, self.buckets.len() - 1);
        loop {
            let is_its = |slot: &&mut u64| **slot == 0 || **slot & self.identity == TAKEN | key;
            if let Some(slot) = self.buckets[at].0.iter_mut().find(is_its) {
                return Some(std::mem::replace(slot, TAKEN | u64::from(number) << self.key_bits | key) == 0);
            }
            at = (at + 1) & last;
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, u32)> {
        let taken = self.buckets.iter().flat_map(|bucket| &bucket.0).filter(|&&slot| slot != 0);
        taken.map(|&slot| (slot & self.identity & !TAKEN, self.number(slot)))
    }

    #[inline]
    fn number(&self, slot: u64) -> u32 {
        ((slot & !TAKEN) >> self.key_bits) as u32
    }
}
