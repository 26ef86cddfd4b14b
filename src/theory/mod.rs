//! Combinatorial game theory, free of the language: outcomes and nimbers.

pub mod nimber;
mod outcome;

pub use outcome::Outcome;
