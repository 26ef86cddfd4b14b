//! The algorithms that the engines run. They work on shapes, cells and numbered nodes, never on values of the language.

pub mod alpha_beta;
pub mod board;
pub mod heaps;
pub mod memo;
pub mod period;
pub mod puzzle;
pub mod search;
pub mod sums;
pub mod table;
