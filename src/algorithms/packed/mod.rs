//! Searches on packed keys of `W` words.
//!
//! They keep a position's key and value side by side, and look all of its options up before following any, so that the
//! loads overlap. They decline what they were not made for, such as a cycle, and the general searches then take over.

mod cutoff;
mod dense_retrograde;
mod exchange;
mod memo;
mod narrow;
mod options;
mod reversed;
mod shortest;
mod sums;
mod values;
mod wide;

pub use cutoff::{Contest, WinnerMemo};
pub use dense_retrograde::DenseRetrograde;
pub use exchange::Exchange;
pub use memo::KeyMemo;
pub use options::{KeyMoves, Options, SPLITS};
pub use shortest::shortest_path;
pub use sums::{PartMoves, PartNumber, SumGraph, SumKeys};
pub use values::{Allowance, Forming, Mex, Remoteness, evaluate};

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
