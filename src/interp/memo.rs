//! The results of the functions that recurse.

use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::base::{Budget, Map, Name, Result, Set, hash_of};
use crate::value::{Linked, Value};

/// A table that grows moves all its entries at once, and heeds no time limit meanwhile. So a large one is in parts.
const PARTS: usize = 64;

pub type Key = SmallVec<[Value; 2]>;

/// By the identity of the function.
#[derive(Default)]
pub struct Memo(Map<u64, Results>);

struct Results {
    name: Name,
    parts: Vec<HashTable<(Key, Value)>>,
    has_grown: bool,
}

/// The size of one function's memo, for `--stats`.
pub struct Remembered {
    pub name: Name,
    pub results: usize,
    pub bytes: usize,
}

/// The table itself uses the lowest and the highest bits of a hash.
fn part(hash: u64) -> usize {
    (hash >> 40) as usize % PARTS
}

/// A list's origin is no part of its value, but a function that plots the list shows it.
fn are_alike(a: &Value, b: &Value) -> bool {
    a.is_identical(b) && !matches!((a, b), (Value::List(a), Value::List(b)) if a.origin != b.origin)
}

impl Memo {
    pub fn get(&self, function: u64, arguments: &Key) -> Option<&Value> {
        let hash = hash_of(arguments);
        let is_it = |(own, _): &(Key, Value)| {
            own.len() == arguments.len() && own.iter().zip(arguments).all(|(a, b)| are_alike(a, b))
        };
        self.0.get(&function)?.parts[part(hash)].find(hash, is_it).map(|(_, result)| result)
    }

    /// The arguments must have no result yet.
    pub fn insert(&mut self, function: &Linked, arguments: Key, result: Value, budget: &Budget) -> Result<()> {
        let hash = hash_of(&arguments);
        let new =
            || Results { name: function.unit.name.clone(), parts: vec![HashTable::new(); PARTS], has_grown: true };
        let results = self.0.entry(function.id).or_insert_with(new);
        let table = &mut results.parts[part(hash)];
        results.has_grown = true;
        if table.len() == table.capacity() {
            budget.reserve::<u8>(2 * table.allocation_size())?;
            budget.spend(table.len())?;
        }
        table.insert_unique(hash, (arguments, result), |(own, _)| hash_of(own));
        Ok(())
    }

    /// The functions that have new results since the last call, by name.
    pub fn take_grown(&mut self) -> Vec<Remembered> {
        let grown = self.0.values_mut().filter_map(|Results { name, parts, has_grown }| {
            let total = |size: fn(&HashTable<_>) -> usize| parts.iter().map(size).sum();
            std::mem::take(has_grown).then(|| Remembered {
                name: name.clone(),
                results: total(HashTable::len),
                bytes: total(HashTable::allocation_size),
            })
        });
        let mut grown: Vec<Remembered> = grown.collect();
        grown.sort_by(|a, b| (&a.name, a.results).cmp(&(&b.name, b.results)));
        grown
    }

    /// Frees the results of the functions with these identities.
    pub fn forget(&mut self, functions: &Set<u64>) {
        self.0.retain(|function, _| !functions.contains(function));
    }
}
