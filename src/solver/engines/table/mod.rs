//! The dense table as an engine.

mod cells;
mod filling;
mod listing;
mod sizing;

pub use filling::DenseTable;
