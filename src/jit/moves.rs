//! Programs that make the moves of one position: for a table, and for a search.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Type, Value};

use super::emit::Emitter;
use super::program::{Codes, EMIT, Exit, Program, Runtime, Shared};
use crate::base::Result;
use crate::shape::{Interval, Move, Rules, Step, Term};

/// Code for more nests would take longer to compile than it saves.
const MAX_NESTS: usize = 2000;
/// Coordinates are assumed to be below this, which removes most overflow checks. Beyond it the code gives up.
const SMALL: i128 = 1 << 31;
/// The same for a table with several coordinates, which keeps sums of two within 32 bits.
const SMALLER: i128 = 1 << 30;

/// The constraints and endings of a game, all within reach.
struct Bounds<'r> {
    rules: &'r Rules,
    clamps: Vec<(usize, &'r Term)>,
    requires: Vec<&'r Term>,
}

impl<'r> Bounds<'r> {
    /// Compiles `each` for every move, after giving up wherever play has ended.
    fn compile(
        rules: &'r Rules,
        moves: &[&Move],
        inputs: Vec<Interval>,
        mut each: impl FnMut(&mut Emitter, &Bounds, &Move),
    ) -> Option<Program> {
        let all = |parts: &'r [crate::shape::Part<Term>]| {
            parts.iter().map(|part| part.as_ref().ok()).collect::<Option<Vec<_>>>()
        };
        let clamps =
            rules.clamps.iter().map(|(axis, bound)| Some((*axis, bound.as_ref().ok()?))).collect::<Option<_>>()?;
        let (bounds, endings) = (Bounds { rules, clamps, requires: all(&rules.requires)? }, all(&rules.endings)?);
        (moves.len() <= MAX_NESTS).then_some(())?;
        Program::compile(inputs, rules.vars.len(), false, |emitter| {
            for ending in endings {
                let has_ended = emitter.condition(ending);
                emitter.jump_if(has_ended, emitter.give_up);
            }
            moves.iter().for_each(|one| each(emitter, &bounds, one));
        })
    }

    /// Computes a move's target, and jumps to `skip` if the move is not offered. `require` is tested if `is_strict`.
    fn target(&self, emitter: &mut Emitter, one: &Move, is_strict: bool, skip: Block) -> Vec<Vec<Value>> {
        let refuse = if one.is_built { emitter.give_up } else { skip };
        let mut parts: Vec<Vec<Value>> = one.parts.iter().map(|part| emitter.terms(part)).collect();
        for (values, terms) in parts.iter().zip(&one.parts) {
            for (axis, (&value, term)) in values.iter().zip(terms).enumerate() {
                if self.rules.vars[axis].low == 0 && emitter.range(term).low < 0 {
                    emitter.jump_if_is(value, IntCC::SignedLessThan, 0, refuse);
                }
            }
        }
        let was_clamped = emitter.code.declare_var(I64);
        emitter.set(was_clamped, 0);
        for (part, terms) in parts.iter_mut().zip(&one.parts) {
            let ranges: Vec<Interval> = terms.iter().map(|term| emitter.range(term)).collect();
            *part = self.at(emitter, part, &ranges, |emitter| {
                self.clamp(emitter, was_clamped, one.is_built, refuse);
                if is_strict || one.is_built {
                    self.require(emitter, refuse);
                }
            });
        }
        if let ([part], false) = (&parts[..], self.clamps.is_empty() || self.rules.always_falls(one)) {
            let mut is_undone = emitter.code.use_var(was_clamped);
            for (axis, &new) in part.iter().enumerate() {
                let (old, zero) = (emitter.term(&Term::Var(axis)), emitter.constant(0));
                let is_same = emitter.code.ins().icmp(IntCC::Equal, old, new);
                is_undone = emitter.code.ins().select(is_same, is_undone, zero);
            }
            emitter.jump_if(is_undone, skip);
        }
        parts
    }

    /// Runs `work` with other values standing for the coordinates, and gives those as it leaves them.
    fn at(
        &self,
        emitter: &mut Emitter,
        cell: &[Value],
        ranges: &[Interval],
        work: impl FnOnce(&mut Emitter),
    ) -> Vec<Value> {
        let own = (emitter.variables[..cell.len()].to_vec(), emitter.ranges[..cell.len()].to_vec());
        for (axis, (&value, range)) in cell.iter().zip(ranges).enumerate() {
            emitter.variables[axis] = emitter.code.declare_var(I64);
            let low = self.rules.vars[axis].low;
            emitter.define(axis, value, Interval::new(low, range.high.max(low)));
        }
        work(emitter);
        let after = (0..cell.len()).map(|axis| emitter.term(&Term::Var(axis))).collect();
        emitter.variables[..cell.len()].copy_from_slice(&own.0);
        emitter.ranges[..cell.len()].copy_from_slice(&own.1);
        after
    }

    fn clamp(&self, emitter: &mut Emitter, was_clamped: cranelift_frontend::Variable, is_built: bool, refuse: Block) {
        let (again, changed) = (emitter.block(), emitter.code.declare_var(I64));
        emitter.enter(again);
        emitter.set(changed, 0);
        for &(axis, bound) in &self.clamps {
            let (bound, value, one) = (emitter.term(bound), emitter.term(&Term::Var(axis)), emitter.constant(1));
            let is_above = emitter.code.ins().icmp(IntCC::SignedGreaterThan, value, bound);
            if is_built {
                emitter.jump_if(is_above, refuse);
            } else if self.rules.vars[axis].low == 0 {
                emitter.jump_if_is(bound, IntCC::SignedLessThan, 0, refuse);
            }
            let lowered = emitter.code.ins().smin(value, bound);
            emitter.code.def_var(emitter.variables[axis], lowered);
            for flag in [changed, was_clamped] {
                let before = emitter.code.use_var(flag);
                let after = emitter.code.ins().select(is_above, one, before);
                emitter.code.def_var(flag, after);
            }
        }
        let is_once_enough = match self.clamps[..] {
            [(axis, bound)] => !bound.any(&mut |term| *term == Term::Var(axis)),
            _ => self.clamps.is_empty(),
        };
        if !is_once_enough {
            let changed = emitter.code.use_var(changed);
            emitter.burn(changed);
            emitter.jump_if(changed, again);
        }
    }

    fn require(&self, emitter: &mut Emitter, refuse: Block) {
        for condition in &self.requires {
            let (holds, next) = (emitter.condition(condition), emitter.block());
            emitter.branch(holds, next, refuse);
            emitter.code.switch_to_block(next);
        }
    }
}

