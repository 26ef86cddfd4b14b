//! Answers questions about games. A question becomes requests, and the plan gives each to an engine.

mod answers;
mod clauses;
mod codec;
mod engines;
mod functions;
mod host;
mod keys;
mod loops;
mod misere;
mod native;
mod plan;
mod positions;
mod puzzles;
mod questions;
mod recursions;
mod report;
mod request;
mod rules;
mod rulesets;
mod searches;
mod shapes;
mod sides;
mod state;
mod store;
mod sweeps;
mod theorems;

pub use answers::prospect;
pub use plan::PLAN;
pub use positions::{Move, is_impartial, moves};
pub use questions::{Summary, Winning, Worth, best_option, summary};
pub use state::Solver;
pub use theorems::{Decision, Grounds, Search, certificate, prove, search_cases};
