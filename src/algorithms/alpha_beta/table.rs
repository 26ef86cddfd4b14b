//! The transposition table: bounds on scores, under full keys, in buckets that all threads share.
//!
//! An entry is a header and then the words of its key. The header has, from the highest bit down, a version of 26 bits,
//! the logarithm of the work below the position in 6, and the two bounds in 16 each. It is 0 in a free entry. The version
//! is odd while a thread writes, and a reader discards what it has read if the header has changed (a sequence lock).

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

use super::tree::Bounds;
use crate::base::{Budget, Result, Threads};

/// The table is rebuilt shard by shard, so that it never needs much more than its own memory.
const SHARD_BITS: u32 = 4;
const SHARDS: usize = 1 << SHARD_BITS;
/// Each thread that rebuilds a shard needs memory for it.
const MOST_HELPERS: usize = 1;
const WORDS_A_LINE: usize = 8;
const WORK_SHIFT: u32 = 32;
const WRITING: u64 = 1 << 38;

struct Shard {
    dimensions: Dimensions,
    words: Vec<AtomicU64>,
    /// The first word that starts a line of the cache.
    start: usize,
}

/// The form of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dimensions {
    /// A key of more words is not kept.
    pub width: usize,
    /// In each shard.
    pub buckets: usize,
}

impl Dimensions {
    /// A bucket fills one line of the cache, or two, unless its keys are very long.
    #[inline]
    fn bucket_words(self) -> usize {
        if self.width == 1 { WORDS_A_LINE } else { (3 * (self.width + 1)).max(2 * WORDS_A_LINE) }
    }

    pub fn entries(self) -> usize {
        SHARDS * self.buckets * (self.bucket_words() / (self.width + 1))
    }

    pub fn bytes(self) -> usize {
        (SHARDS * size_of::<u64>() * self.bucket_words()).saturating_mul(self.buckets)
    }
}

/// What became of a result that was put in the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Put {
    InFreeEntry,
    OverAnother,
    TooLong,
}

pub struct Table([Shard; SHARDS]);

/// Its highest bits are the best. Words of zeros at the end of a key do not change it.
#[inline]
pub fn hash(key: &[u64]) -> u64 {
    key.iter().rev().fold(0, |hash, &word| crate::algorithms::memo::hash(&[hash ^ word]))
}

fn bounds_in(header: u64) -> Bounds {
    Bounds { lower: ((header >> 16) as i16).into(), upper: (header as i16).into() }
}

fn work_in(header: u64) -> u64 {
    header >> WORK_SHIFT & 63
}

/// The entry is at least as long as the key.
#[inline]
fn holds(entry: &[AtomicU64], key: &[u64]) -> bool {
    entry[1].load(Relaxed) == key[0]
        && (2..entry.len()).all(|word| entry[word].load(Relaxed) == key.get(word - 1).copied().unwrap_or(0))
}

impl Shard {
    fn new(dimensions: Dimensions) -> Shard {
        let count = dimensions.buckets * dimensions.bucket_words() + WORDS_A_LINE;
        let words: Vec<AtomicU64> = std::iter::repeat_with(AtomicU64::default).take(count).collect();
        Shard { start: (words.as_ptr().addr() / size_of::<u64>()).wrapping_neg() % WORDS_A_LINE, words, dimensions }
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &[AtomicU64] {
        let dimensions = self.dimensions;
        let index = ((u128::from(hash << SHARD_BITS) * dimensions.buckets as u128) >> u64::BITS) as usize;
        &self.words[self.start + index * dimensions.bucket_words()..][..dimensions.bucket_words()]
    }

    fn rebuild(&mut self, dimensions: Dimensions) -> usize {
        let (before, mut key, mut count) = (std::mem::replace(self, Shard::new(dimensions)), vec![], 0);
        let buckets = before.words[before.start..].chunks_exact(before.dimensions.bucket_words());
        for entry in buckets.take(before.dimensions.buckets).flat_map(|bucket| entries(bucket, before.dimensions.width))
        {
            if let header @ 1.. = entry[0].load(Relaxed)
                && entry.len() <= dimensions.width + 1
            {
                key.clear();
                key.extend(entry[1..].iter().map(|word| word.load(Relaxed)));
                let put = put_in(self.bucket(hash(&key)), dimensions.width, &key, bounds_in(header), work_in(header));
                count += usize::from(put == Put::InFreeEntry);
            }
        }
        count
    }
}

/// The entries of a bucket. It finds them without a division.
#[inline]
fn entries(mut bucket: &[AtomicU64], width: usize) -> impl Iterator<Item = &[AtomicU64]> {
    std::iter::from_fn(move || bucket.split_off(..width + 1))
}

impl Table {
    pub fn new(dimensions: Dimensions) -> Table {
        Table(std::array::from_fn(|_| Shard::new(dimensions)))
    }

