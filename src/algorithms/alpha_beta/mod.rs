//! Who wins, by how much and how soon: one alpha-beta search over bounds on a score, in bounded memory and on any number of threads.
//!
//! Each question is whether the score of the player to move reaches a target, so the window is null. An answer rests on a
//! finite proof, and so holds whatever the skipped positions have. Results return on the stack, and the path is its own
//! set, so the [`table`] only saves time and may forget any entry.

mod copying;
mod history;
mod keys;
mod search;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub use keys::{Aim, Endings, KeyTree, WON_AT_ONCE};
pub use search::Search;
pub use tree::{Helper, LOSS, Listing, MoveOrder, Score, Tree, WIN, WithBudget, cost_of_gain, small_gain};
