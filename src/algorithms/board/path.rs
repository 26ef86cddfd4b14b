//! The regions that a search has begun and not finished.

use super::region::Piece;
use crate::algorithms::search::{Attempt, Refusal};
use crate::base::Set;

/// A cycle makes the path grow without end, so it is enough to keep the regions below this depth.
const UNWATCHED: usize = 100;

#[derive(Default)]
pub struct Path<const N: usize> {
    depth: usize,
    watched: Set<Piece<N>>,
}

impl<const N: usize> Path<N> {
    /// If the region is on the path already, play can go on for ever.
    pub fn enter(&mut self, piece: &Piece<N>) -> Attempt<()> {
        if self.depth >= UNWATCHED && !self.watched.insert(piece.clone()) {
            return Err(Refusal::CycleOrLongSide.into());
        }
        self.depth += 1;
        Ok(())
    }

    pub fn leave(&mut self, piece: &Piece<N>) {
        self.depth -= 1;
        if self.depth >= UNWATCHED {
            self.watched.remove(piece);
        }
    }
}
