//! Proofs about every position, by finite automata that read the digits of numbers.
//!
//! [`learn`] and [`guess`] only propose. What is called proved rests on [`meaning`], which decides first-order
//! statements (Büchi and Bruyère), and on [`Game`], which states the induction over play as one of them.

mod automaton;
pub mod certificate;
mod digits;
mod game;
mod guess;
mod last_digit;
mod learn;
mod linear;
mod logic;
mod meaning;
mod numeration;
mod obstacle;
mod relation;
mod rewrite;
mod subject;
mod sum;

pub use automaton::Automaton;
pub use digits::{Digits, End, Quotients, System};
pub use game::{Game, STEPS_TO_JUDGE, Verdict};
pub use guess::{Formula, guess, guess_polynomial, guess_values};
pub use last_digit::{Induction, by_last_digit};
pub use learn::{Learned, Points, learn};
pub use logic::{Logic, either_way, starting_with};
pub use meaning::{meaning, set_of, system_for};
pub use obstacle::{Obstacle, Proof, attempted, out_of_reach, within};
pub use relation::Relation;
pub use rewrite::{Encoding, Modulus, Problem, Rewriting, by_moduli, clauses_on};
pub use subject::{Bound, Measure, Subject, Theorem, Topic};
