//! Numbers as digits and letters, and back. The code gives up on a negative number, and on text other than digits.

use super::compiler::Compiler;
use super::data::Typed;
use super::stop::Written;
use crate::jit::types::Type;
use crate::shape::{Interval, Op, Term};

const ZERO: Term = Term::Const(0);

impl Compiler<'_> {
    /// Highest first.
    pub fn digits(&mut self, number: &Term, base: &Term) -> Written<Typed> {
        let base = match base {
            Term::Const(2..) => base.clone(),
            _ => self.at_least(base, &Term::Const(2), self.emit.give_up),
        };
        let digit = Type::Int(Interval::new(0, self.range(&base).high - 1));
        self.numeral(number, &base, Type::List(digit.into()), &|digit| digit)
    }

    /// `str(n)`.
    pub fn spelled(&mut self, number: &Term) -> Written<Typed> {
        let codes: std::sync::Arc<[i64]> = ('0'..='9').map(|digit| self.sites.representation.letter(digit)).collect();
        self.numeral(number, &Term::Const(10), Type::Text, &|digit| Term::Item(digit.into(), codes.clone()))
    }

    /// The digits fill a buffer from its end.
    fn numeral(&mut self, number: &Term, base: &Term, kind: Type, item: &dyn Fn(Term) -> Term) -> Written<Typed> {
        let number = self.at_least(number, &ZERO, self.emit.give_up);
        let range = Interval::new(0, self.range(&number).high);
        let most = i64::from(range.high.max(1).ilog(self.range(base).low.max(2))) + 1;
        let (start, rest, first) = (self.buffer(most as usize), self.variable(&number), self.variable(&ZERO));
        let done = self.emit.block();
        self.count(&ZERO, &Term::Const(most), &mut |this, turn, _| {
            let (left, place) = (this.current(rest, range), this.apply(&Term::Const(most - 1), Op::SUBTRACT, &turn));
            let [digit, higher] = [Op::REMAINDER, Op::DIVIDE].map(|op| this.apply(&left, op, base));
            this.store(&start, &place, &[item(digit)]);
            this.assign(first, &place);
            this.assign(rest, &higher);
            this.demand(&Term::Const(1).at_most(higher), done);
            Ok(())
        })?;
        self.emit.enter(done);
        let first = self.current(first, Interval::new(0, (most - 1).into()));
        self.slice(&Typed { kind, words: vec![start, Term::Const(most)] }, &first, None)
    }

    /// `int(text)`.
    pub fn parsed(&mut self, text: &Typed) -> Written<Term> {
        let (array, total) = (self.array(text)?, self.variable(&ZERO));
        self.demand(&Term::Const(1).at_most(array.length.clone()), self.emit.give_up);
        self.repeat(&ZERO, &array.length.clone().plus(-1), true, &mut |this, index, _| {
            let letter = this.load(&array.start, &index, &Type::Letter);
            let digit = this.ord(&letter.words[0]).plus(-i64::from(b'0'));
            let digit = this.fix(digit);
            let digit = this.within(&digit, &ZERO, &Term::Const(9), this.emit.give_up);
            let after =
                this.current(total, Interval::NATURAL).apply(Op::MULTIPLY, Term::Const(10)).apply(Op::ADD, digit);
            this.assign(total, &after);
            Ok(())
        })?;
        Ok(self.current(total, Interval::NATURAL))
    }
}
