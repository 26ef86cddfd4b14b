//! Comprehensions, and the built-ins that fold items into one value.

use super::cheap::is_cheap_test;
use super::clauses::conjuncts;
use super::compiler::{Compiler, Source, Turn};
use super::data::{Datum, Typed};
use super::scope::Scope;
use super::stop::{Shortage, UNSUPPORTED, Written, supported};
use crate::builtin::Builtin;
use crate::ir::{Expr, ExprKind, Operator, Pattern, Step};
use crate::jit::types::{INT, Type};
use crate::mir::Unary;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);
/// No run lasts long enough to count further.
const COUNTS: Interval = Interval { high: 1 << 62, ..Interval::NATURAL };

pub fn stops_early(fold: Builtin) -> bool {
    matches!(fold, Builtin::Any | Builtin::All | Builtin::First)
}

impl<'a> Compiler<'a> {
    pub fn cases(&mut self, scope: &mut Scope, steps: &[Step], item: &Expr, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        self.clauses(scope, steps, &mut |this, scope, next| {
            let item = this.expr(scope, item)?;
            turn(this, item, next)
        })
    }

    pub fn comprehension(&mut self, scope: &mut Scope, steps: &[Step], item: &Expr, is_set: bool) -> Written<Datum> {
        if self.reading.is_some() && !is_set {
            let items = self.plain_items(&mut |this, take| this.cases(scope, steps, item, take))?;
            return self.list(items);
        } else if let ([step], false) = (steps, is_set)
            && let Some(list) = self.attempt(|this| this.unrolled_list(scope, step, item))?
        {
            return Ok(list);
        }
        self.fold(if is_set { Builtin::Set } else { Builtin::List }, None, &mut |this, take| {
            this.cases(scope, steps, item, take)
        })
    }

    /// One unrolled loop without a filter gives a list whose length is known.
    fn unrolled_list(&mut self, scope: &mut Scope, step: &Step, item: &Expr) -> Written<Datum> {
        let items = self.at_each_turn(scope, step, &mut |this, scope| this.expr(scope, item))?;
        self.list(items)
    }

    /// `all` or `any` of cheap tests in one unrolled loop. To stop early would take a branch that is hard to predict.
    pub fn without_branches(&mut self, scope: &mut Scope, step: &Step, test: &Expr, is_all: bool) -> Written<Term> {
        let flipped = |truth: Term| if is_all { truth } else { truth.not() };
        let (mut all, copies) = (Term::from(true), self.local.copies);
        // Each part of an `and` has a chain of its own, which neighbouring moves then have in common.
        for part in if is_all { conjuncts(test) } else { vec![test] } {
            self.local.copies = copies;
            let truths = self.at_each_turn(scope, step, &mut |this, scope| {
                supported(is_cheap_test(scope, part).then_some(())).and_then(|()| this.bool(scope, part))
            })?;
            let own = truths.into_iter().fold(true.into(), |own: Term, truth| self.fix(own.and(flipped(truth))));
            all = self.fix(all.and(own));
        }
        Ok(flipped(all))
    }

    /// What `work` gives at each turn of a loop, if that is unrolled.
    fn at_each_turn<T>(
        &mut self,
        scope: &mut Scope,
        step: &Step,
        work: &mut dyn FnMut(&mut Self, &mut Scope) -> Written<T>,
    ) -> Written<Vec<T>> {
        let (pattern, turns): (_, Vec<Datum>) = match step {
            Step::Count { slot, start, end, inclusive } => {
                let range =
                    self.range_between(scope, start, end, *inclusive).and_then(|range| self.typed(&range))?.words;
                let turns = supported(self.unrolled(&range[0], &range[1].clone().plus(1)))?;
                (&Pattern::Slot(*slot), turns.map(|index| Datum::Known(Value::Int(index))).collect())
            }
            Step::Each(pattern, source) if matches!(source.kind, ExprKind::Local(_)) || scope.knows(source) => {
                let source = self.expr(scope, source)?;
                (pattern, supported(self.few_items(&source)?)?)
            }
            _ => return Err(UNSUPPORTED),
        };
        self.local.copies *= turns.len().max(1);
        turns.into_iter().map(|turn| self.bind(scope, pattern, turn).and_then(|()| work(self, scope))).collect()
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
        let outer = std::mem::replace(&mut self.local.may_stop, stops_early(builtin));
        let result = match self.reading {
            Some(_) => supported(default.is_none().then_some(())).and_then(|()| self.fold_of_terms(builtin, source)),
            None => self.fold_in_blocks(builtin, default, source),
        };
        self.local.may_stop = outer;
        result
    }

