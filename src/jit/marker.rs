//! Code that reads a table at the target of a move, and marks what it finds.

use std::mem::offset_of;

use super::callback::Shared;
use super::emit::Emitter;
use crate::jit::interface::Exit;
use crate::mir::{Block, Relation, Width, Word};
use crate::shape::{Move, Rules, Step};

/// A table and a row of stamps, as the code sees them.
#[derive(Clone, Copy)]
pub struct Marker<'a> {
    sides: &'a [usize],
    strides: &'a [usize],
    /// None for bits.
    kind: Option<Width>,
    /// The length of a row of stamps, a power of two.
    room: usize,
    cells: Word,
    pub end: Word,
    stamp: Word,
    pub stamps: Word,
    /// Where the row starts among the stamps.
    pub row: u32,
}

impl<'a> Marker<'a> {
    /// `width` is the bytes of a cell, or 0 for a bit.
    pub fn new(emitter: &mut Emitter, sides: &'a [usize], strides: &'a [usize], width: usize, room: usize) -> Self {
        let fields =
            [offset_of!(Shared, cells), offset_of!(Shared, end), offset_of!(Shared, stamps), offset_of!(Shared, stamp)];
        let [cells, end, stamps, stamp] = fields.map(|field| emitter.get(field));
        Marker { sides, strides, kind: Width::of_bytes(width), room, cells, end, stamp, stamps, row: 0 }
    }

    /// Marks the targets of a move, whose steps before these have been taken.
    pub fn nest(&self, emitter: &mut Emitter, rules: &Rules, one: &Move, steps: &[Step]) {
        let guards = steps.iter().rev().take_while(|step| matches!(step, Step::If(_))).count();
        let (loops, guards) = steps.split_at(steps.len() - guards);
        emitter.nest(loops, &mut |emitter, _| {
            if self.needs_no_branch(emitter, rules, one, guards) {
                self.mark_without_branches(emitter, guards, rules, one);
            } else {
                emitter.nest(guards, &mut |emitter, skip| self.mark(emitter, rules, one, skip));
            }
        });
    }

    /// Whether the move has one target, which falls, and that and the guards are cheap and safe to compute.
    pub fn needs_no_branch(&self, emitter: &Emitter, rules: &Rules, one: &Move, guards: &[Step]) -> bool {
        let is_plain =
            rules.clamps().next().is_none() && one.parts.len() == 1 && !one.is_built && rules.always_falls(one);
        let mut terms = guards.iter().flat_map(Step::terms).chain(one.parts.iter().flatten());
        is_plain && self.kind.is_some() && terms.all(|term| emitter.is_simple(term) && !term.is_larger_than(32))
    }

    /// The index of the move's one target. As an unsigned number it is past the end if a coordinate is negative.
    pub fn target(&self, emitter: &mut Emitter, rules: &Rules, one: &Move) -> Word {
        let (target, cell) = (&one.parts[0], emitter.terms(&one.parts[0]));
        let index = self.index(emitter, &cell);
        let signed = target.iter().zip(cell).filter(|(term, _)| target.len() > 1 && !rules.stays_natural(one, term));
        let Some(signs) = signed.map(|(_, coord)| coord).reduce(|a, b| emitter.code.or(a, b)) else {
            return index;
        };
        let is_negative = emitter.is(signs, Relation::Less, 0);
        emitter.code.select(is_negative, self.end, index)
    }

    fn code(&self, emitter: &mut Emitter, index: Word) -> Word {
        let kind = self.kind.expect("bits are probed with branches");
        emitter.item(self.cells, index, kind)
    }

    /// The codes of so many cells from the index on, as words, the first in the lowest bits. They must fill whole words.
    pub fn words(&self, emitter: &mut Emitter, index: Word, count: usize) -> Vec<Word> {
        let offset = emitter.times(index, self.bits() as i64 / 8);
        let address = emitter.code.add(self.cells, offset);
        (0..count * self.bits() / 64).map(|word| emitter.load(address, 8 * word)).collect()
    }

