//! The engines, one to a file. `plan.rs` says when each runs.

mod automaton;
mod backwards;
mod bitboards;
mod breadth_first;
mod by_value;
mod counting;
mod depth_first;
mod hackenbush;
mod heap_sequence;
mod packed;
mod sieve;
mod sliding_runs;
mod sum;
mod table;
mod widening;

pub use automaton::ProvedAutomaton;
pub use backwards::Backwards;
pub use bitboards::Bitboards;
pub use breadth_first::BreadthFirst;
pub use by_value::ByValue;
pub use counting::Counting;
pub use depth_first::DepthFirst;
pub use hackenbush::Hackenbush;
pub use heap_sequence::HeapSequence;
pub use packed::Packed;
pub use sieve::OutcomeSieve;
pub use sliding_runs::SlidingRuns;
pub use sum::Sum;
pub use table::DenseTable;
pub use widening::Widening;
