//! The engines. They work on shapes, cells and numbered nodes, never on values of the language.

pub mod arena;
pub mod board;
pub mod heaps;
pub mod nodes;
pub mod period;
pub mod puzzle;
pub mod search;
pub mod table;
