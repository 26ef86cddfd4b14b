//! Which regions some thread is searching, so that the others turn to something else first.
//!
//! All threads run the same search and share its memo (Weill's ABDADA). A claim only changes the order of the options,
//! so one that is lost or mistaken costs time and no more.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::region::Piece;
use crate::base::hash_of;

const SLOTS: usize = 1 << 12;

pub struct Claims(Vec<AtomicU64>);

/// Ends when it is dropped.
pub struct Claim<'a>(&'a AtomicU64);

impl Claims {
    pub fn new() -> Claims {
        Claims((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    /// None if the region is taken.
    pub fn claim<const N: usize>(&self, piece: &Piece<N>) -> Option<Claim<'_>> {
        let hash = hash_of(piece);
        let slot = &self.0[hash as usize % SLOTS];
        (slot.swap(hash, Relaxed) != hash).then(|| Claim(slot))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
