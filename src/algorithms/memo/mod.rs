//! Stores that keep a number for every key that they are given.

mod keys;
mod narrow;
mod wide;

pub use keys::{KeyMemo, hash};

/// Evaluates an expression with a constant for the number of words of a key.
macro_rules! with_words {
    ($words:expr, $name:ident => $work:expr) => {
        match $words {
            1 => {
                const $name: usize = 1;
                $work
            }
            2 => {
                const $name: usize = 2;
                $work
            }
            4 => {
                const $name: usize = 4;
                $work
            }
            _ => {
                const $name: usize = 8;
                $work
            }
        }
    };
}
pub(crate) use with_words;
