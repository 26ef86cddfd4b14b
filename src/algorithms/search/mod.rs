//! The searches of a move graph, and the numbering of its positions.

mod breadth_first;
mod depth_first;
mod graph;
pub mod nodes;
mod retrograde;

pub use breadth_first::{Searched, shortest_path};
pub use depth_first::{Memo, Valuation, evaluate};
pub use graph::{Attempt, BAR, END, Halt, MoveGraph, Verdict, sums};
pub use nodes::Node;
pub use retrograde::Retrograde;
