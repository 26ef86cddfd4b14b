//! Numbers for the distinct slices that a construction meets, kept in one flat store.

use std::hash::Hash;

use hashbrown::HashTable;

use crate::base::hash_of;

#[derive(Default)]
pub struct Numbering<T> {
    items: Vec<T>,
    ends: Vec<usize>,
    /// Hashes are kept, so that growing the table does not read the slices again.
    table: HashTable<(u64, u32)>,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The total length of the slices.
    pub fn cells(&self) -> usize {
        self.items.len()
    }

    pub fn slice(&self, number: usize) -> &[T] {
        &self.items[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    /// A new slice gets the next number.
    pub fn number(&mut self, slice: &[T]) -> u32 {
        let hash = hash_of(slice);
        let is_same = |&(own, number): &(u64, u32)| own == hash && self.slice(number as usize) == slice;
        if let Some(&(_, number)) = self.table.find(hash, is_same) {
            return number;
        }
        let number = self.count() as u32;
        self.items.extend_from_slice(slice);
        self.ends.push(self.items.len());
        self.table.insert_unique(hash, (hash, number), |entry| entry.0);
        number
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
        self.table.clear();
    }
}
