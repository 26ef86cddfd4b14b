//! Code for loop nests and folds.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::emit::Emitter;
use super::program::FUEL_WITHOUT_POLLS;
use crate::shape::{FoldKind, Interval, Step, Term};

/// A loop pays for this many turns at a time, so that the turns themselves need not count.
const STRETCH: i64 = 1 << 14;

/// Writes the heart of a nest. It may jump to the block that it is given to go on with the next case.
pub type Heart<'h, 'a> = &'h mut dyn FnMut(&mut Emitter<'a>, Block);

impl<'a> Emitter<'a> {
    pub fn nest(&mut self, steps: &[Step], heart: Heart<'_, 'a>) {
        let next = self.block();
        match steps.split_first() {
            None => heart(self, next),
            Some((Step::If(condition), inner)) => {
                let (holds, yes) = (self.condition(condition), self.block());
                self.branch(holds, yes, next);
                self.code.switch_to_block(yes);
                self.nest(inner, heart);
            }
            Some((Step::Let(var, term), inner)) => {
                let value = self.term(term);
                self.define(*var, value, self.range(term));
                self.nest(inner, heart);
            }
            Some((Step::Range { var, first, last }, inner)) => {
                let (from, to, range) = (self.term(first), self.term(last), self.turns(first, last));
                self.count(from, to, next, &mut |this, turn| {
                    this.define(*var, turn, range);
                    this.nest(inner, heart);
                });
            }
            Some((Step::Among(var, items), inner)) => {
                let (from, to) = (self.constant(0), self.constant(items.len() as i64 - 1));
                self.count(from, to, next, &mut |this, turn| {
                    let list = this.list(items.clone());
                    let item = this.item(list, turn, I64);
                    this.define(*var, item, Interval::of_items(items));
                    this.nest(inner, heart);
                });
            }
        }
        self.enter(next);
    }

    /// What the variable of a loop can be.
    fn turns(&self, first: &Term, last: &Term) -> Interval {
        let low = self.range(first).low;
        Interval::new(low, self.range(last).high.max(low))
    }

    /// A loop of code that never polls. It counts down if `parity` is odd.
    pub fn either_way(
        &mut self,
        var: usize,
        [first, last]: [&Term; 2],
        parity: Value,
        skip: Block,
        body: &mut dyn FnMut(&mut Self),
    ) {
        let (low, high, range) = (self.term(first), self.term(last), self.turns(first, last));
        let is_empty = self.code.ins().icmp(IntCC::SignedGreaterThan, low, high);
        self.jump_if(is_empty, skip);
        let (span, most) = (self.code.ins().isub(high, low), self.constant(FUEL_WITHOUT_POLLS));
        let turns = self.code.ins().umin(span, most);
        let turns = self.plus(turns, 1);
        self.burn(turns);
        let (up, down) = (self.constant(1), self.constant(-1));
        let is_odd = self.code.ins().band(parity, up);
        let (below, above) = (self.plus(low, -1), self.plus(high, 1));
        let [start, end, step] =
            [(high, low), (below, above), (down, up)].map(|(odd, even)| self.code.ins().select(is_odd, odd, even));
        let (counter, pair, single) = (self.code.declare_var(I64), self.block(), self.block());
        self.code.def_var(counter, start);
        // Turns go in pairs, after a single one if their number is odd.
        let is_uneven = self.code.ins().band(turns, up);
        self.branch(is_uneven, single, pair);
        for (block, count) in [(single, 1), (pair, 2)] {
            self.code.switch_to_block(block);
            let mut value = self.code.use_var(counter);
            for _ in 0..count {
                self.define(var, value, range);
                body(self);
                value = self.code.ins().iadd(value, step);
            }
            self.code.def_var(counter, value);
            let goes_on = self.code.ins().icmp(IntCC::NotEqual, value, end);
            self.branch(goes_on, pair, skip);
        }
        let unreached = self.block();
        self.code.switch_to_block(unreached);
    }

    pub fn define(&mut self, var: usize, value: Value, range: Interval) {
        self.code.def_var(self.variables[var], value);
        self.ranges[var] = range;
    }

    /// A loop over `first..=last`. It jumps to `skip` if that is empty.
    pub fn count(&mut self, first: Value, last: Value, skip: Block, body: &mut dyn FnMut(&mut Self, Value)) {
        let is_empty = self.code.ins().icmp(IntCC::SignedGreaterThan, first, last);
        self.jump_if(is_empty, skip);
        let counter = self.code.declare_var(I64);
        self.code.def_var(counter, first);
        let (stretch, turn) = (self.block(), self.block());
        self.enter(stretch);
        let (start, most) =
            (self.code.use_var(counter), self.constant(if self.is_query { STRETCH } else { FUEL_WITHOUT_POLLS }));
        let left = self.code.ins().isub(last, start);
        let turns = self.code.ins().umin(left, most);
        let turns = self.plus(turns, 1);
        // Both sums may wrap at the largest integer, which is why the ends are tested for equality.
        let end = self.code.ins().iadd(start, turns);
        self.burn(turns);
        self.enter(turn);
        let value = self.code.use_var(counter);
        body(self, value);
        let following = self.plus(value, 1);
        self.code.def_var(counter, following);
        let goes_on = self.code.ins().icmp(IntCC::NotEqual, following, end);
        self.jump_if(goes_on, turn);
        if self.is_query {
            let past = self.plus(last, 1);
            let goes_on = self.code.ins().icmp(IntCC::NotEqual, end, past);
            self.jump_if(goes_on, stretch);
        }
    }

    pub fn fold(&mut self, kind: Option<FoldKind>, steps: &[Step], item: &Term) -> Value {
        let (total, done) = (self.code.declare_var(I64), self.block());
        self.set(total, 0);
        self.nest(steps, &mut |this, _| {
            let (value, before) = (this.term(item), this.code.use_var(total));
            let after = match kind {
                Some(FoldKind::Sum) => this.checked(|code| code.ins().sadd_overflow(before, value)),
                Some(FoldKind::Xor) => this.code.ins().bxor(before, value),
                Some(FoldKind::Any) | None => value,
            };
            this.code.def_var(total, after);
            if kind == Some(FoldKind::Any) {
                this.jump_if(value, done);
            }
        });
        self.enter(done);
        self.code.use_var(total)
    }
}