    /// One of the codes in such words.
    pub fn code_among(&self, emitter: &mut Emitter, words: &[Word], place: usize) -> Word {
        let (bit, mask) = (place * self.bits(), emitter.constant((1 << self.bits()) - 1));
        let shift = emitter.constant(bit as i64 % 64);
        let shifted = emitter.code.shift_right_unsigned(words[bit / 64], shift);
        emitter.code.and(shifted, mask)
    }

    /// Of a cell.
    pub fn bits(&self) -> usize {
        self.kind.map_or(1, |kind| kind.bits() as usize)
    }

    fn index(&self, emitter: &mut Emitter, cell: &[Word]) -> Word {
        let parts: Vec<Word> =
            cell.iter().zip(self.strides).map(|(&coord, &stride)| emitter.times(coord, stride as i64)).collect();
        parts.into_iter().reduce(|a, b| emitter.code.add(a, b)).expect("a game has a coordinate")
    }

    pub fn stamp(&self, emitter: &mut Emitter, mut code: Word, is_from_a_cell: bool) {
        if !is_from_a_cell || self.kind.is_none_or(|kind| kind.bits() > self.room.ilog2()) {
            let mask = emitter.constant(self.room as i64 - 1);
            code = emitter.code.and(code, mask);
        }
        let address = emitter.code.add(self.stamps, code);
        emitter.code.store(Width::Bits8, self.stamp, address, self.row);
    }

    /// An irregular guard would be mispredicted half of the time. So a move that is not offered reads the cell at the
    /// end, whose code is harmless to mark.
    fn mark_without_branches(&self, emitter: &mut Emitter, guards: &[Step], rules: &Rules, one: &Move) {
        let mut index = self.target(emitter, rules, one);
        for guard in guards.iter().flat_map(Step::terms) {
            let holds = emitter.condition(guard);
            index = emitter.code.select(holds, index, self.end);
        }
        // This keeps the read in the table whatever the analysis says.
        let index = emitter.code.min_unsigned(index, self.end);
        let code = self.code(emitter, index);
        self.stamp(emitter, code, true);
    }

    fn mark(&self, emitter: &mut Emitter, rules: &Rules, one: &Move, skip: Block) {
        // A cell that breaks a `require` has the code of no position, so the test is needed only outside the table.
        let falls = rules.always_falls(one);
        let parts = emitter.land(rules, one, !falls || one.parts.len() > 1, skip);
        let mut sum = emitter.constant(0);
        for cell in &parts {
            let escape_if = |emitter: &mut Emitter, value: Word, bound: Word, axis: i64| {
                let (escape, next) = (emitter.cold_block(), emitter.block());
                let is_outside = emitter.code.compare(Relation::NotBelow, value, bound);
                emitter.branch(is_outside, escape, next);
                emitter.code.switch_to(escape);
                let axis = emitter.constant(axis);
                emitter.put(offset_of!(Shared, result), axis);
                emitter.end_with(Exit::Escaped);
                emitter.code.switch_to(next);
            };
            for ((&coord, &side), axis) in cell.iter().zip(self.sides).zip(0..).filter(|_| !falls) {
                let side = emitter.constant(side as i64);
                escape_if(emitter, coord, side, axis);
            }
            let index = self.index(emitter, cell);
            escape_if(emitter, index, self.end, -1);
            if self.kind.is_none() {
                let (is_lost, found) = (emitter.bit(self.cells, index), emitter.block());
                emitter.branch(is_lost, found, skip);
                emitter.code.switch_to(found);
                emitter.end_with(Exit::Stopped);
                let unreached = emitter.block();
                return emitter.code.switch_to(unreached);
            }
            let code = self.code(emitter, index);
            if parts.len() == 1 {
                return self.stamp(emitter, code, true);
            }
            let value = emitter.plus(code, -2);
            emitter.give_up_if(value, Relation::Less, 0);
            sum = emitter.code.xor(sum, value);
        }
        let code = emitter.plus(sum, 2);
        self.stamp(emitter, code, false);
    }
}
