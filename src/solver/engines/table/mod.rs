//! The dense table as an engine.

mod cells;
mod filling;
mod sizing;

pub use filling::DenseTable;
