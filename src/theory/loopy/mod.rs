//! Loopy games, as in chapter VI of Siegel's *Combinatorial Game Theory*.
//!
//! A game is known by its two sides: what it is when Left wins endless play, and when Right does. Each is a stopper in
//! simplest form wherever one is found.

mod arithmetic;
mod figure;
mod onside;
mod order;
mod sidling;
mod simplest;
mod stops;

pub use arithmetic::Vertex;
