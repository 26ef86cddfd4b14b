//! Collections whose items are made one by one, so that the collection itself needs no machine type.

use super::compiler::{Compiler, Turn};
use super::data::{Datum, Typed};
use super::scope::Scope;
use super::stop::{UNSUPPORTED, Written};
use crate::ir::{Collection, Expr, ExprKind, Gather, Operator};
use crate::jit::interface::Room;
use crate::jit::types::{INT, Type};
use crate::shape::{Op, Term};

const ZERO: Term = Term::Const(0);

/// Whether it is a set that lists its members or is a comprehension, or a union of such sets.
pub fn is_written_set(expr: &Expr) -> bool {
    let is_range = |item: &Expr| matches!(item.kind, ExprKind::Range { .. });
    match &expr.kind {
        ExprKind::Collection(Collection::Set, items) => !items.iter().any(is_range),
        ExprKind::Comprehension(Gather::Set, _, item) => !is_range(item),
        ExprKind::Binary(Operator::Add, pair) => pair.iter().all(is_written_set),
        _ => false,
    }
}

impl<'a> Compiler<'a> {
    /// The members of a set that [`is_written_set`], as they are written: in any order, and some twice.
    pub fn each_written(&mut self, scope: &mut Scope, set: &Expr, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        match &set.kind {
            ExprKind::Collection(_, items) => items.iter().try_for_each(|item| {
                self.case(|this, next| this.expr(scope, item).and_then(|item| turn(this, item, next)))
            }),
            ExprKind::Comprehension(_, steps, item) => self.cases(scope, steps, item, turn),
            ExprKind::Binary(_, pair) => pair.iter().try_for_each(|side| self.each_written(scope, side, turn)),
            _ => Err(UNSUPPORTED),
        }
    }

    /// What a loop runs over. Once masks can grow no more, a set that is written there becomes an ascending list.
    pub fn looped(&mut self, scope: &mut Scope, source: &Expr) -> Written<Datum> {
        if self.is_for_family() {
            return self.with_varying_sets(scope, source);
        } else if self.room.set_words < Room::MOST.set_words || !is_written_set(source) || scope.knows(source) {
            return self.expr(scope, source);
        }
        let (pairs, mut members) =
            (self.tally(&mut |this, take| this.each_written(scope, source, take))?, self.builder());
        self.each(&pairs.into(), false, &mut |this, pair, _| {
            let parts = this.typed(&pair)?.parts(this.room.set_words).unwrap_or_default();
            this.push_shared(&mut members, &parts[0])
        })?;
        Ok(self.finish(members).into())
    }

    /// The lists of `subsets(xs, k)`, or with repetition those of `tuples(xs, k)`, by their places in lexicographic order.
    pub fn each_choice(&mut self, xs: &Datum, k: &Term, may_repeat: bool, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let items = self.collect(false, &mut |this, take| this.each(xs, false, take))?;
        let (items, room) = (self.array(&items)?, self.room.items);
        let k = match *k {
            Term::Const(k) if (0..=room as i64).contains(&k) => Term::Const(k),
            _ => self.within(k, &ZERO, &Term::Const(room as i64), self.emit.give_up),
        };
        let (places, chosen) = (self.buffer(room), self.buffer(room * items.item.words(self.room.set_words)));
        let (again, done) = (self.emit.block(), self.emit.block());
        let step = Term::Const((!may_repeat).into());
        let times_step = |count: Term| count.apply(Op::MULTIPLY, step.clone());
        // Sets the places from `first` on to the least that they can be, where that one is `start`.
        let reset = |this: &mut Self, first: &Term, start: &Term| {
            this.count(first, &k, &mut |this, index, _| {
                let place = match may_repeat {
                    true => index.clone().apply(Op::Equal, first.clone()).choose(start.clone(), ZERO),
                    false => index.clone().apply(Op::SUBTRACT, first.clone()).apply(Op::ADD, start.clone()),
                };
                let place = this.fix(place);
                let place = this.within(&place, &ZERO, &items.length.clone().plus(-1), done);
                let item = this.load(&items.start, &place, &items.item);
                this.store(&places, &index, &[place]);
                this.store(&chosen, &index, &item.words);
                Ok(())
            })
        };
        reset(self, &ZERO, &ZERO)?;
        self.emit.enter(again);
        let choice = Typed { kind: Type::List(items.item.clone().into()), words: vec![chosen.clone(), k.clone()] };
        self.case(|this, next| turn(this, choice.into(), next))?;
        self.count(&ZERO, &k, &mut |this, behind, next| {
            let index = this.fix(k.clone().plus(-1).apply(Op::SUBTRACT, behind.clone()));
            let higher = this.load(&places, &index, &INT).words.remove(0).plus(1);
            let higher = this.fix(higher);
            this.demand(
                &higher.clone().apply(Op::ADD, times_step(behind)).at_most(items.length.clone().plus(-1)),
                next,
            );
            reset(this, &index, &higher)?;
            this.demand(&false.into(), again);
            Ok(())
        })?;
        self.emit.enter(done);
        Ok(())
    }
}
