//! The scan as an engine.

mod filling;
mod growth;
mod sizing;
mod waiting;

pub use filling::Scan;
