//! The positions of any game as the parts of a sum, for the search for the winner.

mod known;
mod learning;

pub use learning::{Impartiality, NodeParts, Summands};
