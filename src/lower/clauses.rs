//! Clauses as loops, in their written order.

use super::amounts::is_set_comprehension;
use super::cheap::is_cheap_test;
use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::fusion::is_listing;
use super::lookup::{LEAST_INDEXED, MAX_INDEX_KEYS};
use super::scope::Scope;
use super::stop::{UNSUPPORTED, Written, supported};
use crate::builtin::Builtin;
use crate::ir::{Comparison, Expr, ExprKind, Operator, Pattern, Step};
use crate::jit::types::Type;
use crate::mir::Block;
use crate::shape::{Op, Term};
use crate::value::Value;

/// Writes one case. It may jump to the block to go on with the next.
pub type Heart<'h, 'a> = &'h mut dyn FnMut(&mut Compiler<'a>, &mut Scope, Block) -> Written<()>;

impl<'a> Compiler<'a> {
    pub fn clauses(&mut self, scope: &mut Scope, steps: &[Step], heart: Heart<'_, 'a>) -> Written<()> {
        self.case(|this, next| this.inside(scope, steps, next, heart))
    }

    pub fn inside(&mut self, scope: &mut Scope, steps: &[Step], next: Block, heart: Heart<'_, 'a>) -> Written<()> {
        let Some((step, inner)) = steps.split_first() else { return heart(self, scope, next) };
        let (pattern, source) = match step {
            Step::If(condition) if inner.is_empty() && self.predicated(scope, condition, next, heart)? => return Ok(()),
            Step::If(condition) => {
                return if self.filter(scope, condition, next)? {
                    self.inside(scope, inner, next, heart)
                } else {
                    Ok(())
                };
            }
            Step::With(pattern, value) => {
                let value = self.expr(scope, value)?;
                self.bind(scope, pattern, value)?;
                return self.inside(scope, inner, next, heart);
            }
            // The interpreter reads these one by one, as they may be far too many for a list.
            Step::Each(_, Expr { kind: ExprKind::Call(call), span })
                if scope.known(&call.callee) == Some(Value::Builtin(Builtin::PPositions)) =>
            {
                return Err(UNSUPPORTED.at(*span));
            }
            Step::Each(pattern, source @ Expr { kind: ExprKind::Call(call), .. })
                if let Some(Value::Builtin(choice @ (Builtin::Subsets | Builtin::Tuples))) =
                    scope.known(&call.callee)
                    && let ([xs, k], true, false) =
                        (&call.unnamed[..], call.named.is_empty(), scope.knows(source) && !self.emit.runs_once()) =>
            {
                let (xs, k) = (self.expr(scope, xs)?, self.int(scope, k)?);
                return self.each_choice(&xs, &k, choice == Builtin::Tuples, &mut |this, item, next| {
                    this.bind(scope, pattern, item)?;
                    this.inside(scope, inner, next, heart)
                });
            }
            Step::Each(pattern, Expr { kind: ExprKind::Call(call), .. })
                if scope.known(&call.callee) == Some(Value::Builtin(Builtin::Cells))
                    && let ([Expr { kind: ExprKind::Local(board), .. }, letter], true) =
                        (&call.unnamed[..], call.named.is_empty())
                    && let Datum::Packed(board) = scope.slots[*board].clone()
                    && let (Type::Grid { columns, .. }, true) = (&board.kind, scope.knows(letter))
                    && let Typed { kind: Type::Letter, words } = self.value(scope, letter)?
                    && let Term::Const(letter) = words[0] =>
            {
                return self.each_cell(&board, *columns, letter, &mut |this, cell, next| {
                    this.bind(scope, pattern, cell)?;
                    this.inside(scope, inner, next, heart)
                });
            }
            Step::Each(pattern, list) if is_listing(scope, list) && self.may_fuse(self.local.may_stop) => {
                let mut turn = |this: &mut Self, scope: &mut Scope, item, next| {
                    this.bind(scope, pattern, item)?;
                    this.inside(scope, inner, next, heart)
                };
                // Terms that have been taken cannot be taken back, but code can.
                let is_read = self.reading.is_some();
                let mut fused = |this: &mut Self| {
                    this.each_listed(&scope.clone(), list, &mut |this, item, next| turn(this, scope, item, next))
                };
                if is_read {
                    return fused(self);
                } else if self.attempt(fused)?.is_some() {
                    return Ok(());
                }
                (pattern, self.expr(scope, list)?)
            }
            Step::Each(pattern, set) if self.is_for_proof() && is_set_comprehension(scope, set) => {
                return self.each_power(&mut scope.clone(), set, &mut |this, item, next| {
                    this.bind(scope, pattern, item)?;
                    this.inside(scope, inner, next, heart)
                });
            }
            Step::Each(pattern, source) => {
                let source = self.looped(scope, source)?;
                (pattern, self.narrowed(scope, pattern, &source, inner.first())?.unwrap_or(source))
            }
            Step::Count { slot, start, end, inclusive } => {
                let range = self.range_between(scope, start, end, *inclusive)?;
                if let [Step::If(filter), inner @ ..] = inner
                    && let Some(filtered) = self.filtered(scope, *slot, &range, filter)
                {
                    return self.each_passing(scope, &filtered, inner, heart);
                }
                (&Pattern::Slot(*slot), range)
            }
            Step::Amounts { slot, amounts, from, from_natural } => {
                return self.amounts(scope, amounts, from_natural.then_some(from), &mut |this, scope, amount, next| {
                    scope.slots[*slot] = amount;
                    this.inside(scope, inner, next, heart)
                });
            }
        };
        // Unrolling makes the turns of a loop constant indices, and the letters of a string constant keys.
        let gains = matches!(step, Step::Count { .. }) || matches!(source, Datum::Known(Value::Text(_)));
        let may_unroll = if self.local.is_in_expression {
            gains && inner.iter().all(|step| matches!(step, Step::With(..)))
        } else {
            self.local.unrolls_rules
                && (gains || matches!(source, Datum::Known(Value::List(_) | Value::Set(_)) | Datum::Listed(_)))
        };
        self.at(scope.owner.id, step.exprs()[0].span, |this| {
            this.each(&source, may_unroll, &mut |this, item, next| {
                this.bind(scope, pattern, item)?;
                this.inside(scope, inner, next, heart)
            })
        })
    }

