//! Code that fills a cell's options before the cell, depth first.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value as Word};
use cranelift_frontend::Variable;

use super::cell::{Cell, Descent};
use crate::jit::cranelift::callback::Shared;
use crate::jit::cranelift::packed::compiler::{Compiler, Written};
use crate::jit::interface::Exit;
use crate::shape::Term;
use crate::value::Ruleset;

/// The code of a cell that a descent has met, and that has no answer, or none yet.
const MET: i64 = 1;

impl Compiler<'_, '_> {
    /// Fills the pending keys, or else starts from the root. A cell with unfilled options is visited again after them.
    pub(super) fn descend(&mut self, ruleset: &Ruleset, root: Cell, next: Block) -> Written<()> {
        let [keys, end] = [offset_of!(Shared, pending), offset_of!(Shared, end)].map(|field| self.emit.get(field));
        let (depth, [visit, pop]) = (self.emit.code.declare_var(I64), [(); 2].map(|()| self.emit.block()));
        let [abandon, full] = [(); 2].map(|()| self.emit.cold_block());
        let left_over = self.emit.load(keys, 0);
        self.emit.code.def_var(depth, left_over);
        self.emit.jump_if(left_over, visit);
        let is_met = self.emit.item(root.cells, root.here, root.scanned.width());
        self.emit.jump_if(is_met, next);
        self.make_pending(keys, depth, root.here);
        self.emit.enter(visit);
        let (own_depth, one) = (self.emit.code.use_var(depth), self.emit.constant(1));
        self.emit.code.ins().store(MemFlagsData::trusted(), own_depth, keys, 0);
        self.emit.jump_if_is(own_depth, IntCC::Equal, 0, next);
        self.emit.burn(one);
        let here = self.emit.item(keys, own_depth, I64);
        let is_outside = self.emit.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, here, end);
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
        self.emit.code.switch_to_block(pop);
        let outer = self.emit.plus(own_depth, -1);
        self.emit.code.def_var(depth, outer);
        self.emit.jump(visit);
        self.write_exit(full, Exit::Stopped, 0);
        let unreached = self.emit.block();
        self.emit.code.switch_to_block(unreached);
        Ok(())
    }

    fn make_pending(&mut self, keys: Word, depth: Variable, key: Word) {
        let deeper = self.emit.code.use_var(depth);
        let deeper = self.emit.plus(deeper, 1);
        let offset = self.emit.times(deeper, 8);
        let address = self.emit.code.ins().iadd(keys, offset);
        self.emit.code.ins().store(MemFlagsData::trusted(), key, address, 0);
        self.emit.code.def_var(depth, deeper);
    }

    fn jump_if_answered(&mut self, cell: Cell, target: Block) {
        let own = self.emit.item(cell.cells, cell.here, cell.scanned.width());
        self.emit.jump_if_is(own, IntCC::UnsignedGreaterThan, MET, target);
    }

    /// Jumps if some option of the cell is pending.
    pub(super) fn jump_if_waiting(&mut self, cell: Cell, target: Block) {
        let Some(Descent { depth, own_depth, .. }) = cell.descent else { return };
        let depth = self.emit.code.use_var(depth);
        let waits = self.emit.code.ins().icmp(IntCC::NotEqual, depth, own_depth);
        self.emit.jump_if(waits, target);
    }

    /// The code of an option. One that has not been met becomes pending, and the code goes on at `skip`.
    pub(super) fn read_option(&mut self, cell: Cell, option: Word, [skip, unanswered]: [Block; 2]) -> Word {
        let (end, outside) = cell.descent.map_or((cell.here, unanswered), |descent| (descent.end, self.emit.give_up));
        let is_outside = self.emit.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, option, end);
        self.emit.jump_if(is_outside, outside);
        let its = self.emit.item(cell.cells, option, cell.scanned.width());
        let Some(Descent { keys, depth, abandon, full, .. }) = cell.descent else { return its };
        let (unfilled, filled, is_filled) =
            (self.emit.cold_block(), self.emit.block(), self.emit.is(its, IntCC::UnsignedGreaterThan, MET));
        self.emit.branch(is_filled, filled, unfilled);
        self.emit.code.switch_to_block(unfilled);
        // It has been met if it has no answer, or if play can come back to it.
        self.emit.jump_if(its, abandon);
        let count = self.emit.code.use_var(depth);
        let room = self.emit.get(offset_of!(Shared, room_for_pending));
        let is_full = self.emit.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, count, room);
        self.emit.jump_if(is_full, full);
        self.make_pending(keys, depth, option);
        self.emit.jump(skip);
        self.emit.code.switch_to_block(filled);
        its
    }
}
