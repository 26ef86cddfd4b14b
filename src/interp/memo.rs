//! The results of the functions that recurse.

use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::base::{Budget, Map, Result, Set, hash_of};
use crate::value::Value;

/// A table that grows moves all its entries at once, and heeds no time limit meanwhile. So a large one is in parts.
const PARTS: usize = 64;

pub type Key = SmallVec<[Value; 2]>;

/// By the identity of the function.
#[derive(Default)]
pub struct Memo(Map<u64, Vec<HashTable<(Key, Value)>>>);

/// The table itself uses the lowest and the highest bits of a hash.
fn part(hash: u64) -> usize {
    (hash >> 40) as usize % PARTS
}

impl Memo {
    pub fn get(&self, function: u64, arguments: &Key) -> Option<&Value> {
        let hash = hash_of(arguments);
        self.0.get(&function)?[part(hash)].find(hash, |(own, _)| own == arguments).map(|(_, result)| result)
    }

    /// The arguments must have no result yet.
    pub fn insert(&mut self, function: u64, arguments: Key, result: Value, budget: &Budget) -> Result<()> {
        let hash = hash_of(&arguments);
        let table = &mut self.0.entry(function).or_insert_with(|| vec![HashTable::new(); PARTS])[part(hash)];
        if table.len() == table.capacity() {
            budget.reserve::<u8>(2 * table.allocation_size())?;
            budget.spend(table.len())?;
        }
        table.insert_unique(hash, (arguments, result), |(own, _)| hash_of(own));
        Ok(())
    }

    pub fn forget(&mut self, functions: &Set<u64>) {
        self.0.retain(|function, _| !functions.contains(function));
    }
}
