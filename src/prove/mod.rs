//! Proofs about every position, by finite automata that read numbers in binary.
//!
//! [`learn`] and [`guess`] only propose. What is called proved rests on [`meaning`], which decides first-order
//! statements (Büchi and Bruyère), and on [`Game`], which states the induction over play as one of them.

mod automaton;
mod game;
mod guess;
mod learn;
mod meaning;
mod obstacle;
mod relation;

pub use automaton::Automaton;
pub use game::{Game, Measure, STEPS_TO_JUDGE, Verdict};
pub use guess::{Formula, guess};
pub use learn::{Learned, learn};
pub use meaning::{meaning, set_of};
pub use obstacle::{Obstacle, Proof, attempted, out_of_reach};
pub use relation::Relation;

/// What is proved of a game's values, and how it was found.
pub struct Theorem {
    /// For the pairs (position, value).
    pub values: Automaton,
    pub source: String,
}