    /// Jumps to `skip` unless the condition holds. False if it never does.
    pub fn filter(&mut self, scope: &mut Scope, condition: &Expr, skip: Block) -> Written<bool> {
        if let ExprKind::Binary(Operator::And, pair) = &condition.kind
            && !is_cheap_test(scope, condition)
            && self.reading.is_none()
        {
            return Ok(self.filter(scope, &pair[0], skip)? && self.filter(scope, &pair[1], skip)?);
        }
        let holds = self.bool(scope, condition)?;
        self.demand(&holds, skip);
        Ok(holds != false.into() || self.has_unread_failure())
    }

    pub fn range_between(&mut self, scope: &mut Scope, start: &Expr, end: &Expr, is_inclusive: bool) -> Written<Datum> {
        let (first, end) = (self.int(scope, start)?, self.int(scope, end)?);
        Ok(Datum::of(Type::Range, vec![first, self.fix(end.plus(i64::from(is_inclusive) - 1))]))
    }

    /// `for (a, b) in edges if a == v` reads an index of the constant list, which keeps the order of its items.
    fn narrowed(
        &mut self,
        scope: &mut Scope,
        pattern: &Pattern,
        source: &Datum,
        filter: Option<&Step>,
    ) -> Written<Option<Datum>> {
        let (Pattern::Tuple(names, _), Datum::Known(Value::List(items)), Some(Step::If(first))) =
            (pattern, source, filter)
        else {
            return Ok(None);
        };
        let ExprKind::Compare(left, rest) = &conjuncts(first)[0].kind else { return Ok(None) };
        let ([(Comparison::Equal, right)], true) = (&rest[..], items.len() >= LEAST_INDEXED && self.reading.is_none())
        else {
            return Ok(None);
        };
        let (ExprKind::Local(a), ExprKind::Local(b)) = (&left.kind, &right.kind) else { return Ok(None) };
        let field = |slot: usize| names.iter().position(|name| matches!(name, Pattern::Slot(own) if *own == slot));
        let Some((field, wanted)) = field(*a).zip(Some(*b)).or(field(*b).zip(Some(*a))) else { return Ok(None) };
        let key = |item: &Value| {
            item.items().filter(|parts| parts.len() == names.len())?[field]
                .small()
                .filter(|key| (0..MAX_INDEX_KEYS).contains(key))
        };
        let (Some(keys), Datum::Typed(Typed { kind: Type::Int(_), words }), false) = (
            items.iter().map(key).collect::<Option<Vec<i64>>>(),
            scope.slots[wanted].clone(),
            pattern.slots().contains(&wanted),
        ) else {
            return Ok(None);
        };
        let mut sorted: Vec<(i64, Value)> = keys.into_iter().zip(items.iter().cloned()).collect();
        sorted.sort_by_key(|(key, _)| *key);
        // A key beyond either end reads a run that the filter then refuses.
        let last = sorted[sorted.len() - 1].0;
        let starts: std::sync::Arc<[i64]> =
            (0..=last + 1).map(|key| sorted.partition_point(|(own, _)| *own < key) as i64).collect();
        let wanted = self.fix(words[0].clone().apply(Op::Max, Term::Const(0)).apply(Op::Min, Term::Const(last)));
        let [start, end] = [0, 1].map(|step| self.fix(Term::Item(wanted.clone().plus(step).into(), starts.clone())));
        let list = self.typed(&Datum::Known(sorted.into_iter().map(|(_, item)| item).collect()))?;
        Ok(Some(self.slice(&list, &start, Some(&end))?.into()))
    }