/// Emits each option of a position: the coordinates of its parts, one after another.
pub struct Generator(Program);

impl Generator {
    pub fn compile(rules: &Rules) -> Option<Generator> {
        let inputs = rules.vars[..rules.arity].iter().map(|var| Interval::new(var.low.max(-SMALL), SMALL)).collect();
        let program = Bounds::compile(rules, &rules.all_moves().ok()?, inputs, |emitter, bounds, one| {
            emitter.nest(&one.steps, &mut |emitter, skip| {
                let row = bounds.target(emitter, one, true, skip).concat();
                emitter.request(EMIT, &row);
            });
        });
        program.map(Generator)
    }

    pub fn run(&self, cell: &[i64], runtime: &mut dyn Runtime) -> Result<Exit> {
        Ok(self.0.run(Shared::default(), cell, runtime)?.0)
    }
}

/// A table's state at the cell that is being filled.
pub struct Marking<'a> {
    pub codes: Codes<'a>,
    /// The cell's index. Its own code is still that of no position.
    pub here: usize,
    /// Their number is a power of two, above any xor of values plus two, and above any code of one or two bytes
    /// that a cell has room for.
    pub stamps: &'a mut [u32],
    pub stamp: u32,
}

/// Marks the codes of a cell's options. In a table of bits it stops at the first that is a P-position.
pub struct Kernel {
    program: Program,
    width: usize,
}

