//! Lists and tuples whose items are at hand one by one. They reach memory only where an operation needs that.

use std::cell::OnceCell;
use std::rc::Rc;

use super::compiler::Compiler;
use super::data::{Datum, Listed, Typed};
use super::stop::{Written, supported};
use crate::jit::types::Type;
use crate::shape::{Linear, Term};
use crate::value::Value;

/// A longer list is left in memory, unless it is being read as terms.
const MOST_ITEMS: usize = 16;

impl Compiler<'_> {
    /// No list or tuple can hold a handle.
    fn kind_of(&mut self, item: &Datum) -> Written<Type> {
        let kind = match item {
            Datum::Listed(listed) => listed.kind.clone(),
            Datum::Packed(packed) => packed.kind.clone(),
            _ => self.typed(item)?.kind,
        };
        supported(Some(kind).filter(|kind| *kind != Type::Handle))
    }

    pub fn tuple(&mut self, items: Vec<Datum>) -> Written<Datum> {
        let kind = Type::Tuple(items.iter().map(|item| self.kind_of(item)).collect::<Written<_>>()?);
        let is_word = |item: &Datum| matches!(item, Datum::Typed(_) | Datum::Known(Value::Int(_) | Value::Bool(_)));
        let has_only_words = items.iter().all(is_word);
        let tuple = Listed { items, kind, gap: None, stored: OnceCell::new() };
        if has_only_words { self.stored(&tuple).map(Datum::from) } else { Ok(Datum::Listed(tuple.into())) }
    }

    pub fn list(&mut self, items: Vec<Datum>) -> Written<Datum> {
        let item = items.iter().try_fold(Type::Never, |all, item| supported(all.join(&self.kind_of(item)?, true)))?;
        let gap = self.reading.is_none().then(|| self.emit.code.gap());
        Ok(Datum::Listed(Rc::new(Listed { items, kind: Type::List(item.into()), gap, stored: OnceCell::new() })))
    }

    /// A list is written where it was made, and so only once, even if a loop asks for it.
    pub fn stored(&mut self, listed: &Listed) -> Written<Typed> {
        if let Some(list) = listed.stored.get() {
            return Ok(list.clone());
        }
        let parts = |this: &mut Self| listed.items.iter().map(|item| this.typed(item)).collect::<Written<Vec<_>>>();
        if let Type::Tuple(_) = listed.kind {
            return parts(self).map(Typed::tuple);
        }
        let gap = supported(listed.gap)?;
        let back = self.emit.code.open(gap);
        let list = parts(self).and_then(|items| self.list_of(items));
        self.emit.code.close(gap, back);
        list.map(|list| listed.stored.get_or_init(|| list).clone())
    }

    /// Those of a tuple, or of a list whose length is known.
    pub fn items(&mut self, whole: &Datum) -> Option<Vec<Datum>> {
        let most = if self.reading.is_some() { usize::MAX } else { MOST_ITEMS };
        match whole {
            Datum::Listed(listed) => Some(listed.items.clone()),
            Datum::Known(Value::Tuple(items) | Value::List(items)) if items.len() <= most => {
                Some(items.iter().cloned().map(Datum::Known).collect())
            }
            Datum::Packed(packed) if let (Term::Const(length), true) = (&packed.length, whole.is_list()) => {
                let item = |index| self.item_of(packed, &Term::Const(index)).into();
                (*length as usize <= most).then(|| (0..*length).map(item).collect())
            }
            Datum::Typed(Typed { kind: Type::List(item), words }) => {
                let Term::Const(length) = words[1] else { return None };
                let load = |index| self.load(&words[0], &Term::Const(index), item).into();
                (length as usize <= most && **item != Type::Never).then(|| (0..length).map(load).collect())
            }
            Datum::Typed(tuple) => {
                Some(tuple.parts(self.room.set_words)?.into_iter().map(|part| self.datum(part)).collect())
            }
            _ => None,
        }
    }

    /// The items of two such lists or tuples of one length, place by place.
    pub fn paired(&mut self, a: &Datum, b: &Datum) -> Option<Vec<(Datum, Datum)>> {
        let is_listed = [a, b].iter().any(|side| matches!(side, Datum::Listed(_)));
        (is_listed && a.is_list() == b.is_list()).then_some(())?;
        let (a, b) = (self.items(a)?, self.items(b)?);
        (a.len() == b.len()).then(|| a.into_iter().zip(b).collect())
    }

    /// The sum of such lists, if it is short.
    pub fn joined_lists(&mut self, lists: &[Datum]) -> Written<Option<Datum>> {
        let is_at_hand = |list: &Datum| list.is_list() && !matches!(list, Datum::Typed(_) | Datum::Packed(_));
        let items = lists.iter().map(|list| self.items(Some(list).filter(|list| is_at_hand(list))?));
        let items = items.collect::<Option<Vec<_>>>().map(|lists| lists.concat());
        let items = items.filter(|items| items.len() <= MOST_ITEMS || self.reading.is_some());
        items.map(|items| self.list(items)).transpose()
    }

    /// `whole[indices]`.
    pub fn entry(&mut self, whole: &Datum, indices: &[Typed]) -> Written<Datum> {
        match (whole, indices) {
            (_, [Typed { kind: Type::Range, words }]) if whole.is_list() || matches!(whole, Datum::Packed(_)) => {
                let end = self.fix(words[1].clone().plus(1));
                self.part_of(whole, &words[0], Some(&end))
            }
            (Datum::Listed(listed), [Typed { kind: Type::Int(_), words }]) if let Some(at) = self.place(&words[0]) => {
                listed.items.get(at).cloned().ok_or_else(|| self.fail())
            }
            (Datum::Known(Value::List(_) | Value::Tuple(_)), [Typed { kind: Type::Int(_), words }])
                if self.reading.is_some()
                    && let Some(numbers) = whole.integers() =>
            {
                Ok(self.number(Term::Item(words[0].clone().into(), numbers.into())))
            }
            (Datum::Packed(packed), _) => {
                let place = self.outline(whole).and_then(|outline| self.offset(&outline, indices))?;
                Ok(self.item_of(packed, &place).into())
            }
            _ => self.index(whole, indices).map(Datum::from),
        }
    }

    /// An index that is the same wherever it is used.
    pub fn place(&self, index: &Term) -> Option<usize> {
        Linear::of(index).filter(|_| index.is_integral(&self.emit.ranges))?.as_constant()?.try_into().ok()
    }

    /// `whole[first..<end]`.
    pub fn part_of(&mut self, whole: &Datum, first: &Term, end: Option<&Term>) -> Written<Datum> {
        if let (Datum::Listed(listed), true) = (whole, whole.is_list())
            && let (Some(first), Some(end)) =
                (self.place(first), end.map_or(Some(listed.items.len()), |end| self.place(end)))
            && let Some(items) = listed.items.get(first..end)
        {
            return self.list(items.to_vec());
        } else if let Datum::Packed(packed) = whole
            && !matches!(packed.kind, Type::Grid { .. })
        {
            return Ok(self.slice_of(packed, first, end));
        }
        self.present(whole).and_then(|whole| self.slice(&whole, first, end)).map(Datum::from)
    }
}
