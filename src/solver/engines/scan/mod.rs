//! The scan as an engine.

mod filling;
mod growth;
mod sizing;

pub use filling::Scan;
