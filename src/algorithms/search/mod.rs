//! The searches of a game's graph. Each is written once, for packed keys and for numbered nodes alike.

mod breadth_first;
mod dense_retrograde;
mod depth_first;
mod graph;
mod minimax;
mod moves;
pub mod nodes;
mod partizan_retrograde;
mod refusal;
mod retrograde;
mod reversed;
mod score_bounds;
mod stores;
#[cfg(test)]
mod tests;
mod valuations;

pub use breadth_first::{Puzzle, Searched, shortest_path};
pub use dense_retrograde::DenseRetrograde;
pub use depth_first::{Allowance, Given, Valued, evaluate};
pub use graph::{Attempt, END, Halt, MoveGraph, Verdict, sums};
pub use minimax::{Minimax, ScoreCodes};
pub use moves::{FLAGS, KeyMoves, MAX_DEPTH, Options};
pub use nodes::Node;
pub use partizan_retrograde::partizan_verdicts;
pub use refusal::Refusal;
pub use retrograde::Retrograde;
pub use score_bounds::{Settled, settle};
pub use stores::NodeMemo;
pub use valuations::{CanonicalForm, Mex, MisereCanonicalForm, Remoteness, Valuation, Verdicts};
