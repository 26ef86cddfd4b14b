//! The algorithms that the engines run. They work on shapes, cells and numbered nodes, never on values of the language.

pub mod board;
pub mod heaps;
pub mod packed;
pub mod period;
pub mod puzzle;
pub mod search;
pub mod table;
