//! Comprehensions, and the built-ins that fold items into one value.

use super::compiler::{Compiler, Scope, Shortage, Source, Turn, UNSUPPORTED, Written, supported};
use super::types::{Datum, INT, Type, Typed, opposite};
use crate::builtin::Builtin;
use crate::ir::{Expr, Operator, Step};
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);

impl<'a> Compiler<'a> {
    pub fn cases(&mut self, scope: &mut Scope, steps: &[Step], item: &Expr, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        self.clauses(scope, steps, &mut |this, scope, next| {
            let item = this.expr(scope, item)?;
            turn(this, item, next)
        })
    }

    pub fn comprehension(&mut self, scope: &mut Scope, steps: &[Step], item: &Expr, is_set: bool) -> Written<Typed> {
        // One unrolled loop without a filter gives a list whose length is known.
        if let [Step::Count { slot, start, end, inclusive }] = steps
            && !is_set
            && let Datum::Typed(Typed { words, .. }) = self.range(scope, start, end, *inclusive)?
            && let Some(turns) = self.unrolled(&words[0], &words[1].clone().plus(1))
        {
            let (outer, mut items) = (self.copies, vec![]);
            self.copies *= turns.clone().count().max(1);
            let done = turns.into_iter().try_for_each(|index| {
                scope.slots[*slot] = Datum::Known(Value::Int(index));
                self.value(scope, item).map(|item| items.push(item))
            });
            self.copies = outer;
            return done.and_then(|()| self.list_of(items));
        }
        self.collect(is_set, &mut |this, take| this.cases(scope, steps, item, take))
    }

    pub fn collect(&mut self, is_set: bool, source: Source<'_, 'a>) -> Written<Typed> {
        if !is_set {
            let mut list = self.builder();
            source(self, &mut |this, item, _| this.typed(&item).and_then(|item| this.push(&mut list, &item)))?;
            return Ok(self.finish(list));
        }
        let (variables, mut kind): (Vec<_>, _) =
            ((0..self.room.set_words).map(|_| self.variable(&ZERO)).collect(), Type::Set(Type::Never.into()));
        source(self, &mut |this, item, _| {
            let (one, before) =
                (this.typed(&item).and_then(|item| this.singleton(&item))?, this.gather(kind.clone(), &variables));
            let after = this.combine_sets(&before, Operator::Add, &one)?;
            after.words.iter().zip(&variables).for_each(|(word, &variable)| this.assign(variable, word));
            kind = after.kind;
            Ok(())
        })?;
        Ok(self.gather(kind, &variables))
    }

    pub fn fold(&mut self, builtin: Builtin, default: Option<Datum>, source: Source<'_, 'a>) -> Written<Datum> {
        Ok(match builtin {
            Builtin::Sum | Builtin::Count | Builtin::NimSum | Builtin::Product => self.total(builtin, source)?,
            Builtin::Min | Builtin::Max => {
                self.extreme(if builtin == Builtin::Min { Op::Min } else { Op::Max }, default, source)?
            }
            Builtin::Any | Builtin::All => {
                let (result, done) = (self.variable(&(builtin == Builtin::Any).into()), self.emit.block());
                source(self, &mut |this, item, _| {
                    let truth = this.truth(&item)?;
                    this.demand(&if builtin == Builtin::Any { opposite(truth) } else { truth }, done);
                    Ok(())
                })?;
                self.assign(result, &(builtin == Builtin::All).into());
                self.emit.enter(done);
                Datum::bool(self.current(result, Interval::BOOLEAN))
            }
            Builtin::First | Builtin::Last => self.pick(builtin == Builtin::First, source)?.into(),
            Builtin::List | Builtin::Set => self.collect(builtin == Builtin::Set, source)?.into(),
            Builtin::Reversed => {
                let list = self.collect(false, source)?;
                self.array(&list).and_then(|array| self.concatenate(&[array], true, &list.kind))?.into()
            }
            Builtin::Mex => self.mex(source)?,
            Builtin::Sorted => self.collect(false, source).and_then(|list| self.sort(list))?.into(),
            Builtin::Tally => self.tally(source)?.into(),
            _ => return Err(UNSUPPORTED),
        })
    }

    /// The distinct items in ascending order, each with how often it occurs.
    pub fn tally(&mut self, source: Source<'_, 'a>) -> Written<Typed> {
        let all = self.collect(false, source).and_then(|all| self.sort(all))?;
        let (all, mut pairs, first) = (self.array(&all)?, self.builder(), self.variable(&ZERO));
        if all.item != Type::Never {
            self.count(&ZERO, &all.length, &mut |this, index, next| {
                let end = this.fix(index.clone().plus(1));
                let following = this.apply(&end, Op::Min, &all.length.clone().plus(-1));
                let [item, following] = [&index, &following].map(|place| this.load(&all.start, place, &all.item));
                let goes_on = end.clone().plus(1).at_most(all.length.clone());
                let goes_on = this.equal(&item, &following)?.apply(Op::AND, goes_on);
                this.demand(&opposite(goes_on), next);
                let start = this.current(first, Interval::new(0, this.room.items as i128));
                this.assign(first, &end);
                let count = this.number(end.apply(Op::SUBTRACT, start));
                this.typed(&count).and_then(|count| this.push_shared(&mut pairs, &Typed::tuple(vec![item, count])))
            })?;
        }
        Ok(self.finish(pairs))
    }

