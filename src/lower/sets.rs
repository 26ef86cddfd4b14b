//! Sets as bit masks. A member is a small natural number, a pair of them, or one of the keys' universe.

use super::compiler::{Compiler, Source, Turn};
use super::data::{Datum, Typed};
use super::stop::{Shortage, UNSUPPORTED, Written, supported};
use crate::ir::Operator;
use crate::jit::types::{INT, Type};
use crate::mir::{Block, Relation, Unary};
use crate::shape::packing::Column;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);

impl<'a> Compiler<'a> {
    /// The number of an item's bit, and the type of a set that holds it. An item that has none goes to `outside`.
    fn bit_number(&mut self, item: &Typed, outside: Block) -> Written<(Term, Type)> {
        let (packing, columns, bits) =
            (self.packing, self.sites.representation.pair_columns, 64 * self.room.set_words as i64);
        if let Some((_, number)) = self.local.looped_members.iter().find(|(member, _)| member == item) {
            return Ok((number.clone(), self.sites.representation.universe_type()));
        } else if self.sites.representation.is_in_universe(&item.kind) {
            let (place, last) = (self.place_among(&packing.universe, item)?, packing.universe.len() as i64 - 1);
            return Ok((
                self.within(&place, &ZERO, &Term::Const(last), outside),
                self.sites.representation.universe_type(),
            ));
        }
        let mut below = |term: &Term, end: i64| self.within(term, &ZERO, &Term::Const(end - 1), outside);
        match &item.kind {
            Type::Int(_) => Ok((below(&item.words[0], bits), INT)),
            Type::Tuple(parts) if matches!(parts[..], [Type::Int(_), Type::Int(_)]) => {
                // The last row of a mask may be only partly there.
                let (row, column) = (below(&item.words[0], (bits - 1) / columns + 1), below(&item.words[1], columns));
                let number = self.fix(row.apply(Op::MULTIPLY, Term::Const(columns)).apply(Op::ADD, column));
                Ok((self.within(&number, &ZERO, &Term::Const(bits - 1), outside), Type::Tuple(vec![INT, INT])))
            }
            // The interpreter then gives an empty set its first member, and the keys a universe.
            _ if packing.universe.is_empty() && packing.columns.iter().any(is_empty_set) => Err(self.fail()),
            _ => Err(UNSUPPORTED),
        }
    }

    /// Whether the bit with this number lies in the word with that index.
    fn is_in_word(&self, number: &Term, word: usize) -> Term {
        let own = number.clone().apply(Op::DIVIDE, Term::Const(64));
        if self.room.set_words == 1 { true.into() } else { own.apply(Op::Equal, Term::Const(word as i64)) }
    }

    pub fn singleton(&mut self, item: &Typed) -> Written<Typed> {
        let may_grow = matches!(item.kind, Type::Int(_)) || self.packing.pair_columns == 0;
        let may_grow = may_grow && !self.sites.representation.is_in_universe(&item.kind);
        let outside = if may_grow { self.short_of(Shortage::SetWords) } else { self.emit.give_up };
        self.singleton_or(item, outside)
    }

    fn singleton_or(&mut self, item: &Typed, outside: Block) -> Written<Typed> {
        let (number, kind) = self.bit_number(item, outside)?;
        let (one, places) = (self.emit.constant(1), self.emit.term(&number));
        let bit = self.emit.code.shift_left(one, places);
        let bit = self.name(bit, Interval::ALL);
        let words = (0..self.room.set_words)
            .map(|word| self.fix(self.is_in_word(&number, word).choose(bit.clone(), ZERO)))
            .collect();
        Ok(Typed { kind: Type::Set(kind.into()), words })
    }

    pub fn has_member(&mut self, set: &Typed, item: &Typed) -> Written<Term> {
        if set.kind == Type::Set(Type::Never.into()) {
            return Ok(false.into());
        }
        let (found, done) = (self.variable(&ZERO), self.emit.block());
        let (number, kind) = self.bit_number(item, done)?;
        supported(set.kind.join(&Type::Set(kind.into()), false))?;
        let pick = |rest: Term, (word, own): (usize, &Term)| self.is_in_word(&number, word).choose(own.clone(), rest);
        let word = set.words.iter().enumerate().fold(ZERO, pick);
        let [word, places, one] = [&word, &number, &Term::Const(1)].map(|term| self.emit.term(term));
        let shifted = self.emit.code.shift_right_unsigned(word, places);
        let bit = self.emit.code.and(shifted, one);
        self.emit.yield_to(found, bit, done);
        self.emit.code.switch_to(done);
        Ok(self.current(found, Interval::BOOLEAN))
    }

