//! The cell that a scan stands at.

use crate::ir::Player;
use crate::jit::interface::{Scanned, ScoreCells};
use crate::lower::compiler::Compiler;
use crate::mir::{Block, Variable, Width, Word};
use crate::shape::Term;
use crate::shape::packing::Content;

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
        match self {
            Scanned::Outcomes(_) | Scanned::Grundy => Width::Bits8,
            Scanned::Scores(scores) if scores.is_wide => Width::Bits64,
            Scanned::Remoteness | Scanned::Scores(_) => Width::Bits32,
        }
    }
}

impl Compiler<'_> {
    /// The index of a key, or the key at an index. A key has a tuple's last entry as its most significant, but loops
    /// take the first for that, and would cross the table against its rows.
    pub(super) fn transposed(&mut self, word: Word) -> Word {
        let (packing, mut moved, mut mask) = (self.packing, vec![], 0);
        for column in packing.columns.iter().filter(|column| column.content == Content::Tuple) {
            for at in 0..column.longest {
                let [from, to] = [at, column.longest - 1 - at].map(|at| column.place(at).shift);
                let (entry, shift) = (self.bits(word, from, column.item.mask()), self.emit.constant(to.into()));
                moved.push(self.emit.code.shift_left(entry, shift));
                mask |= column.item.mask() << from;
            }
        }
        if moved.is_empty() {
            return word;
        }
        let others = self.bits(word, 0, !mask & ((1 << packing.bits) - 1));
        moved.into_iter().fold(others, |all, entry| self.emit.code.or(all, entry))
    }

    /// The address of a cell's code. Only the scores of a partizan game have one for each starter. Left's then tells whether
    /// the cell has an answer.
    fn address_of_code(&mut self, cell: Cell, index: Word, starter: Player) -> (Word, u32) {
        let codes = if let Scanned::Scores(ScoreCells { is_partizan: true, .. }) = cell.scanned { 2 } else { 1 };
        let bytes = cell.scanned.width().bytes();
        let offset = self.emit.times(index, (codes * bytes).into());
        (self.emit.code.add(cell.cells, offset), starter as u32 % codes * bytes)
    }

    /// The code at an index of the cell's table.
    pub(super) fn code_at(&mut self, cell: Cell, index: Word, starter: Player) -> Word {
        let (address, offset) = self.address_of_code(cell, index, starter);
        self.emit.code.load(cell.scanned.width(), address, offset)
    }

    pub(super) fn write_cell(&mut self, cell: Cell, code: &Term) {
        self.write_cell_for(cell, Player::Left, code);
    }

    pub(super) fn write_cell_for(&mut self, cell: Cell, starter: Player, code: &Term) {
        let (code, (address, offset)) = (self.emit.term(code), self.address_of_code(cell, cell.here, starter));
        self.emit.code.store(cell.scanned.width(), code, address, offset);
    }
}
