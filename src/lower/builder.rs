//! New lists and strings, each in a buffer that belongs to the place where it is built.

use super::collections::Array;
use super::compiler::Compiler;
use super::data::Typed;
use super::stop::{Shortage, UNSUPPORTED, Written, supported};
use crate::jit::interface::Room;
use crate::jit::types::Type;
use crate::mir::Variable;
use crate::shape::{Interval, Op, Term};

const ZERO: Term = Term::Const(0);
/// A list has so many words of room for the collections inside each item, on average.
const INNER_WORDS: usize = 4;

/// A list under construction. Its buffers are made once the type of its items is known.
pub struct Builder {
    start: Option<Term>,
    item: Type,
    count: Variable,
    /// The buffer for the collections inside its items, and how many of its words are used.
    inner: Option<Term>,
    inner_count: Variable,
}

impl Compiler<'_> {
    pub fn builder(&mut self) -> Builder {
        Builder {
            start: None,
            item: Type::Never,
            count: self.variable(&ZERO),
            inner: None,
            inner_count: self.variable(&ZERO),
        }
    }

    pub fn push(&mut self, list: &mut Builder, item: &Typed) -> Written<()> {
        let item = self.copied_into(list, item)?;
        self.push_shared(list, &item)
    }

    /// The next turn of a loop writes its buffers anew, so a list keeps its own copy of what an item holds.
    pub fn copied_into(&mut self, list: &mut Builder, value: &Typed) -> Written<Typed> {
        let (mut copy, set_words) = (value.clone(), self.room.set_words);
        let Array { start, length, item } = match value.kind {
            _ if value.kind.is_flat() => return Ok(copy),
            Type::Tuple(_) => {
                let parts = value.parts(set_words).unwrap_or_default();
                return parts.iter().map(|part| self.copied_into(list, part)).collect::<Written<_>>().map(Typed::tuple);
            }
            Type::Optional(ref inner) => {
                let inside = Typed { kind: (**inner).clone(), words: value.words[1..].to_vec() };
                let kept = self.choose(&value.words[0], &mut |this, is_there| match is_there {
                    true => this.copied_into(list, &inside),
                    false => Ok(inside.clone()),
                })?;
                copy.words[1..].clone_from_slice(&kept.words);
                return Ok(copy);
            }
            Type::Grid { rows, columns } => {
                Array { start: value.words[0].clone(), length: Term::Const(rows * columns), item: Type::Letter }
            }
            _ => self.array(value)?,
        };
        if item == Type::Never {
            return Ok(copy);
        }
        let capacity = INNER_WORDS * self.room.items;
        let (inner, short) =
            (list.inner.get_or_insert_with(|| self.buffer(capacity)).clone(), self.short_of(Shortage::Items));
        let used = self.current(list.inner_count, Interval::new(0, capacity as i128));
        let words = length.clone().apply(Op::MULTIPLY, Term::Const(item.words(set_words) as i64));
        let total = self.apply(&used, Op::ADD, &words);
        self.demand(&total.clone().at_most(Term::Const(capacity as i64)), short);
        self.assign(list.inner_count, &total);
        copy.words[0] = self.fix(used.apply(Op::MULTIPLY, Term::Const(8)).apply(Op::ADD, inner));
        self.count(&ZERO, &length, &mut |this, index, _| {
            let entry = this.load(&start, &index, &item);
            let entry = this.copied_into(list, &entry)?;
            this.store(&copy.words[0], &index, &entry.words);
            Ok(())
        })?;
        Ok(copy)
    }

    /// What the item holds must last as long as the list.
    pub fn push_shared(&mut self, list: &mut Builder, item: &Typed) -> Written<()> {
        list.item = supported(list.item.join(&item.kind, false))?;
        let (capacity, Array { start, length: index, .. }) = (self.room.items as i64, self.so_far(list, item));
        let short = self.short_of(Shortage::Items);
        self.demand(&index.clone().at_most(Term::Const(capacity - 1)), short);
        self.store(&start, &index, &item.words);
        self.assign(list.count, &index.plus(1));
        Ok(())
    }

    /// The items so far, of a list that is to get one like this.
    pub fn so_far(&mut self, list: &mut Builder, like: &Typed) -> Array {
        let start = list.start.get_or_insert_with(|| self.buffer(self.room.items * like.words.len())).clone();
        let length = self.current(list.count, Interval::new(0, self.room.items as i128));
        Array { start, length, item: like.kind.clone() }
    }

    pub fn finish(&mut self, list: Builder) -> Typed {
        let length = self.current(list.count, Interval::new(0, self.room.items as i128));
        Typed { kind: Type::List(list.item.into()), words: vec![list.start.unwrap_or(ZERO), length] }
    }

    pub fn list_of(&mut self, items: Vec<Typed>) -> Written<Typed> {
        let kind = supported(items.iter().try_fold(Type::Never, |kind, item| kind.join(&item.kind, true)))?;
        let words: Vec<Term> = items.iter().flat_map(|item| self.convert(item, &kind)).collect();
        let (start, words) = (self.buffer(words.len()), Vec::from_iter(words.into_iter().map(|word| self.fix(word))));
        self.store(&start, &ZERO, &words);
        Ok(Typed { kind: Type::List(kind.into()), words: vec![start, Term::Const(items.len() as i64)] })
    }

    /// The arrays one after another, each backwards if so wished, as a string if `like` is one.
    pub fn concatenate(&mut self, arrays: &[Array], is_backwards: bool, like: &Type) -> Written<Typed> {
        let Some(item) = arrays.iter().try_fold(Type::Never, |kind, array| kind.join(&array.item, false)) else {
            return if is_backwards { Err(UNSUPPORTED) } else { self.concatenate_unlike(arrays) };
        };
        let (start, mut length) = (self.buffer(self.room.items * item.words(self.room.set_words)), ZERO);
        for array in arrays.iter().filter(|array| array.item != Type::Never) {
            let (total, short) = (self.apply(&length, Op::ADD, &array.length), self.short_of(Shortage::Items));
            self.demand(&total.clone().at_most(Term::Const(self.room.items as i64)), short);
            self.count(&ZERO, &array.length, &mut |this, index, _| {
                let place = if is_backwards {
                    total.clone().plus(-1).apply(Op::SUBTRACT, index.clone())
                } else {
                    length.clone().apply(Op::ADD, index.clone())
                };
                let value = this.load(&array.start, &index, &array.item);
                this.store(&start, &place, &value.words);
                Ok(())
            })?;
            length = total;
        }
        let kind = if matches!(like, Type::List(_)) { Type::List(item.into()) } else { Type::Text };
        Ok(Typed { kind, words: vec![start, length] })
    }

    /// For lists whose items differ in their words, as letters and longer strings do.
    fn concatenate_unlike(&mut self, arrays: &[Array]) -> Written<Typed> {
        let kind = supported(arrays.iter().try_fold(Type::Never, |kind, array| kind.join(&array.item, true)))?;
        let mut list = self.builder();
        for array in arrays {
            self.count(&ZERO, &array.length, &mut |this, index, _| {
                let item = this.load(&array.start, &index, &array.item);
                let words = this.convert(&item, &kind);
                this.push(&mut list, &Typed { kind: kind.clone(), words })
            })?;
        }
        Ok(self.finish(list))
    }

    /// A list or string, so many times over.
    pub fn cycled(&mut self, whole: &Typed, times: &Term) -> Written<Typed> {
        let times = self.within(times, &ZERO, &Term::Const(Room::MOST.items as i64), self.emit.give_up);
        let (array, mut list) = (self.array(whole)?, self.builder());
        supported((array.item != Type::Never).then_some(()))?;
        self.count(&ZERO, &times, &mut |this, _, _| {
            this.count(&ZERO, &array.length, &mut |this, index, _| {
                let item = this.load(&array.start, &index, &array.item);
                this.push_shared(&mut list, &item)
            })
        })?;
        let list = self.finish(list);
        Ok(if matches!(whole.kind, Type::List(_)) { list } else { Typed { kind: Type::Text, ..list } })
    }
}