    /// The clauses of a `with`.
    pub fn bind_all(&mut self, scope: &mut Scope, steps: &[Step]) -> Written<()> {
        steps.iter().try_for_each(|step| {
            let Step::With(pattern, value) = step else { return Err(UNSUPPORTED) };
            self.expr(scope, value).and_then(|value| self.bind(scope, pattern, value))
        })
    }

    pub fn bind(&mut self, scope: &mut Scope, pattern: &Pattern, value: Datum) -> Written<()> {
        let names = match pattern {
            Pattern::Slot(slot) => {
                scope.slots[*slot] = self.named(value);
                return Ok(());
            }
            Pattern::Tuple(names, _) => names,
        };
        if let Some(parts) = self.items(&value).filter(|parts| parts.len() == names.len()) {
            return names.iter().zip(parts).try_for_each(|(name, part)| self.bind(scope, name, part));
        }
        let whole = self.present(&value)?;
        let parts = match &whole.kind {
            Type::Handle => {
                let parts = self.held_parts(whole, names.len())?;
                return names.iter().zip(parts).try_for_each(|(name, part)| self.bind(scope, name, part));
            }
            Type::List(item) if **item != Type::Never => {
                self.demand(
                    &whole.words[1].clone().apply(Op::Equal, Term::Const(names.len() as i64)),
                    self.emit.give_up,
                );
                (0..names.len() as i64).map(|index| self.load(&whole.words[0], &Term::Const(index), item)).collect()
            }
            _ => supported(whole.parts(self.room.set_words))?,
        };
        if parts.len() != names.len() {
            return Err(UNSUPPORTED);
        }
        names.iter().zip(parts).try_for_each(|(name, part)| self.bind(scope, name, self.datum(part)))
    }
}

/// The parts of an `and`, in order.
pub fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Binary(Operator::And, pair) => pair.iter().flat_map(conjuncts).collect(),
        _ => vec![condition],
    }
}
