//! Code that fills a cell's options before the cell, depth first.

use std::mem::offset_of;

use super::cell::{Cell, Descent};
use crate::ir::Player;
use crate::jit::callback::Shared;
use crate::jit::interface::Exit;
use crate::lower::compiler::Compiler;
use crate::lower::stop::Written;
use crate::mir::{Block, Relation, Variable, Width, Word};
use crate::shape::Term;
use crate::value::Ruleset;

/// The code of a cell that a descent has met, and that has no answer, or none yet.
const MET: i64 = 1;

impl Compiler<'_> {
    /// Fills the pending keys, or else starts from the root. A cell with unfilled options is visited again after them.
    pub(super) fn descend(&mut self, ruleset: &Ruleset, root: Cell, next: Block) -> Written<()> {
        let [keys, end] = [offset_of!(Shared, pending), offset_of!(Shared, end)].map(|field| self.emit.get(field));
        let (depth, [visit, pop]) = (self.emit.code.variable(), [(); 2].map(|()| self.emit.block()));
        let [abandon, full] = [(); 2].map(|()| self.emit.cold_block());
        let left_over = self.emit.load(keys, 0);
        self.emit.code.set(depth, left_over);
        self.emit.jump_if(left_over, visit);
        let is_met = self.code_at(root, root.here, Player::Left);
        self.emit.jump_if(is_met, next);
        self.make_pending(keys, depth, root.here);
        self.emit.enter(visit);
        let (own_depth, one) = (self.emit.code.get(depth), self.emit.constant(1));
        self.emit.code.store(Width::Bits64, own_depth, keys, 0);
        self.emit.jump_if_is(own_depth, Relation::Equal, 0, next);
        self.emit.burn(one);
        let here = self.emit.item(keys, own_depth, Width::Bits64);
        let is_outside = self.emit.code.compare(Relation::NotBelow, here, end);
        self.emit.jump_if(is_outside, abandon);
        let cell = Cell { here, descent: Some(Descent { keys, depth, own_depth, end, abandon, full }), ..root };
        self.jump_if_answered(cell, pop);
        self.write_cell(cell, &Term::Const(MET));
        self.case(|this, filled| this.fill(ruleset, cell, filled))?;
        self.jump_if_answered(cell, pop);
        self.jump_if_waiting(cell, visit);
        self.emit.enter(abandon);
        self.emit.set(depth, 0);
        self.emit.jump(visit);
        self.emit.code.switch_to(pop);
        let outer = self.emit.plus(own_depth, -1);
        self.emit.code.set(depth, outer);
        self.emit.jump(visit);
        self.write_exit(full, Exit::Stopped, 0);
        let unreached = self.emit.block();
        self.emit.code.switch_to(unreached);
        Ok(())
    }

    fn make_pending(&mut self, keys: Word, depth: Variable, key: Word) {
        let deeper = self.emit.code.get(depth);
        let deeper = self.emit.plus(deeper, 1);
        let offset = self.emit.times(deeper, 8);
        let address = self.emit.code.add(keys, offset);
        self.emit.code.store(Width::Bits64, key, address, 0);
        self.emit.code.set(depth, deeper);
    }

    fn jump_if_answered(&mut self, cell: Cell, target: Block) {
        let own = self.code_at(cell, cell.here, Player::Left);
        self.emit.jump_if_is(own, Relation::Above, MET, target);
    }

    /// Jumps if some option of the cell is pending.
    pub(super) fn jump_if_waiting(&mut self, cell: Cell, target: Block) {
        let Some(Descent { depth, own_depth, .. }) = cell.descent else { return };
        let depth = self.emit.code.get(depth);
        let waits = self.emit.code.compare(Relation::Unequal, depth, own_depth);
        self.emit.jump_if(waits, target);
    }

    /// The code of an option. One that has not been met becomes pending, and the code goes on at `skip`.
    pub(super) fn read_option(&mut self, cell: Cell, option: Word, [skip, unanswered]: [Block; 2]) -> Word {
        let (end, outside) = cell.descent.map_or((cell.here, unanswered), |descent| (descent.end, self.emit.give_up));
        let is_outside = self.emit.code.compare(Relation::NotBelow, option, end);
        self.emit.jump_if(is_outside, outside);
        let its = self.code_at(cell, option, Player::Left);
        let Some(Descent { keys, depth, abandon, full, .. }) = cell.descent else { return its };
        let (unfilled, filled, is_filled) =
            (self.emit.cold_block(), self.emit.block(), self.emit.is(its, Relation::Above, MET));
        self.emit.branch(is_filled, filled, unfilled);
        self.emit.code.switch_to(unfilled);
        // It has been met if it has no answer, or if play can come back to it.
        self.emit.jump_if(its, abandon);
        let count = self.emit.code.get(depth);
        let room = self.emit.get(offset_of!(Shared, room_for_pending));
        let is_full = self.emit.code.compare(Relation::NotBelow, count, room);
        self.emit.jump_if(is_full, full);
        self.make_pending(keys, depth, option);
        self.emit.jump(skip);
        self.emit.code.switch_to(filled);
        its
    }
}