    /// Union, difference or intersection.
    pub fn combine_sets(&mut self, a: &Typed, operator: Operator, b: &Typed) -> Written<Typed> {
        let (kind, mut words) = (supported(a.kind.join(&b.kind, false))?, vec![]);
        for (a, b) in self.emit.terms(&a.words).into_iter().zip(self.emit.terms(&b.words)) {
            let word = match operator {
                Operator::Add => self.emit.code.or(a, b),
                Operator::Subtract => self.emit.code.and_not(a, b),
                Operator::BitAnd => self.emit.code.and(a, b),
                _ => return Err(UNSUPPORTED),
            };
            words.push(self.name(word, Interval::ALL));
        }
        Ok(Typed { kind, words })
    }

    /// A subset of the universe without the source's items. Unlike a set of them, this takes items from outside it.
    pub fn without(&mut self, set: &Typed, source: Source<'_, 'a>) -> Written<Typed> {
        let variables: Vec<_> = set.words.iter().map(|word| self.variable(word)).collect();
        source(self, &mut |this, item, next| {
            let one = this.typed(&item).and_then(|item| this.singleton_or(&item, next))?;
            let before = this.gather(set.kind.clone(), &variables);
            let after = this.combine_sets(&before, Operator::Subtract, &one)?;
            after.words.iter().zip(&variables).for_each(|(word, &variable)| this.assign(variable, word));
            Ok(())
        })?;
        Ok(self.gather(set.kind.clone(), &variables))
    }

    pub fn set_size(&mut self, set: &Typed) -> Term {
        let mut size = ZERO;
        for word in self.emit.terms(&set.words) {
            let ones = self.emit.code.unary(Unary::CountOnes, word);
            size = size.apply(Op::ADD, self.name(ones, Interval::new(0, 64)));
        }
        size
    }

    /// Loops over the places of a word's bits that are 1, from the lowest on.
    pub fn each_bit(&mut self, word: &Term, turn: Turn<'_, 'a, Term>) -> Written<()> {
        let (left, again, done) = (self.variable(word), self.emit.block(), self.emit.block());
        self.emit.enter(again);
        let bits = self.emit.code.get(left);
        self.emit.jump_if_is(bits, Relation::Equal, 0, done);
        let (lowest, less, one) =
            (self.emit.code.unary(Unary::TrailingZeros, bits), self.emit.plus(bits, -1), self.emit.constant(1));
        let rest = self.emit.code.and(bits, less);
        self.emit.code.set(left, rest);
        self.emit.burn(one);
        // The fewer places there can be, the smaller is a table that has an entry for each.
        let Interval { low, high, .. } = self.range(word);
        let last = if low >= 0 { high.max(1).ilog2().min(63) } else { 63 };
        let lowest = self.name(lowest, Interval::new(0, last.into()));
        self.case(|this, next| turn(this, lowest, next))?;
        self.emit.jump(again);
        self.emit.code.switch_to(done);
        Ok(())
    }

    /// In ascending order.
    pub fn each_member(&mut self, set: &Typed, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let Type::Set(member) = &set.kind else { return Err(UNSUPPORTED) };
        let mut in_word = |this: &mut Self, index: Term, word: &Term| {
            this.each_bit(word, &mut |this, lowest, next| {
                let number = index.clone().apply(Op::MULTIPLY, Term::Const(64)).apply(Op::ADD, lowest);
                let number = this.fix(number);
                let outer = this.local.looped_members.len();
                let item = match (&**member, this.sites.representation.pair_columns) {
                    _ if this.sites.representation.is_in_universe(member) => {
                        let place = Typed { kind: INT, words: vec![number.clone()] };
                        let item = this.index(&Datum::Known(Value::list(this.packing.universe.clone())), &[place])?;
                        this.local.looped_members.push((item.clone(), number));
                        item.into()
                    }
                    (Type::Tuple(_), columns) => {
                        let words: Vec<Term> =
                            [Op::DIVIDE, Op::REMAINDER].map(|op| this.apply(&number, op, &Term::Const(columns))).into();
                        Datum::of(Type::Tuple(words.iter().map(|word| Type::Int(this.range(word))).collect()), words)
                    }
                    _ => this.number(number),
                };
                let result = turn(this, item, next);
                this.local.looped_members.truncate(outer);
                result
            })
        };
        match &set.words[..] {
            _ if **member == Type::Never => Ok(()),
            [only] => in_word(self, ZERO, only),
            words => {
                let start = self.buffer(words.len());
                self.store(&start, &ZERO, words);
                self.count(&ZERO, &Term::Const(words.len() as i64), &mut |this, index, _| {
                    let word = this.load(&start, &index, &INT);
                    in_word(this, index, &word.words[0])
                })
            }
        }
    }
}

fn is_empty_set(column: &Column) -> bool {
    column.content.is_set() && column.longest == 0
}
