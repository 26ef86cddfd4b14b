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
mod staying;
mod whole;

pub use alternating::{Alternating, with_mover, without_mover};
pub use errors::{search_error, with_cycle};
pub use expand::{push_moves_of_part, push_options_of_part};
pub use graph::{GameGraph, Sums};
pub use keys::KeyGraph;
pub use listing::{check_listed, list_below};
pub use moves::{
    Distinct, Move, distinct_moves, distinct_terms, each_option, final_points, is_impartial, moves, options,
    require_impartial, without_repeats,
};
pub use nodes::{Part, endings_of, game_of, node_of, part_of, push_parts, ruleset_of};
pub use numbered::{KeyNodes, NumberedKeys};
pub use puzzle::{not_one_position, shortest_solution};
pub use staying::staying_rule;
pub use whole::{each_whole_move, finals_of_part, is_impartial_part, whole_node};
