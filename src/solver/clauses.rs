//! What is kept for a rule whose positions or options have no packed key.
//!
//! Its loops and filters run as native code, and the interpreter makes the option of each case that passes them.

use crate::jit::Room;
use crate::lower::{Given, PackedQuery};

#[derive(Default)]
pub struct RuleClauses {
    /// It is out of its place while it runs.
    pub code: Option<PackedQuery>,
    /// The coordinates that the clauses read, each with room for all its values so far.
    pub given: Vec<Given>,
    pub room: Room,
    pub is_running: bool,
    pub has_run: bool,
    /// How often it has been compiled or has given up, less what its runs have earned.
    pub setbacks: usize,
}
