//! Plays puzzles, and puts their solutions into words.

mod play;
mod wording;

pub use play::{Play, not_one_position};
pub use wording::{NO_COUNTS, separation_in_words, solution, solved, unsolved};