/// What a kernel reads once, before its loops.
#[derive(Clone, Copy)]
struct Table<'a> {
    sides: &'a [usize],
    strides: &'a [usize],
    /// None for bits.
    kind: Option<Type>,
    cells: Value,
    here: Value,
    stamps: Value,
    mask: Value,
    stamp: Value,
}

impl Kernel {
    /// `width` is the bytes of a cell, or 0 for a bit.
    pub fn compile(rules: &Rules, moves: &[&Move], sides: &[usize], strides: &[usize], width: usize) -> Option<Kernel> {
        let inputs = sides
            .iter()
            .map(|&side| Interval::new(0, (side as i128 - 1).min(if sides.len() > 1 { SMALLER } else { SMALL })))
            .collect();
        let program = Bounds::compile(rules, moves, inputs, |emitter, bounds, one| {
            let fields = [
                offset_of!(Shared, cells),
                offset_of!(Shared, here),
                offset_of!(Shared, stamps),
                offset_of!(Shared, mask),
                offset_of!(Shared, stamp),
            ];
            let [cells, here, stamps, mask, stamp] = fields.map(|field| emitter.get(field));
            let (kind, stamp) = (Type::int_with_byte_size(width as u16), emitter.code.ins().ireduce(I32, stamp));
            let table = Table { sides, strides, kind, cells, here, stamps, mask, stamp };
            let is_plain = bounds.clamps.is_empty() && one.parts.len() == 1 && !one.is_built && rules.always_falls(one);
            let guards = one.steps.iter().rev().take_while(|step| matches!(step, Step::If(_))).count();
            let (loops, guards) = one.steps.split_at(one.steps.len() - guards);
            let mut heart = |emitter: &mut Emitter, _| {
                let mut terms = guards.iter().flat_map(Step::terms).chain(one.parts.iter().flatten());
                if is_plain && kind.is_some() && terms.all(|term| emitter.is_simple(term) && !term.is_larger_than(32)) {
                    table.mark_without_branches(emitter, guards, rules, one);
                } else {
                    emitter.nest(guards, &mut |emitter, skip| table.mark(emitter, bounds, one, skip));
                }
            };
            match loops.split_last() {
                // Neighbouring cells read much the same memory. If they take turns to read it backwards, each starts
                // with what the cache still holds.
                Some((Step::Range { var, first, last }, outer)) if kind.is_some() => {
                    emitter.nest(outer, &mut |emitter, skip| {
                        emitter
                            .either_way(*var, [first, last], here, skip, &mut |emitter| emitter.nest(&[], &mut heart));
                    })
                }
                _ => emitter.nest(loops, &mut heart),
            }
        });
        program.map(|program| Kernel { program, width })
    }

    /// After [`Exit::Escaped`], the result is the coordinate that left the box, or negative if none did.
    #[inline]
    pub fn run(&self, cell: &[i64], marking: Marking, runtime: &mut dyn Runtime) -> Result<(Exit, i64)> {
        let (width, cells, room) = marking.codes.raw();
        let (stamps, count) = (marking.stamps.as_mut_ptr() as usize, marking.stamps.len());
        // What the code's own checks rest on.
        assert!(
            width == self.width
                && marking.here < room
                && (width == 0 || count.is_power_of_two() && count >> (8 * width.min(2)) > 0)
        );
        let (mask, stamp) = (count.wrapping_sub(1), marking.stamp.into());
        self.program.run(
            Shared { cells: cells as usize, here: marking.here, stamps, mask, stamp, ..Shared::default() },
            cell,
            runtime,
        )
    }
}

