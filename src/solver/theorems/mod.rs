//! Finds and proves statements about all of a game's positions: periods, formulas and automata.

mod automata;
mod claims;
mod discovery;
mod formulas;
mod periods;
mod subject;

pub use automata::automaton;
pub use claims::{Decision, prove};
pub use discovery::{by_automaton, is_beyond_tables, winning_by_automaton};
pub use formulas::guess;
pub use periods::seek_period;
pub use subject::remembered;
