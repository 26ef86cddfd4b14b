//! Passes that bring claims about families, partizan games and counts into the reach of the automata.
//!
//! Each is chosen from the shape of the terms, and gives claims that hold just where the written ones do.

mod counts;
mod encoding;
mod mixed;
mod moduli;
mod nim_heaps;
mod problem;
mod rewriter;
mod splitting;

pub use counts::has_sum;
pub use encoding::{Encoding, MAX_PASSES, with_clamps_applied};
pub use moduli::{Modulus, by_moduli};
pub use problem::{Problem, Rewriting, clauses_on, is_variable_division, is_variable_product};
