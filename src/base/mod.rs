//! What every layer shares: places in the source, errors, files, and the bounds on a computation.

mod budget;
mod error;
pub mod files;
pub mod forecast;
mod ledger;
mod progress;
mod source;
pub mod stack;
mod threads;
pub mod words;

pub use budget::{Budget, Limits, Memory, Meter, out_of_time};
pub use error::{Error, Fault, Result};
pub use ledger::Ledger;
pub use progress::{Progress, ProgressHook};
pub use source::{Source, SourceId, Sources, Span};
pub use threads::Threads;

/// A hash map with a fast, fixed hasher. Nothing that is printed may follow its order.
pub type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;
/// The set that goes with [`Map`].
pub type Set<K> = hashbrown::HashSet<K, foldhash::fast::FixedState>;
/// An identifier.
pub type Name = std::sync::Arc<str>;

/// Whether a loop that calls back goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

impl Flow {
    pub fn stop_if(done: bool) -> Flow {
        if done { Flow::Stop } else { Flow::Continue }
    }
}

/// Whether zeroed memory costs nothing until it is written. A browser clears and counts all of it at once.
pub const HAS_LAZY_PAGES: bool = !cfg!(target_family = "wasm");

/// A number as an index, to which one may still be added. If it is negative, or too large for a browser's 32 bits, it
/// becomes an index beyond any memory.
#[inline]
pub fn index(n: i64) -> usize {
    isize::try_from(n).ok().filter(|&n| n >= 0).unwrap_or(isize::MAX) as usize
}

/// The hash that [`Map`] would give.
pub fn hash_of(item: &(impl std::hash::Hash + ?Sized)) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), item)
}
