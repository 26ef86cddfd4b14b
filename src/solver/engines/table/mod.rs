//! The dense table as an engine.

mod cells;
mod engine;
mod extents;
mod growth;
mod listing;
mod marking;
mod scan;
mod sizing;
mod waiting;

pub use engine::Table;
