//! What is known of each region. Threads can share it. When memory is full it forgets entries, which only costs time.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;

use super::bits::Bits;
use super::region::{Piece, Region, Size};
use super::wide::Wide;
use crate::base::{Budget, Result, hash_of};

/// Each has a lock, and two threads seldom want the same one.
const SHARDS: usize = 64;

/// A region's fields lie beside the value so that it fills their padding: one narrow plane makes 16 bytes in all.
struct Entry<B, V, const N: usize> {
    planes: [B; N],
    size: Size,
    value: V,
}

impl<B: Bits, V, const N: usize> Entry<B, V, N> {
    /// Plane by plane, since `==` on arrays calls `memcmp`.
    #[inline]
    fn holds(&self, size: Size, planes: &[B; N]) -> bool {
        self.size == size && self.planes.iter().zip(planes).all(|(own, other)| own == other)
    }
}

/// On a line of the cache of its own.
#[repr(align(64))]
struct Shard<B, V, const N: usize>(Mutex<HashTable<Entry<B, V, N>>>);

impl<B, V, const N: usize> Shard<B, V, N> {
    #[inline]
    fn lock(&self) -> MutexGuard<'_, HashTable<Entry<B, V, N>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Table<B, V, const N: usize>(Box<[Shard<B, V, N>; SHARDS]>);

impl<B: Bits, V: Copy, const N: usize> Table<B, V, N> {
    fn new() -> Self {
        Table(Box::new(std::array::from_fn(|_| Shard(Mutex::default()))))
    }

    #[inline]
    fn hash(size: Size, planes: &[B; N]) -> u64 {
        hash_of(&(size, planes))
    }

    /// Chosen by bits of the hash that the shard itself does not use.
    #[inline]
    fn shard(&self, hash: u64) -> &Shard<B, V, N> {
        &self.0[(hash >> 40) as usize % SHARDS]
    }

    #[inline]
    fn get(&self, Region { size, planes }: &Region<B, N>) -> Option<V> {
        let hash = Self::hash(*size, planes);
        self.shard(hash).lock().find(hash, |entry| entry.holds(*size, planes)).map(|entry| entry.value)
    }

    fn update(
        &self,
        Region { size, planes }: &Region<B, N>,
        new: impl FnOnce(Option<V>) -> V,
        budget: &Budget,
    ) -> Result<()> {
        let hash = Self::hash(*size, planes);
        let mut entries = self.shard(hash).lock();
        if let Some(entry) = entries.find_mut(hash, |entry| entry.holds(*size, planes)) {
            entry.value = new(Some(entry.value));
            return Ok(());
        }
        budget.count(1);
        if entries.len() == entries.capacity() {
            let bytes = entries.allocation_size();
            let is_large = bytes.saturating_mul(8 * SHARDS) >= budget.max_memory();
            if is_large && budget.measured_room() < 2 * bytes + budget.spare_memory() {
                // With less than half of its entries left, the table makes room in place. The new hash picks others each time.
                entries.retain(|entry| (Self::hash(entry.size, &entry.planes) ^ hash).wrapping_mul(hash | 1) >> 61 < 3);
            } else {
                budget.reserve::<u8>(2 * bytes)?;
            }
        }
        let entry = Entry { planes: planes.clone(), size: *size, value: new(None) };
        entries.insert_unique(hash, entry, |entry| Self::hash(entry.size, &entry.planes));
        Ok(())
    }

    fn total(&self, measure: impl Fn(&HashTable<Entry<B, V, N>>) -> usize) -> usize {
        self.0.iter().map(|shard| measure(&shard.lock())).sum()
    }
}

pub struct Memo<V, const N: usize> {
    single: Table<u64, V, N>,
    double: Table<u128, V, N>,
    wide: Table<Wide, V, N>,
}

impl<V: Copy, const N: usize> Memo<V, N> {
    pub fn new() -> Self {
        Memo { single: Table::new(), double: Table::new(), wide: Table::new() }
    }

    #[inline]
    pub fn get(&self, piece: &Piece<N>) -> Option<V> {
        match piece {
            Piece::Single(region) => self.single.get(region),
            Piece::Double(region) => self.double.get(region),
            Piece::Wide(region) => self.wide.get(region),
        }
    }

    /// `new` is given what was known before.
    pub fn update(&self, piece: &Piece<N>, new: impl FnOnce(Option<V>) -> V, budget: &Budget) -> Result<()> {
        match piece {
            Piece::Single(region) => self.single.update(region, new, budget),
            Piece::Double(region) => self.double.update(region, new, budget),
            Piece::Wide(region) => self.wide.update(region, new, budget),
        }
    }

    pub fn len(&self) -> usize {
        self.single.total(HashTable::len) + self.double.total(HashTable::len) + self.wide.total(HashTable::len)
    }

    pub fn bytes(&self) -> usize {
        let wide_words = self.wide.total(|entries| entries.iter().map(|entry| N * entry.size.words()).sum());
        let narrow = self.single.total(HashTable::allocation_size) + self.double.total(HashTable::allocation_size);
        narrow + self.wide.total(HashTable::allocation_size) + wide_words * size_of::<u64>()
    }
}
