//! Finds and proves statements about all of a game's positions: periods, formulas and automata.

mod automata;
mod cases;
mod certificates;
mod claims;
mod descriptions;
mod discovery;
mod families;
mod formulas;
mod function_tables;
mod functions;
mod learning;
mod members;
mod methods;
mod named_cases;
mod negatives;
mod periods;
mod residues;
mod samples;
mod topics;
mod trials;

pub use automata::automaton;
pub use cases::{Search, search_cases};
pub use certificates::certificate;
pub use claims::{Decision, Grounds};
pub use discovery::{by_automaton, is_beyond_tables, remembered, winning_by_automaton};
pub use formulas::guess;
pub use function_tables::Function;
pub use functions::{function_automaton, guess_function, guess_list};
pub use methods::prove;
pub use named_cases::named_cases;
pub use periods::seek_period;
