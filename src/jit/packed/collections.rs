//! Lists, strings and grids: constants, loops, indexing and comparing.

use super::compiler::{Compiler, Source, Turn, UNSUPPORTED, Written, supported};
use super::data::{Datum, Typed, opposite};
use crate::jit::types::Type;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);
/// A loop with a constant number of turns is unrolled while there are no more copies of its body than this.
const MAX_COPIES: usize = 16;
/// So is one that takes at most so many turns, each under a test.
const MAX_GUARDED_COPIES: usize = 4;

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

    /// How many turns a loop is unrolled to, if it is.
    pub fn unrolled(&self, first: &Term, end: &Term) -> Option<std::ops::Range<i64>> {
        let (&Term::Const(first), &Term::Const(end)) = (first, end) else { return None };
        (end.saturating_sub(first) <= (MAX_COPIES / self.local.copies) as i64).then_some(first..end)
    }

    /// A loop over `first..end`, unrolled if that is allowed and it is short.
    pub fn repeat(&mut self, first: &Term, end: &Term, may_unroll: bool, turn: Turn<'_, 'a, Term>) -> Written<()> {
        let most = Term::Const(i64::try_from(self.emit.range(end).high).unwrap_or(i64::MAX));
        let is_short = |turns: &std::ops::Range<i64>| *end == most || turns.clone().count() <= MAX_GUARDED_COPIES;
        let Some(turns) = self.unrolled(first, &most).filter(|turns| may_unroll && is_short(turns)) else {
            return self.count(first, end, turn);
        };
        let end = self.fix(end.clone());
        self.unroll(turns.collect(), &mut |this, index, next| {
            this.demand(&Term::Const(index + 1).at_most(end.clone()), next);
            turn(this, Term::Const(index), next)
        })
    }

    /// A copy of the turn for each item.
    pub fn unroll<T>(&mut self, items: Vec<T>, turn: Turn<'_, 'a, T>) -> Written<()> {
        let outer = self.local.copies;
        self.local.copies *= items.len().max(1);
        items.into_iter().try_for_each(|item| self.case(|this, next| turn(this, item, next)))?;
        self.local.copies = outer;
        Ok(())
    }

    /// The items of a dict, or of a constant that is short enough to unroll.
    pub fn few_items(&mut self, source: &Datum) -> Written<Option<Vec<Datum>>> {
        let items: Vec<Value> = match source {
            Datum::Typed(dict @ Typed { kind: Type::Dict { .. }, .. }) => return self.pairs(dict).map(Some),
            Datum::Known(Value::Text(text)) if text.len() <= MAX_COPIES => {
                text.iter().map(|letter| Value::text(letter.encode_utf8(&mut [0; 4]))).collect()
            }
            Datum::Known(value) if let Some(items) = value.items().filter(|its| its.len() <= MAX_COPIES) => {
                items.to_vec()
            }
            _ => return Ok(None),
        };
        Ok(self
            .unrolled(&ZERO, &Term::Const(items.len() as i64))
            .map(|_| items.into_iter().map(Datum::Known).collect()))
    }

    /// Loops over the items of any collection, in its order.
    pub fn each(&mut self, source: &Datum, may_unroll: bool, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let source = match source {
            _ if may_unroll && let Some(items) = self.few_items(source)? => return self.unroll(items, turn),
            Datum::Known(Value::Positions(stream)) => return self.each_position(stream, turn),
            Datum::Known(Value::Naturals) => Typed { kind: Type::Range, words: vec![ZERO, Term::Const(i64::MAX - 1)] },
            Datum::Known(Value::Set(items) | Value::Tuple(items)) => {
                self.typed(&Datum::Known(Value::List(items.clone())))?
            }
            Datum::Known(Value::Dict(dict)) => self.typed(&Datum::Known(dict.pairs().collect()))?,
            _ => self.present(source)?,
        };
        match &source.kind {
            Type::Range => {
                let end = self.fix(source.words[1].clone().plus(1));
                self.repeat(&source.words[0], &end, may_unroll, &mut |this, index, next| {
                    let item = this.number(index);
                    turn(this, item, next)
                })
            }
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
                self.repeat(&ZERO, &length, may_unroll, &mut |this, index, next| {
                    let item = this.load(&start, &index, &item);
                    turn(this, item.into(), next)
                })
            }
        }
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

    /// It shares the items. A slice that is backwards is left to the interpreter.
    pub fn slice(&mut self, whole: &Typed, first: &Term, end: Option<&Term>) -> Written<Typed> {
        let Array { start, length, item } = self.array(whole)?;
        let end = end.map_or(length.clone(), |end| self.within(end, &ZERO, &length, self.emit.give_up));
        let first = self.within(first, &ZERO, &end, self.emit.give_up);
        let bytes = first.clone().apply(Op::MULTIPLY, Term::Const(8 * item.words(self.room.set_words) as i64));
        let length = self.difference(&end, &first);
        let words = vec![self.apply(&start, Op::ADD, &bytes), self.apply(&length, Op::Max, &ZERO)];
        Ok(Typed { kind: if matches!(whole.kind, Type::List(_)) { whole.kind.clone() } else { Type::Text }, words })
    }

    /// Whether the source gives an item equal to this one. It stops at the first.
    pub fn has_item(&mut self, item: &Typed, source: Source<'_, 'a>) -> Written<Term> {
        let (found, done) = (self.variable(&true.into()), self.emit.block());
        source(self, &mut |this, other, _| {
            let other = this.typed(&other)?;
            let is_same = this.equal(item, &other)?;
            this.demand(&opposite(is_same), done);
            Ok(())
        })?;
        self.assign(found, &false.into());
        self.emit.enter(done);
        Ok(self.current(found, Interval::BOOLEAN))
    }

    /// Values of unlike kinds are refused, as the interpreter would raise an error.
    pub fn equal(&mut self, a: &Typed, b: &Typed) -> Written<Term> {
        // Games compare by value, and not at all inside a collection.
        let is_game = |kind: &Type| matches!(kind, Type::Position(_));
        let kind = supported(a.kind.join(&b.kind, true).filter(|kind| !kind.any(is_game)))?;
        let [a, b] = [a, b].map(|value| Typed { words: self.convert(value, &kind), kind: kind.clone() });
        let all = |terms: Vec<Term>| terms.into_iter().reduce(|a, b| a.apply(Op::AND, b)).unwrap_or(true.into());
        match &kind {
            Type::Range => Err(UNSUPPORTED),
            Type::Fraction => self.numerators(&a, &b).map(|[a, b]| a.apply(Op::Equal, b)),
            Type::Dict { keys, values } => {
                let tuple = |dict: Typed| Typed { kind: Type::Tuple(vec![(**values).clone(); keys.len()]), ..dict };
                self.equal(&tuple(a), &tuple(b))
            }
            Type::Grid { rows, columns } => {
                let cells = |grid: &Typed| Typed {
                    kind: Type::Text,
                    words: vec![grid.words[0].clone(), Term::Const(rows * columns)],
                };
                self.equal(&cells(&a), &cells(&b))
            }
            Type::Tuple(_) => {
                let [a, b] = [a, b].map(|tuple| tuple.parts(self.room.set_words).unwrap_or_default());
                a.iter().zip(&b).map(|(a, b)| self.equal(a, b)).collect::<Written<_>>().map(all)
            }
            Type::Optional(inner) => {
                let both = self.apply(&a.words[0], Op::AND, &b.words[0]);
                let inside = |value: &Typed| Typed { kind: (**inner).clone(), words: value.words[1..].to_vec() };
                let same = self.choose(&both, &mut |this, is_true| {
                    let word = if is_true {
                        this.equal(&inside(&a), &inside(&b))?
                    } else {
                        a.words[0].clone().apply(Op::Equal, b.words[0].clone())
                    };
                    Ok(Typed { kind: Type::Bool, words: vec![word] })
                })?;
                Ok(same.words[0].clone())
            }
            Type::List(_) | Type::Text => {
                let ((a, b), same, done) =
                    ((self.array(&a)?, self.array(&b)?), self.variable(&false.into()), self.emit.block());
                self.demand(&a.length.clone().apply(Op::Equal, b.length), done);
                self.count(&ZERO, &a.length, &mut |this, index, _| {
                    let [x, y] = [&a.start, &b.start].map(|start| this.load(start, &index, &a.item));
                    let is_same = this.equal(&x, &y)?;
                    this.demand(&is_same, done);
                    Ok(())
                })?;
                self.assign(same, &true.into());
                self.emit.enter(done);
                Ok(self.current(same, Interval::BOOLEAN))
            }
            _ => Ok(all(a.words.into_iter().zip(b.words).map(|(a, b)| a.apply(Op::Equal, b)).collect())),
        }
    }
}
