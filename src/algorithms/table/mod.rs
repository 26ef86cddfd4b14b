//! Dense tables over a box of natural coordinates, filled in lexicographic order.
//!
//! A table does not trust that moves fall or stay in the box. A cell that needs one not yet filled, or whose rules
//! fail, is unknown, as is every cell that needs it; a question about such a cell goes to another engine.

mod answers;
mod block_marking;
mod cells;
mod constraints;
mod grundies;
mod layout;
mod lines;
mod marks;
mod outcomes;
mod p_positions;

use std::sync::Arc;

pub use answers::{Answers, Quantity};
pub use grundies::Grundies;
pub use layout::{Cell, Layout};
pub use outcomes::Outcomes;
pub use p_positions::PPositions;

use crate::base::{Budget, Result, Threads};
use crate::jit::{Codes, Exit, Kernel, Marking, Storage};
use crate::theory::Convention;

/// The most cells that are filled between two polls of the budget.
const RUN: usize = 2048;

/// What the shape of the rules says about filling a table.
#[derive(Clone)]
pub struct Plan {
    /// The coordinates, most significant first.
    pub order: Vec<usize>,
    /// Directions that fall in that order.
    pub rays: Vec<Vec<i64>>,
    pub has_other_moves: bool,
    /// Whether native code marks only the options that the cell before in the row does not have.
    pub is_cumulative: bool,
    /// Under misère play a position without a move has the value 1, and no move may split a position.
    pub convention: Convention,
    /// The clamps, then the `require`s.
    pub constraints: Vec<Constraint>,
}

#[derive(Clone)]
pub struct Constraint {
    /// The coordinate that a clamp bounds.
    pub clamps: Option<usize>,
    /// The coordinates that its expression reads.
    pub reads: Vec<usize>,
}

/// What a table asks of the rules. An error that they raise at the cell gives `None` or `false`.
pub trait CellRules {
    fn budget(&self) -> &Budget;
    fn threads(&self) -> &Threads;
    /// A clamp's bound, or 1 if a `require` holds and 0 if not.
    fn constraint(&mut self, index: usize, cell: &[i64]) -> Result<Option<i64>>;
    /// Does what [`crate::jit::Kernel::run`] does for the moves that are on no ray, or gives up.
    fn natively(&mut self, cell: &[i64], layout: &Layout, marking: Marking) -> Result<(Exit, i64)>;
    /// A kernel with several lanes for those moves, if none splits a position or needs the interpreter.
    fn kernel(&mut self, layout: &Layout, storage: Storage) -> Option<Arc<Kernel>>;
    /// Whether the position has any move, on a ray or not.
    fn has_move(&mut self, cell: &[i64]) -> Result<Option<bool>>;
    /// Visits each option that is on no ray: the coordinates of its positions, one after another.
    fn options(&mut self, cell: &[i64], visit: &mut dyn FnMut(&[i64])) -> Result<bool>;
}

pub trait Table: Send {
    fn layout(&self) -> &Layout;
    /// How many cells are filled.
    fn len(&self) -> usize;
    fn bytes(&self) -> usize;
    fn codes(&self) -> Codes<'_>;
    /// None if the cell is not filled, is no position, or is unknown.
    fn get(&self, cell: &[i64]) -> Option<u32>;
    /// Fills at least the first `count` cells, if it can. After an error the table must be dropped.
    fn fill(&mut self, count: usize, rules: &mut dyn CellRules) -> Result<()>;
    /// The coordinates in which a move has left the box.
    fn escapes(&self) -> &[bool];
    /// The most threads that have marked cells several at a time; 0 if all were marked one by one.
    fn threads(&self) -> usize {
        0
    }
}
