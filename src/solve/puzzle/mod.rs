//! One-player puzzles: a search for all of them, and algebra for those whose moves add constants.

pub mod breadth;
pub mod counting;
pub mod lattice;
pub mod ordering;
mod points;
pub mod separation;
mod simplex;
