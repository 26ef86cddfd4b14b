//! Searches on packed keys of `W` words.
//!
//! They keep a position's key and value side by side, and look all of its options up before following any, so that the
//! loads overlap. They decline what they were not made for, such as a cycle, and the general searches then take over.

mod cutoff;
mod memo;
mod options;
mod shortest;
mod values;

pub use cutoff::{History, wins};
pub use memo::KeyMemo;
pub use options::{KeyMoves, Options};
pub use shortest::shortest_path;
pub use values::{Forming, Mex, Remoteness, evaluate};
