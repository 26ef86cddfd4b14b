//! Which entry of the journal gave a name its meaning at each time.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::Map;
use crate::ir::Unit;
use crate::session::journal::Entry;

pub struct History<'a> {
    pub entries: &'a [Arc<Entry>],
    /// For each name, the entries that bind it, in order.
    binders: Map<&'a str, Vec<usize>>,
}

impl<'a> History<'a> {
    pub fn of(entries: &'a [Arc<Entry>]) -> History<'a> {
        let mut binders: Map<&str, Vec<usize>> = Map::default();
        for (index, entry) in entries.iter().enumerate() {
            entry.names().into_iter().for_each(|name| binders.entry(name).or_default().push(index));
        }
        History { entries, binders }
    }

    /// The entry that was in force just before the one at `time`.
    pub fn binder(&self, name: &str, time: usize) -> Option<usize> {
        self.binders.get(name)?.iter().copied().rfind(|&index| index < time)
    }

    pub fn last_binder(&self, name: &str) -> Option<usize> {
        self.binder(name, usize::MAX)
    }

    pub fn in_force(&self) -> BTreeSet<usize> {
        self.binders.values().filter_map(|all| all.last().copied()).collect()
    }

    /// The entries that a `let` at this time reads, directly or through a `game` or `def`.
    pub fn reached(&self, unit: &Unit, time: usize) -> BTreeSet<usize> {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![unit]);
        while let Some(unit) = waiting.pop() {
            for index in unit.globals.iter().filter_map(|global| self.binder(&global.name, time)) {
                if let (true, Entry::Definition(unit)) = (reached.insert(index), &*self.entries[index]) {
                    waiting.push(unit);
                }
            }
        }
        reached
    }
}