impl Table<'_> {
    fn index(&self, emitter: &mut Emitter, cell: &[Value]) -> Value {
        let parts: Vec<Value> =
            cell.iter().zip(self.strides).map(|(&coord, &stride)| emitter.times(coord, stride as i64)).collect();
        parts.into_iter().reduce(|a, b| emitter.code.ins().iadd(a, b)).expect("a game has a coordinate")
    }

    fn stamp(&self, emitter: &mut Emitter, code: Value, is_from_a_cell: bool) {
        let code =
            if is_from_a_cell && self.kind != Some(I32) { code } else { emitter.code.ins().band(code, self.mask) };
        let offset = emitter.times(code, 4);
        let address = emitter.code.ins().iadd(self.stamps, offset);
        emitter.code.ins().store(MemFlagsData::trusted(), self.stamp, address, 0);
    }

    /// An irregular guard would be mispredicted half of the time. So a move that is not offered reads the cell itself,
    /// whose code is harmless to mark.
    fn mark_without_branches(&self, emitter: &mut Emitter, guards: &[Step], rules: &Rules, one: &Move) {
        let target = &one.parts[0];
        let cell = emitter.terms(target);
        let mut index = self.index(emitter, &cell);
        let signed = target
            .iter()
            .zip(cell)
            .filter(|(term, _)| target.len() > 1 && !rules.stays_natural(one, term))
            .map(|(_, coord)| coord)
            .collect::<Vec<_>>();
        if let Some(signs) = signed.into_iter().reduce(|a, b| emitter.code.ins().bor(a, b)) {
            let is_negative = emitter.is(signs, IntCC::SignedLessThan, 0);
            index = emitter.code.ins().select(is_negative, self.here, index);
        }
        for guard in guards.iter().flat_map(Step::terms) {
            let holds = emitter.condition(guard);
            index = emitter.code.ins().select(holds, index, self.here);
        }
        // This keeps the read in the table whatever the analysis says, and catches a lone coordinate below zero.
        let index = emitter.code.ins().umin(index, self.here);
        let code = emitter.item(self.cells, index, self.kind.expect("bits are probed with branches"));
        self.stamp(emitter, code, true);
    }

    fn mark(&self, emitter: &mut Emitter, bounds: &Bounds, one: &Move, skip: Block) {
        // A cell that breaks a `require` has the code of no position, so the test is needed only outside the table.
        let falls = bounds.rules.always_falls(one);
        let parts = bounds.target(emitter, one, !falls || one.parts.len() > 1, skip);
        let mut sum = emitter.constant(0);
        for cell in &parts {
            let escape_if = |emitter: &mut Emitter, value: Value, bound: Value, axis: i64| {
                let (escape, next) = (emitter.cold_block(), emitter.block());
                let is_outside = emitter.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, value, bound);
                emitter.branch(is_outside, escape, next);
                emitter.code.switch_to_block(escape);
                let axis = emitter.constant(axis);
                emitter.put(offset_of!(Shared, result), axis);
                emitter.end_with(Exit::Escaped);
                emitter.code.switch_to_block(next);
            };
            for ((&coord, &side), axis) in cell.iter().zip(self.sides).zip(0..).filter(|_| !falls) {
                let side = emitter.constant(side as i64);
                escape_if(emitter, coord, side, axis);
            }
            let index = self.index(emitter, cell);
            escape_if(emitter, index, self.here, -1);
            let Some(kind) = self.kind else {
                let (is_lost, found) = (emitter.bit(self.cells, index), emitter.block());
                emitter.branch(is_lost, found, skip);
                emitter.code.switch_to_block(found);
                emitter.end_with(Exit::Stopped);
                let unreached = emitter.block();
                return emitter.code.switch_to_block(unreached);
            };
            let code = emitter.item(self.cells, index, kind);
            if parts.len() == 1 {
                return self.stamp(emitter, code, true);
            }
            let value = emitter.plus(code, -2);
            emitter.give_up_if(value, IntCC::SignedLessThan, 0);
            sum = emitter.code.ins().bxor(sum, value);
        }
        let code = emitter.plus(sum, 2);
        self.stamp(emitter, code, false);
    }
}
