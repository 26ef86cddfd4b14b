//! Algebra for the one-player puzzles whose moves add constants.

pub mod counting;
pub mod lattice;
pub mod ordering;
mod points;
pub mod separation;
pub mod simplex;
