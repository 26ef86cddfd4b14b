//! Plays puzzles, and puts their solutions into words.

mod play;
mod wording;

pub use play::Play;
pub use wording::{NO_COUNTS, separation_in_words, solution, solved, unsolved};
