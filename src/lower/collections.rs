//! Lists, strings and grids in memory: indexing and slicing.

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::stop::{UNSUPPORTED, Written, supported};
use crate::jit::types::Type;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);

/// The address, the length and the type of the items of a list or string.
pub struct Array {
    pub start: Term,
    pub length: Term,
    pub item: Type,
}

impl<'a> Compiler<'a> {
    /// A value that must not be `none`.
    pub fn present(&mut self, datum: &Datum) -> Written<Typed> {
        let mut value = self.typed(datum)?;
        if let Type::Optional(inner) = value.kind {
            if *inner == Type::Never {
                return Err(self.fail());
            }
            self.demand(&value.words.remove(0), self.emit.give_up);
            value.kind = *inner;
        }
        Ok(value)
    }

    pub fn array(&mut self, value: &Typed) -> Written<Array> {
        let (words, item) = match &value.kind {
            Type::List(item) => (value.words.clone(), (**item).clone()),
            Type::Text | Type::Letter => (self.convert(value, &Type::Text), Type::Letter),
            _ => return Err(UNSUPPORTED),
        };
        Ok(Array { start: words[0].clone(), length: words[1].clone(), item })
    }

    /// The place of an entry among the items of a list, tuple, string or grid. The code gives up where there is none.
    pub fn offset(&mut self, whole: &Typed, indices: &[Typed]) -> Written<Term> {
        let pair = indices.first().and_then(|first| first.parts(self.room.set_words)).filter(|_| indices.len() == 1);
        let indices = pair.as_deref().filter(|_| matches!(whole.kind, Type::Grid { .. })).unwrap_or(indices);
        supported(indices.iter().all(|index| matches!(index.kind, Type::Int(_))).then_some(()))?;
        let mut below = |index: &Typed, end: Term| match index.words[0] {
            Term::Const(n) if matches!(end, Term::Const(end) if (0..end).contains(&n)) => Term::Const(n),
            _ => self.within(&index.words[0], &ZERO, &end.plus(-1), self.emit.give_up),
        };
        let place = match (&whole.kind, indices) {
            (&Type::Grid { rows, columns }, [row, column]) => {
                let row = below(row, Term::Const(rows)).apply(Op::MULTIPLY, Term::Const(columns));
                row.apply(Op::ADD, below(column, Term::Const(columns)))
            }
            (&Type::Grid { rows: 1, columns }, [column]) => below(column, Term::Const(columns)),
            (Type::List(_) | Type::Text, [index]) => below(index, whole.words[1].clone()),
            (Type::Tuple(parts), [index]) => below(index, Term::Const(parts.len() as i64)),
            _ => return Err(UNSUPPORTED),
        };
        Ok(self.fix(place))
    }

    pub fn index(&mut self, whole: &Datum, indices: &[Typed]) -> Written<Typed> {
        if let Datum::Known(Value::Dict(dict)) = whole {
            return self.look_up(dict, indices);
        }
        let mut whole = self.present(whole)?;
        if let (Type::Dict { .. }, [key]) = (&whole.kind, indices) {
            return self.value_at(&whole, key);
        } else if let Some(parts) = whole.parts(self.room.set_words) {
            match indices {
                [Typed { kind: Type::Int(_), words }] if let Term::Const(at) = words[0] => {
                    return parts.into_iter().nth(at as usize).ok_or_else(|| self.fail());
                }
                [Typed { kind: Type::Int(_), .. }] => whole = self.list_of(parts)?,
                _ => return Err(UNSUPPORTED),
            }
        } else if whole.kind == Type::Letter {
            whole = Typed { words: self.convert(&whole, &Type::Text), kind: Type::Text };
        }
        if let [Typed { kind: Type::Range, words }] = indices {
            let end = self.fix(words[1].clone().plus(1));
            return self.slice(&whole, &words[0], Some(&end));
        }
        let place = self.offset(&whole, indices)?;
        match &whole.kind {
            Type::List(item) if **item == Type::Never => Err(self.fail()),
            Type::List(item) => Ok(self.load(&whole.words[0], &place, item)),
            _ => Ok(self.load(&whole.words[0], &place, &Type::Letter)),
        }
    }

    /// The first index and the length of a slice of so many items. The code gives up unless it lies within them.
    pub fn span(&mut self, length: &Term, first: &Term, end: Option<&Term>) -> (Term, Term) {
        let end = end.map_or(length.clone(), |end| self.within(end, &ZERO, length, self.emit.give_up));
        let first = self.within(first, &ZERO, &end, self.emit.give_up);
        let length = self.difference(&end, &first);
        (first, self.narrowed_to(&length, Interval::NATURAL))
    }

    /// It shares the items. A slice that is backwards is left to the interpreter.
    pub fn slice(&mut self, whole: &Typed, first: &Term, end: Option<&Term>) -> Written<Typed> {
        let Array { start, length, item } = self.array(whole)?;
        let (first, length) = self.span(&length, first, end);
        let bytes = first.apply(Op::MULTIPLY, Term::Const(8 * item.words(self.room.set_words) as i64));
        let words = vec![self.apply(&start, Op::ADD, &bytes), length];
        Ok(Typed { kind: if matches!(whole.kind, Type::List(_)) { whole.kind.clone() } else { Type::Text }, words })
    }
}
