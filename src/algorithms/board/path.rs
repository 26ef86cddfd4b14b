//! The regions that a search has begun and not finished, and why it may stop.

use super::region::Piece;
use crate::base::{Error, Result, Set};

/// Why a search gave no answer.
pub enum Halt {
    /// The board needs another engine.
    Unsuitable,
    Failed(Error),
}

pub type Solved<T> = std::result::Result<T, Halt>;

impl Halt {
    pub fn settle<T>(solved: Solved<T>) -> Result<Option<T>> {
        match solved {
            Ok(answer) => Ok(Some(answer)),
            Err(Halt::Unsuitable) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

/// A cycle makes the path grow without end, so it is enough to keep the regions below this depth.
const UNWATCHED: usize = 100;

#[derive(Default)]
pub struct Path<const N: usize> {
    depth: usize,
    watched: Set<Piece<N>>,
}

impl<const N: usize> Path<N> {
    /// If the region is on the path already, play can go on for ever.
    pub fn enter(&mut self, piece: &Piece<N>) -> Solved<()> {
        if self.depth >= UNWATCHED && !self.watched.insert(piece.clone()) {
            return Err(Halt::Unsuitable);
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
