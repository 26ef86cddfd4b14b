//! Code for loop nests and folds.

use super::callback::FUEL_WITHOUT_POLLS;
use super::emit::Emitter;
use crate::mir::{Binary, Block, Relation, Width, Word};
use crate::shape::{FoldKind, Interval, Step, Term};

/// A loop pays for this many turns at a time, so that the turns themselves need not count.
pub const STRETCH: i64 = 1 << 14;

/// Writes the heart of a nest. It may jump to the block that it is given to go on with the next case.
pub type Heart<'h> = &'h mut dyn FnMut(&mut Emitter, Block);

impl Emitter {
    pub fn nest(&mut self, steps: &[Step], heart: Heart<'_>) {
        let next = self.block();
        match steps.split_first() {
            None => heart(self, next),
            Some((Step::If(condition), inner)) => {
                self.skip_unless(condition, next);
                self.nest(inner, heart);
            }
            Some((Step::Let(var, term), inner)) => {
                let value = self.term(term);
                self.define(*var, value, self.range(term));
                self.nest(inner, heart);
            }
            Some((Step::Range { var, first, last }, inner)) => {
                let (from, to, range) = (self.term(first), self.term(last), self.turns(first, last));
                self.count(from, to, &mut |this, turn| {
                    this.define(*var, turn, range);
                    this.nest(inner, heart);
                });
            }
            Some((Step::Among(var, items), inner)) => {
                let (from, to) = (self.constant(0), self.constant(items.len() as i64 - 1));
                self.count(from, to, &mut |this, turn| {
                    let list = this.list(items.clone());
                    let item = this.item(list, turn, Width::Bits64);
                    this.define(*var, item, Interval::of_items(items));
                    this.nest(inner, heart);
                });
            }
        }
        self.enter(next);
    }

    pub fn skip_unless(&mut self, condition: &Term, skip: Block) {
        let (holds, yes) = (self.condition(condition), self.block());
        self.branch(holds, yes, skip);
        self.code.switch_to(yes);
    }

    /// What the variable of a loop can be.
    pub fn turns(&self, first: &Term, last: &Term) -> Interval {
        let low = self.range(first).low;
        Interval::new(low, self.range(last).high.max(low))
    }

    pub fn define(&mut self, var: usize, value: Word, range: Interval) {
        if self.variables.len() <= var {
            self.variables.resize(var + 1, value);
            self.ranges.resize(var + 1, range);
        }
        self.variables[var] = value;
        self.ranges[var] = range;
    }

    /// A loop over `first..=last`.
    pub fn count(&mut self, first: Word, last: Word, body: &mut dyn FnMut(&mut Self, Word)) {
        let (is_empty, done) = (self.code.compare(Relation::Greater, first, last), self.block());
        self.jump_if(is_empty, done);
        let counter = self.code.variable();
        self.code.set(counter, first);
        let (stretch, turn) = (self.block(), self.block());
        self.enter(stretch);
        let (start, most) =
            (self.code.get(counter), self.constant(if self.polls() { STRETCH } else { FUEL_WITHOUT_POLLS }));
        let left = self.code.subtract(last, start);
        let turns = self.code.min_unsigned(left, most);
        let turns = self.plus(turns, 1);
        // Both sums may wrap at the largest integer, which is why the ends are tested for equality.
        let end = self.code.add(start, turns);
        let cost = self.times(turns, self.weight as i64);
        self.burn(cost);
        self.enter(turn);
        let value = self.code.get(counter);
        body(self, value);
        let following = self.plus(value, 1);
        self.code.set(counter, following);
        let goes_on = self.code.compare(Relation::Unequal, following, end);
        self.jump_if(goes_on, turn);
        if self.polls() {
            let past = self.plus(last, 1);
            let goes_on = self.code.compare(Relation::Unequal, end, past);
            self.jump_if(goes_on, stretch);
        }
        self.enter(done);
    }

    pub fn fold(&mut self, kind: Option<FoldKind>, steps: &[Step], item: &Term) -> Word {
        let (total, done) = (self.code.variable(), self.block());
        self.set(total, 0);
        self.nest(steps, &mut |this, _| {
            let (value, before) = (this.term(item), this.code.get(total));
            let after = match kind {
                Some(FoldKind::Sum) => this.checked(Binary::Add, before, value),
                Some(FoldKind::Xor) => this.code.xor(before, value),
                Some(FoldKind::Any) | None => value,
            };
            this.code.set(total, after);
            if kind == Some(FoldKind::Any) {
                this.jump_if(value, done);
            }
        });
        self.enter(done);
        self.code.get(total)
    }
}
