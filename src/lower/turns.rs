//! Loops over collections, and which of them are unrolled.

use std::ops::Range;

use super::collections::Array;
use super::compiler::{Compiler, Turn};
use super::data::{Datum, Typed};
use super::stop::{Written, supported};
use crate::jit::types::Type;
use crate::shape::Term;
use crate::value::Value;

const ZERO: Term = Term::Const(0);
/// A loop with a constant number of turns is unrolled while there are no more copies of its body than this.
const MAX_COPIES: usize = 16;
/// Rules that have run long may have more, within the words of code that they have earned.
const MAX_HOT_COPIES: usize = 1024;
/// A loop is also unrolled if it takes at most so many turns, each under a test.
const MAX_GUARDED_COPIES: usize = 4;
/// A step loops only over numbers, so other items are read one by one up to this many.
const MAX_READ_ITEMS: usize = 256;

impl<'a> Compiler<'a> {
    /// The most turns of a loop that is unrolled here.
    pub fn most_copies(&self) -> usize {
        let most = if self.local.most_words.is_some() { MAX_HOT_COPIES } else { MAX_COPIES };
        self.reading.as_ref().map_or(most / self.local.copies, |reading| reading.purpose.unroll)
    }

    /// Writes a rule with all its constant loops unrolled. None if that takes too much code, which is then taken back.
    pub fn unrolled_if_small(&mut self, rule: impl FnOnce(&mut Self) -> Written<()>) -> Written<Option<()>> {
        let before = (self.fuel, self.refused.clone(), self.local.unrolls_rules);
        (self.local.most_words, self.local.unrolls_rules) =
            (Some(self.emit.code.size() + self.room.unrolled_words), true);
        let result = self.attempt(|this| rule(this).and_then(|()| this.check_size()));
        ((self.fuel, self.refused, self.local.unrolls_rules), self.local.most_words) = (before, None);
        result
    }

    fn check_size(&self) -> Written<()> {
        supported(self.local.most_words.is_none_or(|most| self.emit.code.size() <= most).then_some(()))
    }

    /// How many turns a loop is unrolled to, if it is.
    pub fn unrolled(&self, first: &Term, end: &Term) -> Option<Range<i64>> {
        let (&Term::Const(first), &Term::Const(end)) = (first, end) else { return None };
        (end.saturating_sub(first) <= self.most_copies() as i64).then_some(first..end)
    }

    /// A loop over `first..=last`, unrolled if that is allowed and it is short.
    pub fn repeat(&mut self, first: &Term, last: &Term, may_unroll: bool, turn: Turn<'_, 'a, Term>) -> Written<()> {
        let end = Term::Const(i64::try_from(self.range(last).high + 1).unwrap_or(i64::MAX));
        let pays = |turns: &Range<i64>| match self.reading {
            Some(_) => !(last.can_fail(&self.emit.ranges) || (turns.is_empty() && self.has_unread_failure())),
            None => may_unroll && (matches!(last, Term::Const(_)) || turns.clone().count() <= MAX_GUARDED_COPIES),
        };
        let Some(turns) = self.unrolled(first, &end).filter(|turns| turns.end < i64::MAX && pays(turns)) else {
            return self.count_to(first, Some(last), turn);
        };
        let last = self.fix(last.clone());
        self.unroll(turns.collect(), &mut |this, index, next| {
            this.demand(&Term::Const(index).at_most(last.clone()), next);
            turn(this, Term::Const(index), next)
        })
    }

    /// A copy of the turn for each item.
    pub fn unroll<T>(&mut self, items: Vec<T>, turn: Turn<'_, 'a, T>) -> Written<()> {
        let outer = self.local.copies;
        self.local.copies = outer.saturating_mul(items.len().max(1));
        items
            .into_iter()
            .try_for_each(|item| self.check_size().and_then(|()| self.case(|this, next| turn(this, item, next))))?;
        self.local.copies = outer;
        Ok(())
    }

    /// The items of a dict, or of a collection that is short enough to unroll.
    pub fn few_items(&mut self, source: &Datum) -> Written<Option<Vec<Datum>>> {
        let is_read = self.reading.is_some() && source.integers().is_none();
        let most = if is_read { self.most_copies().max(MAX_READ_ITEMS) } else { self.most_copies() };
        Ok(match source {
            Datum::Typed(dict @ Typed { kind: Type::Dict { .. }, .. }) => Some(self.pairs(dict)?),
            Datum::Known(Value::Text(text)) if text.len() <= most => {
                Some(text.iter().map(|letter| Datum::Known(Value::text(letter.encode_utf8(&mut [0; 4])))).collect())
            }
            Datum::Known(value) => {
                let is_few = |count: usize| count <= most && (count > 0 || !self.has_unread_failure());
                let items = value.items().filter(|items| is_few(items.len()));
                items.map(|items| items.iter().cloned().map(Datum::Known).collect())
            }
            Datum::Listed(_) | Datum::Packed(_) | Datum::Typed(Typed { kind: Type::Tuple(_), .. }) => {
                self.items(source).filter(|items| items.len() <= most)
            }
            _ => None,
        })
    }

    /// Loops over the items of any collection, in its order.
    pub fn each(&mut self, source: &Datum, may_unroll: bool, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let may_unroll = may_unroll || self.reading.is_some();
        if may_unroll && let Some(items) = self.few_items(source)? {
            return self.unroll(items, turn);
        }
        let mut with_number = |this: &mut Self, number, next| {
            let number = this.number(number);
            turn(this, number, next)
        };
        let source = match source {
            _ if let Some(numbers) = source.integers() => return self.among(numbers.into(), &mut with_number),
            Datum::Packed(packed) if !matches!(packed.kind, Type::Grid { .. }) => {
                return self.repeat(&ZERO, &packed.length.clone().plus(-1), may_unroll, &mut |this, index, next| {
                    let item = this.item_of(packed, &index);
                    turn(this, item.into(), next)
                });
            }
            Datum::Members(members) => return self.each_of_members(members, &mut with_number),
            Datum::Known(Value::Naturals) => return self.count_to(&ZERO, None, &mut with_number),
            Datum::Known(Value::Positions(stream)) => {
                return self.each_position(&stream.ruleset, &stream.bounds, &[], turn);
            }
            Datum::Stream(family, parameters) => {
                return self.each_position(family, &vec![None; family.arity()], parameters, turn);
            }
            Datum::Known(Value::Set(items) | Value::Tuple(items)) => {
                self.typed(&Datum::Known(Value::List(items.clone())))?
            }
            Datum::Known(Value::Dict(dict)) => self.typed(&Datum::Known(dict.pairs().collect()))?,
            _ => self.present(source)?,
        };
        match &source.kind {
            Type::Range => self.repeat(&source.words[0], &source.words[1], may_unroll, &mut with_number),
            Type::Set(_) => self.each_member(&source, turn),
            Type::Dict { .. } => self.each_pair(&source, turn),
            Type::Handle => self.each_held(source, turn),
            Type::List(item) if **item == Type::Never => Ok(()),
            Type::Tuple(_) => {
                let parts = source.parts(self.room.set_words).unwrap_or_default();
                let list = self.list_of(parts)?;
                self.each(&list.into(), may_unroll, turn)
            }
            _ => {
                let Array { start, length, item } = self.array(&source)?;
                self.repeat(&ZERO, &length.plus(-1), may_unroll, &mut |this, index, next| {
                    let item = this.load(&start, &index, &item);
                    turn(this, item.into(), next)
                })
            }
        }
    }
}
