//! The cell that a scan stands at.

use crate::jit::interface::Scanned;
use crate::jit::packed::compiler::Compiler;
use crate::mir::{Block, Variable, Width, Word};
use crate::shape::Term;

/// The cell that is being filled. One that has not been met holds 0.
#[derive(Clone, Copy)]
pub struct Cell {
    pub scanned: Scanned,
    pub cells: Word,
    pub here: Word,
    pub descent: Option<Descent>,
}

/// The state of a depth-first walk from a cell.
#[derive(Clone, Copy)]
pub struct Descent {
    /// The address of the pending keys.
    pub keys: Word,
    /// Their number, and what that was when the present cell was the last.
    pub depth: Variable,
    pub own_depth: Word,
    /// The number of cells.
    pub end: Word,
    /// Leaves all those cells without an answer.
    pub abandon: Block,
    /// Stops the code, to ask for more room for them.
    pub full: Block,
}

impl Scanned {
    pub(super) fn width(self) -> Width {
        if self == Scanned::Remoteness { Width::Bits32 } else { Width::Bits8 }
    }
}

impl Compiler<'_> {
    pub(super) fn write_cell(&mut self, cell: Cell, code: &Term) {
        let (width, code) = (cell.scanned.width(), self.emit.term(code));
        let offset = self.emit.times(cell.here, width.bytes().into());
        let address = self.emit.code.add(cell.cells, offset);
        self.emit.code.store(width, code, address, 0);
    }
}
