//! Arithmetic on fractions.

use super::compiler::Compiler;
use super::data::{Datum, Typed, ratio};
use super::stop::{UNSUPPORTED, Written};
use super::surds::Surd;
use crate::builtin::Builtin;
use crate::ir::Operator;
use crate::jit::types::Type;
use crate::shape::{Callee, Op, Term};
use crate::value::Value;

const ONE: Term = Term::Const(1);

fn times(a: &Term, b: &Term) -> Term {
    a.clone().apply(Op::MULTIPLY, b.clone())
}

impl Compiler<'_> {
    /// The numerators of two numbers over a common denominator, which compare as the numbers do.
    pub fn numerators(&mut self, a: &Typed, b: &Typed) -> Written<[Term; 2]> {
        let ([p, q], [r, s]) = (ratio(a)?, ratio(b)?);
        Ok([self.fix(times(&p, &s)), self.fix(times(&r, &q))])
    }

    pub fn operate_on_fractions(&mut self, a: &Typed, operator: Operator, b: &Typed) -> Written<Datum> {
        let ([p, q], [r, s]) = (ratio(a)?, ratio(b)?);
        let (top, bottom) = match operator {
            Operator::Add | Operator::Subtract | Operator::Remainder => {
                (times(&p, &s).apply(Op::Arithmetic(operator), times(&r, &q)), times(&q, &s))
            }
            Operator::Multiply => (times(&p, &r), times(&q, &s)),
            Operator::Divide => return Ok(self.quotient(times(&p, &s), times(&q, &r)).into()),
            Operator::FloorDivide => {
                let quotient = self.quotient(times(&p, &s), times(&q, &r));
                return self.round(&quotient, false);
            }
            _ => return Err(UNSUPPORTED),
        };
        // A constant denominator cannot go on growing.
        let words = [self.fix(top), self.fix(bottom)];
        Ok(Datum::of(
            Type::Fraction,
            if let Term::Const(_) = words[1] { words } else { self.lowest_terms(words) }.into(),
        ))
    }

    fn quotient(&mut self, top: Term, bottom: Term) -> Typed {
        let (mut top, mut bottom) = (self.fix(top), self.fix(bottom));
        if self.range(&bottom).low < 0 {
            let is_negative = bottom.clone().at_most(Term::Const(-1));
            top = self.fix(is_negative.choose(top.clone().negated(), top));
            bottom = self.apply(&bottom, Op::Max, &bottom.clone().negated());
        }
        if !matches!(bottom, Term::Const(1..)) {
            bottom = self.at_least(&bottom, &ONE, self.emit.give_up);
        }
        Typed { kind: Type::Fraction, words: vec![top, bottom] }
    }

    pub fn lowest_terms(&mut self, words: [Term; 2]) -> [Term; 2] {
        let gcd = Callee::Function { function: Value::Builtin(Builtin::Gcd), is_bool: false };
        let gcd = self.fix(Term::call(gcd, words.to_vec()));
        let [top, bottom] = words.map(|word| self.apply(&word, Op::DIVIDE, &gcd));
        [top, self.at_least(&bottom, &ONE, self.emit.give_up)]
    }

    pub fn negated(&mut self, number: &Typed) -> Written<Datum> {
        if let Some(surd) = Surd::of(number) {
            return Ok(self.surd(surd.negated()));
        }
        let [top, bottom] = ratio(number)?;
        Ok(match number.kind {
            Type::Fraction => Datum::of(Type::Fraction, vec![self.fix(top.negated()), bottom]),
            _ => self.number(top.negated()),
        })
    }

    pub fn round(&mut self, number: &Typed, is_up: bool) -> Written<Datum> {
        if let Some(surd) = Surd::of(number) {
            return Ok(self.number(if is_up { surd.negated().floor().negated() } else { surd.floor() }));
        }
        let [top, bottom] = ratio(number)?;
        Ok(self.number(match number.kind {
            Type::Fraction if is_up => top.negated().apply(Op::DIVIDE, bottom).negated(),
            _ => top.apply(Op::DIVIDE, bottom),
        }))
    }

    /// A fraction as an integer, where only that will do. The code gives up unless it is one.
    pub fn whole(&mut self, value: Typed) -> Written<Typed> {
        let (Type::Fraction, [top, bottom]) = (&value.kind, &value.words[..]) else { return Ok(value) };
        let rest = top.clone().apply(Op::REMAINDER, bottom.clone());
        self.demand(&rest.apply(Op::Equal, Term::Const(0)), self.emit.give_up);
        self.round(&value, false).and_then(|number| self.typed(&number))
    }
}
