//! Sums as a tree for the search for the winner.
//!
//! A position is a sorted list of parts. A small part is replaced by its canonical form, of which the number is added to
//! the others and the rest is kept in a [`catalogue`]. Opposite parts cancel, and what each part [`guarantee`]s decides
//! many sums without a move.

mod bits;
mod catalogue;
mod guarantee;
#[cfg(test)]
mod tests;
mod tree;
mod values;

pub use bits::{BitReader, BitWriter};
pub use catalogue::Value;
pub use guarantee::{ONE, Stops};
pub use tree::{Appraisal, Estimate, Parts, Signed, SumTree, Visit};
pub use values::Values;