    fn fold_in_blocks(&mut self, builtin: Builtin, default: Option<Datum>, source: Source<'_, 'a>) -> Written<Datum> {
        Ok(match builtin {
            Builtin::Sum | Builtin::Count | Builtin::NimSum | Builtin::Product => self.total(builtin, source)?,
            Builtin::Min | Builtin::Max => {
                self.extreme(if builtin == Builtin::Min { Op::Min } else { Op::Max }, default, source)?
            }
            Builtin::Any | Builtin::All => {
                let (result, done) = (self.variable(&(builtin == Builtin::Any).into()), self.emit.block());
                source(self, &mut |this, item, _| {
                    let truth = this.truth(&item)?;
                    this.demand(&if builtin == Builtin::Any { truth.not() } else { truth }, done);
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
                this.demand(&goes_on.not(), next);
                let start = this.current(first, Interval::new(0, this.room.items as i128));
                this.assign(first, &end);
                let count = this.number(end.apply(Op::SUBTRACT, start));
                this.typed(&count).and_then(|count| this.push_shared(&mut pairs, &Typed::tuple(vec![item, count])))
            })?;
        }
        Ok(self.finish(pairs))
    }

    /// Integers and fractions are taken apart, as the type of a later item is not known at an earlier one.
    fn total(&mut self, builtin: Builtin, source: Source<'_, 'a>) -> Written<Datum> {
        let (start, operator) = match builtin {
            Builtin::Product => (Term::Const(1), Operator::Multiply),
            Builtin::NimSum => (ZERO, Operator::Xor),
            _ => (ZERO, Operator::Add),
        };
        let (total, fraction) = (self.variable(&start), [&start, &Term::Const(1)].map(|word| self.variable(word)));
        let (mut has_fractions, mut range, burners) = (false, self.range(&start), self.emit.burners);
        source(self, &mut |this, item, _| {
            if builtin != Builtin::Count
                && let item @ Typed { kind: Type::Fraction, .. } = this.present(&item)?
            {
                let before = this.gather(Type::Fraction, &fraction);
                let after = this.operate(&before, operator, &item).and_then(|after| this.typed(&after))?;
                after.words.iter().zip(fraction).for_each(|(word, variable)| this.assign(variable, word));
                has_fractions = true;
                return Ok(());
            }
            let item = if builtin == Builtin::Count { this.truth(&item) } else { this.integer(&item) }?;
            // Outside a loop each item comes at most once, so the items bound the total.
            if this.emit.burners > burners {
                range = if builtin == Builtin::Count { COUNTS } else { Interval::ALL };
            }
            let after = this.current(total, range).apply(Op::Arithmetic(operator), item);
            let after = this.fix(after);
            this.assign(total, &after);
            range = range.hull(this.range(&after));
            Ok(())
        })?;
        let total = self.gather(Type::Int(range), &[total]);
        if !has_fractions {
            return Ok(total.into());
        }
        let fraction = self.gather(Type::Fraction, &fraction);
        self.operate(&total, operator, &fraction)
    }

    /// The items below 64 are bits of one word. The words for the others are cleared only when one is met.
    fn mex(&mut self, source: Source<'_, 'a>) -> Written<Datum> {
        let (words, bits) = (self.room.items as i64 / 64, Interval::new(0, self.room.items as i128));
        let (small, has_large, marks) = (self.variable(&ZERO), self.variable(&ZERO), self.buffer(words as usize));
        let clear = |this: &mut Self| {
            this.case(|this, next| {
                let is_clear = this.current(has_large, Interval::BOOLEAN);
                this.demand(&is_clear.not(), next);
                this.assign(has_large, &true.into());
                this.count(&Term::Const(1), &Term::Const(words), &mut |this, word, _| {
                    this.store(&marks, &word, &[ZERO]);
                    Ok(())
                })
            })
        };
        source(self, &mut |this, item, next| {
            let item = this.integer(&item)?;
            let item = this.within(&item, &ZERO, &Term::Const(64 * words - 1), next);
            let (place, one, is_large) = (this.emit.term(&item), this.emit.constant(1), this.emit.cold_block());
            let (bit, before) = (this.emit.code.shift_left(one, place), this.emit.code.get(small));
            this.demand(&item.clone().at_most(Term::Const(63)), is_large);
            let after = this.emit.code.or(before, bit);
            this.emit.yield_to(small, after, next);
            this.emit.code.switch_to(is_large);
            clear(this)?;
            let index = this.apply(&item, Op::DIVIDE, &Term::Const(64));
            let before = this.load(&marks, &index, &INT).words;
            let before = this.emit.term(&before[0]);
            let after = this.emit.code.or(before, bit);
            let after = this.name(after, Interval::ALL);
            this.store(&marks, &index, &[after]);
            Ok(())
        })?;
        let (mex, done, short) = (self.variable(&ZERO), self.emit.block(), self.short_of(Shortage::Items));
        let stop_at_gap = |this: &mut Self, index: Term, word: Term| {
            let gaps = this.emit.term(&word.apply(Op::XOR, Term::Const(-1)));
            let first = this.emit.code.unary(Unary::TrailingZeros, gaps);
            let first = this.name(first, Interval::new(0, 64));
            this.assign(mex, &index.apply(Op::MULTIPLY, Term::Const(64)).apply(Op::ADD, first));
            this.emit.jump_if(gaps, done);
        };
        let first = self.current(small, Interval::ALL);
        stop_at_gap(self, ZERO, first);
        clear(self)?;
        self.count(&Term::Const(1), &Term::Const(words), &mut |this, index, _| {
            let word = this.load(&marks, &index, &INT).words.remove(0);
            stop_at_gap(this, index, word);
            Ok(())
        })?;
        self.emit.jump(short);
        self.emit.code.switch_to(done);
        let mex = self.current(mex, bits);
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
        if let Some(default) = default.as_ref().filter(|default| !default.is_int()) {
            let best = Typed { kind: INT, words: vec![best] };
            let mut branch = |this: &mut Self, has_item| if has_item { Ok(best.clone()) } else { this.typed(default) };
            return self.choose(&has_item, &mut branch).map(Datum::from);
        }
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