    /// Those of the shard that is rebuilt last.
    pub fn dimensions(&self) -> Dimensions {
        self.0[SHARDS - 1].dimensions
    }

    #[inline]
    fn shard(&self, hash: u64) -> &Shard {
        &self.0[(hash >> (u64::BITS - SHARD_BITS)) as usize]
    }

    /// A word of the key's bucket. Reading those of many keys before any is needed lets the loads overlap.
    #[inline]
    pub fn touch(&self, hash: u64) -> u64 {
        self.shard(hash).bucket(hash)[0].load(Relaxed)
    }

    #[inline]
    pub fn get(&self, key: &[u64], hash: u64) -> Bounds {
        let shard = self.shard(hash);
        for entry in entries(shard.bucket(hash), shard.dimensions.width).take_while(|entry| key.len() < entry.len()) {
            let header = entry[0].load(Acquire);
            if header == 0 {
                break;
            } else if holds(entry, key) {
                fence(Acquire);
                if header & WRITING == 0 && entry[0].load(Relaxed) == header {
                    return bounds_in(header);
                }
            }
        }
        Bounds::UNKNOWN
    }

    /// In a full bucket it replaces the entry that took the least work. `work` counts positions.
    #[inline]
    pub fn put(&self, key: &[u64], hash: u64, bounds: Bounds, work: u64) -> Put {
        let shard = self.shard(hash);
        if key.len() > shard.dimensions.width {
            return Put::TooLong;
        }
        let logarithm = work.saturating_pow(2).checked_ilog2().unwrap_or(0);
        put_in(shard.bucket(hash), shard.dimensions.width, key, bounds, logarithm.into())
    }

    /// The most memory that a rebuilding with so many helpers needs beside the new table.
    pub fn bytes_in_transit(&self, helpers: usize) -> usize {
        self.dimensions().bytes() / SHARDS * (1 + helpers.min(MOST_HELPERS))
    }

