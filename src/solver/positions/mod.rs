//! Positions as numbered nodes, and the moves between them.

mod alternating;
mod errors;
mod expand;
mod graph;
mod keys;
mod listing;
mod moves;
mod nodes;
mod numbered;
mod puzzle;

pub use alternating::Alternating;
pub use errors::search_error;
pub use expand::push_options_of_part;
pub use graph::{GameGraph, Sums, is_impartial_part, whole_node};
pub use keys::KeyGraph;
pub use listing::list_below;
pub use moves::{Distinct, Move, distinct_terms, each_option, is_impartial, moves, options, require_impartial};
pub use nodes::{Part, ending_of, game_of, node_of, part_of, push_parts, ruleset_of};
pub use numbered::{KeyNodes, NumberedKeys};
pub use puzzle::{not_one_position, shortest_solution};
