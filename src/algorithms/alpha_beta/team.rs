//! What the threads of one search share beside the table.
//!
//! All walk from the root. Once an option of a position has failed, a thread puts off those that another is searching
//! (Weill's ABDADA). That only changes the order of the options, so a stale view costs time and no more.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::table::Table;

/// Threads part no further than this below the root.
pub const SHARED_DEPTH: usize = 128;

/// The hashes of the positions on one thread's path.
#[repr(align(64))]
pub struct Trail([AtomicU64; SHARED_DEPTH]);

impl Default for Trail {
    fn default() -> Trail {
        Trail(std::array::from_fn(|_| AtomicU64::default()))
    }
}

pub struct Team<'a> {
    pub table: &'a Table,
    /// One for each thread, or none if there is only one.
    pub trails: &'a [Trail],
    /// Tells all threads to pause.
    pub pause: &'a AtomicBool,
    pub tally: &'a Tally,
}

/// What the threads have done. Each adds to it now and then.
#[derive(Default)]
pub struct Tally {
    pub positions: AtomicU64,
    /// The entries of the table that are taken.
    pub filled: AtomicUsize,
    /// The table is rebuilt once more than so many are.
    pub most_filled: usize,
    /// It does not grow before so many positions.
    pub held_until: u64,
    /// How many keys have been too long for the table since it was last rebuilt, and the length of the latest.
    pub too_long: AtomicU64,
    pub wanted_width: AtomicUsize,
}

impl Tally {
    /// The few longest keys of a search are not worth a wider table.
    pub fn needs_width(&self) -> bool {
        self.too_long.load(Relaxed) > self.positions.load(Relaxed) / 64
    }

    pub fn is_crowded(&self) -> bool {
        self.filled.load(Relaxed) > self.most_filled && self.positions.load(Relaxed) >= self.held_until
    }
}

impl Team<'_> {
    #[inline]
    pub fn publish(&self, thread: usize, depth: usize, hash: u64) {
        if let Some(place) = self.trails.get(thread).and_then(|trail| trail.0.get(depth)) {
            place.store(hash, Relaxed);
        }
    }

    /// Whether another thread is searching the position at this depth, which is less than [`SHARED_DEPTH`].
    #[inline]
    pub fn is_taken(&self, thread: usize, depth: usize, hash: u64) -> bool {
        self.trails.iter().enumerate().any(|(other, trail)| other != thread && trail.0[depth].load(Relaxed) == hash)
    }
}
