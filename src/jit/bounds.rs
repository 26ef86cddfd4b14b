//! Code for what bounds a move: natural coordinates, clamps, `require` and declared endings.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::emit::Emitter;
use crate::shape::{Interval, Move, Part, Rules, Term};

/// Code for more nests would take longer to compile than it saves.
pub const MAX_NESTS: usize = 2000;
/// Coordinates are assumed to be below this, which removes most overflow checks. Beyond it the code gives up.
pub const SMALL: i128 = 1 << 31;

/// The constraints and endings of a game, all within reach.
pub struct Bounds<'r> {
    pub rules: &'r Rules,
    clamps: Vec<(usize, &'r Term)>,
    requires: Vec<&'r Term>,
    endings: Vec<&'r Term>,
}

impl<'r> Bounds<'r> {
    pub fn of(rules: &'r Rules) -> Option<Bounds<'r>> {
        let all = |parts: &'r [Part<Term>]| parts.iter().map(|part| part.as_ref().ok()).collect::<Option<Vec<_>>>();
        let clamps =
            rules.clamps.iter().map(|(axis, bound)| Some((*axis, bound.as_ref().ok()?))).collect::<Option<_>>()?;
        Some(Bounds { rules, clamps, requires: all(&rules.requires)?, endings: all(&rules.endings)? })
    }

    pub fn give_up_if_play_has_ended(&self, emitter: &mut Emitter) {
        for ending in &self.endings {
            let has_ended = emitter.condition(ending);
            emitter.jump_if(has_ended, emitter.give_up);
        }
    }

    /// Computes a move's target, and jumps to `skip` if the move is not offered. `require` is tested if `is_strict`.
    pub fn target(&self, emitter: &mut Emitter, one: &Move, is_strict: bool, skip: Block) -> Vec<Vec<Value>> {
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

    fn clamp(&self, emitter: &mut Emitter, was_clamped: Variable, is_built: bool, refuse: Block) {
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
            [(axis, bound)] => !bound.reads(axis),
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
