//! Finds and proves statements about all of a game's positions: periods, formulas and automata.

mod automata;
mod cases;
mod certificates;
mod claims;
mod discovery;
mod formulas;
mod learning;
mod negatives;
mod periods;
mod samples;
mod topics;
mod trials;

pub use automata::automaton;
pub use cases::{Search, search_cases};
pub use certificates::certificate;
pub use claims::{Decision, Grounds, prove};
pub use discovery::{by_automaton, is_beyond_tables, remembered, winning_by_automaton};
pub use formulas::guess;
pub use periods::seek_period;