    fn total(&mut self, builtin: Builtin, source: Source<'_, 'a>) -> Written<Datum> {
        let total = self.variable(&Term::Const((builtin == Builtin::Product).into()));
        let op = match builtin {
            Builtin::Product => Op::MULTIPLY,
            Builtin::NimSum => Op::XOR,
            _ => Op::ADD,
        };
        source(self, &mut |this, item, _| {
            let item = if builtin == Builtin::Count { this.truth(&item) } else { this.integer(&item) }?;
            let after = this.current(total, Interval::ALL).apply(op, item);
            this.assign(total, &after);
            Ok(())
        })?;
        let total = self.current(total, Interval::ALL);
        Ok(self.number(total))
    }

    /// The items are marked in a buffer with the number of this run, so that it need not be cleared.
    fn mex(&mut self, source: Source<'_, 'a>) -> Written<Datum> {
        let (room, one) = (Term::Const(self.room.items as i64), Term::Const(1));
        let (marks, runs) = (self.buffer(self.room.items + 1), self.buffer(1));
        let run = self.load(&runs, &ZERO, &INT).words;
        let run = [self.apply(&run[0], Op::ADD, &one)];
        self.store(&runs, &ZERO, &run);
        source(self, &mut |this, item, next| {
            let item = this.integer(&item)?;
            let item = this.within(&item, &ZERO, &Term::Const(i64::MAX), next).apply(Op::Min, room.clone());
            this.store(&marks, &item, &run);
            Ok(())
        })?;
        let (mex, done, short) = (self.variable(&ZERO), self.emit.block(), self.short_of(Shortage::Items));
        self.count(&ZERO, &room, &mut |this, value, _| {
            this.assign(mex, &value);
            let mark = this.load(&marks, &value, &INT).words.remove(0);
            this.demand(&mark.apply(Op::Equal, run[0].clone()), done);
            Ok(())
        })?;
        self.emit.jump(short);
        self.emit.code.switch_to(done);
        let mex = self.current(mex, Interval::new(0, self.room.items as i128));
        Ok(self.number(mex))
    }

    fn extreme(&mut self, op: Op, default: Option<Datum>, source: Source<'_, 'a>) -> Written<Datum> {
        let (best, has_item) =
            (self.variable(&Term::Const(if op == Op::Min { i64::MAX } else { i64::MIN })), self.variable(&ZERO));
        let (mut others, mut has_numbers) = (self.builder(), false);
        source(self, &mut |this, item, _| {
            let item = this.present(&item)?;
            let Type::Int(_) = item.kind else { return this.push(&mut others, &item) };
            let after = item.words[0].clone().apply(op, this.current(best, Interval::ALL));
            this.assign(best, &after);
            this.assign(has_item, &true.into());
            has_numbers = true;
            Ok(())
        })?;
        let others = self.finish(others);
        if others.kind != Type::List(Type::Never.into()) {
            return if has_numbers {
                Err(UNSUPPORTED)
            } else {
                self.extreme_item(op, &others, default).map(Datum::from)
            };
        }
        let (best, has_item) = (self.current(best, Interval::ALL), self.current(has_item, Interval::BOOLEAN));
        let otherwise = default.map(|default| self.integer(&default)).transpose()?;
        Ok(self.number(has_item.choose(best, otherwise.unwrap_or(Term::Fail))))
    }

    /// The first or the last item, or `none`.
    fn pick(&mut self, is_first: bool, source: Source<'_, 'a>) -> Written<Typed> {
        let (mut variables, mut kind, done) = (vec![self.variable(&ZERO)], Type::Never, self.emit.block());
        source(self, &mut |this, item, _| {
            let item = this.typed(&item)?;
            let lasts = |kind: &Type| (is_first || kind.is_flat()) && !matches!(kind, Type::Optional(_));
            kind = supported(kind.join(&item.kind, false).filter(lasts))?;
            variables.resize_with(1 + item.words.len(), || this.emit.code.variable());
            [true.into()]
                .iter()
                .chain(&item.words)
                .zip(&variables)
                .for_each(|(word, &variable)| this.assign(variable, word));
            this.demand(&(!is_first).into(), done);
            Ok(())
        })?;
        self.emit.enter(done);
        Ok(self.gather(Type::Optional(kind.into()), &variables))
    }
}