    /// Keeps as many entries as fit, and gives their number. After an error, some shards
    /// stay as they were.
    pub fn rebuild(
        &mut self,
        dimensions: Dimensions,
        (helpers, threads): (usize, &Threads),
        budget: &Budget,
    ) -> Result<usize> {
        let (waiting, count) = (Mutex::new(self.0.iter_mut()), AtomicUsize::new(0));
        let work = |budget: &Budget| {
            while let Some(shard) = waiting.lock().ok().and_then(|mut shards| shards.next()) {
                count.fetch_add(shard.rebuild(dimensions), Relaxed);
                budget.clone().outside_trials().poll()?;
            }
            Ok(())
        };
        threads
            .together(helpers.min(MOST_HELPERS), budget, || work(budget), |budget| drop(work(budget)))
            .map(|()| count.into_inner())
    }
}

/// Where another thread is writing the same entry, the result is dropped.
#[inline]
fn put_in(bucket: &[AtomicU64], width: usize, key: &[u64], mut bounds: Bounds, mut work: u64) -> Put {
    let (mut chosen, mut old) = (bucket, u64::MAX);
    for entry in entries(bucket, width) {
        let header = entry[0].load(Acquire);
        let is_own = header != 0 && holds(entry, key);
        if header == 0 || is_own || work_in(header) <= work_in(old) {
            (chosen, old) = (entry, header);
        }
        if is_own {
            let known = bounds_in(header);
            bounds = Bounds { lower: bounds.lower.max(known.lower), upper: bounds.upper.min(known.upper) };
            work = work.max(work_in(header));
        }
        if header == 0 || is_own {
            break;
        }
    }
    if old & WRITING == 0 && chosen[0].compare_exchange(old, old | WRITING, Acquire, Relaxed).is_ok() {
        fence(Release);
        for (place, word) in chosen[1..].iter().enumerate() {
            word.store(key.get(place).copied().unwrap_or(0), Relaxed);
        }
        let version = (old & !(WRITING - 1)).wrapping_add(2 * WRITING);
        // No target lies beyond the bounds that stand for none, so one that is cut to them tells the same.
        let [lower, upper] =
            [bounds.lower, bounds.upper].map(|bound| bound.clamp(Bounds::UNKNOWN.lower, Bounds::UNKNOWN.upper));
        let scores = u64::from(lower as u16) << 16 | u64::from(upper as u16);
        chosen[0].store(version | work << WORK_SHIFT | scores, Release);
    }
    if old == 0 { Put::InFreeEntry } else { Put::OverAnother }
}

#[cfg(test)]
mod tests {
    use super::super::tree::Score;
    use super::*;

    fn exactly(score: Score) -> Bounds {
        Bounds { lower: score, upper: score }
    }

    fn put(table: &Table, key: &[u64], bounds: Bounds, work: u64) -> Put {
        table.put(key, hash(key), bounds, work)
    }

    fn get(table: &Table, key: &[u64]) -> Bounds {
        table.get(key, hash(key))
    }

    #[test]
    fn bounds_on_one_key_join() {
        let table = Table::new(Dimensions { width: 2, buckets: 1 });
        put(&table, &[7], Bounds::from_test(-3, -5), 1);
        put(&table, &[7, 0], Bounds::from_test(4, 5), 1);
        assert_eq!((get(&table, &[7]), get(&table, &[7, 1])), (Bounds { lower: -3, upper: 4 }, Bounds::UNKNOWN));
        assert!(put(&table, &[7, 0, 1], exactly(0), 1) == Put::TooLong && get(&table, &[7, 0, 1]) == Bounds::UNKNOWN);
    }

    #[test]
    fn hard_results_outlive_easy_ones_and_a_rebuilding() {
        let mut table = Table::new(Dimensions { width: 1, buckets: 1 });
        put(&table, &[0], exactly(1), 1000);
        (1..10_000).for_each(|key| _ = put(&table, &[key], exactly(2), 10));
        let (threads, budget) = (Threads::of(2), Budget::new(Default::default()));
        assert_eq!(table.rebuild(Dimensions { width: 3, buckets: 50 }, (1, &threads), &budget).unwrap(), 64);
        assert_eq!((get(&table, &[0]), get(&table, &[9_999])), (exactly(1), exactly(2)));
    }

    /// The words of each key determine its score, so a key that is read half written would show.
    #[test]
    fn threads_never_read_a_torn_entry() {
        let table = Table::new(Dimensions { width: 3, buckets: 1 });
        let work = |seed| {
            let (mut random, mut hits) = (fastrand::Rng::with_seed(seed), 0);
            for _ in 0..200_000 {
                let key = [(); 3].map(|()| random.u64(..6));
                let (own, found) = (exactly((36 * key[0] + 6 * key[1] + key[2]) as Score), get(&table, &key));
                assert!(found == own || found == Bounds::UNKNOWN);
                hits += usize::from(found == own);
                put(&table, &key, own, 1);
            }
            assert!(hits > 10_000);
        };
        std::thread::scope(|scope| (0..3).for_each(|seed| drop(scope.spawn(move || work(seed)))));
    }
}
