//! Sets as bit masks. A member is a small natural number, or a pair of them.

use cranelift_codegen::ir::{Block, InstBuilder};

use super::compiler::{Compiler, Shortage, Turn, UNSUPPORTED, Written, supported};
use super::types::{Datum, INT, Type, Typed};
use crate::ir::Operator;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);

impl<'a, 'e> Compiler<'a, 'e> {
    /// The number of a constant's bit, if a mask of enough words would have one.
    pub fn bit_of(&self, member: &Value) -> Option<usize> {
        let (rows, columns) = self.board;
        match member {
            Value::Int(n) => usize::try_from(*n).ok(),
            Value::Tuple(pair) if let [Value::Int(row @ 0..), Value::Int(column @ 0..)] = pair[..] => {
                (row < rows && column < columns).then(|| (row * columns + column) as usize)
            }
            _ => None,
        }
    }

    /// The number of an item's bit, and the type of a set that holds it. An item that has none goes to `outside`.
    fn bit_number(&mut self, item: &Typed, outside: Block) -> Written<(Term, Type)> {
        let (board, bits) = (self.board, 64 * self.room.set_words as i64);
        let mut below = |term: &Term, end: i64| self.within(term, &ZERO, &Term::Const(end - 1), outside);
        match (&item.kind, board) {
            (Type::Int(_), _) => Ok((below(&item.words[0], bits), INT)),
            (Type::Tuple(parts), (rows, columns)) if matches!(parts[..], [Type::Int(_), Type::Int(_)]) => {
                let (row, column) = (below(&item.words[0], rows), below(&item.words[1], columns));
                let number = self.fix(row.apply(Op::MULTIPLY, Term::Const(columns)).apply(Op::ADD, column));
                Ok((number, Type::Tuple(vec![INT, INT])))
            }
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
        let outside = if may_grow { self.short_of(Shortage::SetWords) } else { self.emit.give_up };
        let (number, kind) = self.bit_number(item, outside)?;
        let (one, places) = (self.emit.constant(1), self.emit.term(&number));
        let bit = self.emit.code.ins().ishl(one, places);
        let bit = self.name(bit, Interval::ALL);
        let words = (0..self.room.set_words)
            .map(|word| self.fix(self.is_in_word(&number, word).choose(bit.clone(), ZERO)))
            .collect();
        Ok(Typed { kind: Type::Set(kind.into()), words })
    }

    pub fn has_member(&mut self, set: &Typed, item: &Typed) -> Written<Term> {
        let (found, done) = (self.variable(&ZERO), self.emit.block());
        let (number, kind) = self.bit_number(item, done)?;
        supported(set.kind.join(&Type::Set(kind.into()), false))?;
        let pick = |rest: Term, (word, own): (usize, &Term)| self.is_in_word(&number, word).choose(own.clone(), rest);
        let word = set.words.iter().enumerate().fold(ZERO, pick);
        let [word, places, one] = [&word, &number, &Term::Const(1)].map(|term| self.emit.term(term));
        let shifted = self.emit.code.ins().ushr(word, places);
        let bit = self.emit.code.ins().band(shifted, one);
        self.emit.yield_to(found, bit, done);
        self.emit.code.switch_to_block(done);
        Ok(self.current(found, Interval::BOOLEAN))
    }

    /// Union, difference or intersection.
    pub fn combine_sets(&mut self, a: &Typed, operator: Operator, b: &Typed) -> Written<Typed> {
        let (kind, mut words) = (supported(a.kind.join(&b.kind, false))?, vec![]);
        for (a, b) in self.emit.terms(&a.words).into_iter().zip(self.emit.terms(&b.words)) {
            let word = match operator {
                Operator::Add => self.emit.code.ins().bor(a, b),
                Operator::Subtract => self.emit.code.ins().band_not(a, b),
                Operator::BitAnd => self.emit.code.ins().band(a, b),
                _ => return Err(UNSUPPORTED),
            };
            words.push(self.name(word, Interval::ALL));
        }
        Ok(Typed { kind, words })
    }

    pub fn set_size(&mut self, set: &Typed) -> Term {
        let mut size = ZERO;
        for word in self.emit.terms(&set.words) {
            let ones = self.emit.code.ins().popcnt(word);
            size = size.apply(Op::ADD, self.name(ones, Interval::new(0, 64)));
        }
        size
    }

    /// In ascending order.
    pub fn each_member(&mut self, set: &Typed, turn: Turn<'_, 'a, 'e, Datum>) -> Written<()> {
        let Type::Set(member) = &set.kind else { return Err(UNSUPPORTED) };
        let mut in_word = |this: &mut Self, index: Term, word: &Term| {
            let (left, again, done) = (this.variable(word), this.emit.block(), this.emit.block());
            this.emit.enter(again);
            let bits = this.emit.code.use_var(left);
            let named = this.name(bits, Interval::ALL);
            this.emit.skip_unless(&named, done);
            let (lowest, less, one) = (this.emit.code.ins().ctz(bits), this.emit.plus(bits, -1), this.emit.constant(1));
            let rest = this.emit.code.ins().band(bits, less);
            this.emit.code.def_var(left, rest);
            this.emit.burn(one);
            let number =
                index.apply(Op::MULTIPLY, Term::Const(64)).apply(Op::ADD, this.name(lowest, Interval::new(0, 63)));
            let number = this.fix(number);
            let item = match (&**member, this.board) {
                (Type::Tuple(_), (_, columns)) => {
                    let words: Vec<Term> =
                        [Op::DIVIDE, Op::REMAINDER].map(|op| this.apply(&number, op, &Term::Const(columns))).into();
                    Datum::of(Type::Tuple(words.iter().map(|word| Type::Int(this.emit.range(word))).collect()), words)
                }
                _ => this.number(number),
            };
            this.case(|this, next| turn(this, item, next))?;
            this.emit.jump(again);
            this.emit.code.switch_to_block(done);
            Ok(())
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
