//! Numbers with a square root in them. Rounding and comparing turn them into integer terms, through `isqrt`.

use std::sync::Arc;

use super::compiler::Compiler;
use super::data::{Datum, Typed, ratio};
use super::stop::{UNSUPPORTED, Written, supported};
use crate::ir::Operator;
use crate::jit::types::Type;
use crate::shape::{Op, Term};

/// (whole + roots·√d) / bottom, where d is no square and the bottom is positive.
pub struct Surd {
    whole: Term,
    roots: Term,
    d: i64,
    bottom: i64,
}

fn times(a: &Term, b: &Term) -> Term {
    match (a, b) {
        (Term::Const(0), Term::Var(_)) | (Term::Var(_), Term::Const(0)) => Term::Const(0),
        _ => a.clone().apply(Op::MULTIPLY, b.clone()),
    }
}

impl Surd {
    pub fn of(number: &Typed) -> Option<Surd> {
        let (&Type::Surd { d, bottom }, [whole, roots]) = (&number.kind, &number.words[..]) else { return None };
        Some(Surd { whole: whole.clone(), roots: roots.clone(), d, bottom })
    }

    /// Two numbers in one quadratic field, if either has a root.
    fn pair(a: &Typed, b: &Typed) -> Written<Option<[Surd; 2]>> {
        let Some(Surd { d, .. }) = Surd::of(a).or_else(|| Surd::of(b)) else { return Ok(None) };
        let within = |number| match Surd::of(number) {
            Some(surd) if surd.d == d => Ok(surd),
            _ if let [whole, Term::Const(bottom @ 1..)] = ratio(number)? => {
                Ok(Surd { whole, roots: Term::Const(0), d, bottom })
            }
            _ => Err(UNSUPPORTED),
        };
        Ok(Some([within(a)?, within(b)?]))
    }

    pub fn negated(&self) -> Surd {
        Surd { whole: self.whole.clone().negated(), roots: self.roots.clone().negated(), ..*self }
    }

    fn plus(&self, other: &Surd) -> Option<Surd> {
        let common = num_integer::gcd(self.bottom, other.bottom);
        let (own, others) = (Term::Const(other.bottom / common), Term::Const(self.bottom / common));
        let sum = |a, b| times(&own, a).apply(Op::ADD, times(&others, b));
        let (whole, roots) = (sum(&self.whole, &other.whole), sum(&self.roots, &other.roots));
        Some(Surd { whole, roots, d: self.d, bottom: self.bottom.checked_mul(other.bottom / common)? })
    }

    fn times(&self, other: &Surd) -> Option<Surd> {
        let squared = times(&Term::Const(self.d), &times(&self.roots, &other.roots));
        let whole = times(&self.whole, &other.whole).apply(Op::ADD, squared);
        let roots = times(&self.whole, &other.roots).apply(Op::ADD, times(&self.roots, &other.whole));
        Some(Surd { whole, roots, d: self.d, bottom: self.bottom.checked_mul(other.bottom)? })
    }

    /// Of a constant other than 0: its conjugate over its norm.
    fn reciprocal(&self) -> Option<Surd> {
        let (&Term::Const(a), &Term::Const(b)) = (&self.whole, &self.roots) else { return None };
        let norm = a.checked_mul(a)?.checked_sub(b.checked_mul(b)?.checked_mul(self.d)?).filter(|&norm| norm != 0)?;
        let scale = self.bottom * norm.signum();
        let (a, b, bottom) = (a.checked_mul(scale)?, b.checked_mul(-scale)?, norm.checked_abs()?);
        let common = [a, b].into_iter().fold(bottom, num_integer::gcd);
        Some(Surd {
            whole: Term::Const(a / common),
            roots: Term::Const(b / common),
            d: self.d,
            bottom: bottom / common,
        })
    }

    pub fn floor(&self) -> Term {
        let square = self.roots.clone().apply(Op::POWER, Term::Const(2));
        let size = Term::Isqrt(Arc::new(Term::Const(self.d).apply(Op::MULTIPLY, square)));
        let below = Term::Const(-1).apply(Op::SUBTRACT, size.clone());
        let roots = Term::Const(0).at_most(self.roots.clone()).choose(size, below);
        self.whole.clone().apply(Op::ADD, roots).apply(Op::DIVIDE, Term::Const(self.bottom))
    }

    pub fn is_zero(&self) -> Term {
        let is_zero = |term: &Term| term.clone().apply(Op::Equal, Term::Const(0));
        is_zero(&self.whole).apply(Op::Min, is_zero(&self.roots))
    }
}

impl Compiler<'_> {
    pub fn surd(&mut self, Surd { whole, roots, d, bottom }: Surd) -> Datum {
        Datum::of(Type::Surd { d, bottom }, vec![self.fix(whole), self.fix(roots)])
    }

    pub fn operate_on_surds(&mut self, a: &Typed, operator: Operator, b: &Typed) -> Written<Datum> {
        let [a, b] = supported(Surd::pair(a, b)?)?;
        let result = supported(match operator {
            Operator::Add => a.plus(&b),
            Operator::Subtract => a.plus(&b.negated()),
            Operator::Multiply => a.times(&b),
            Operator::Divide | Operator::FloorDivide => b.reciprocal().and_then(|inverse| a.times(&inverse)),
            _ => None,
        })?;
        Ok(if operator == Operator::FloorDivide { self.number(result.floor()) } else { self.surd(result) })
    }

    /// `b - a`, if either has a root.
    pub fn excess(&mut self, a: &Typed, b: &Typed) -> Written<Option<Surd>> {
        Surd::pair(a, b)?.map(|[a, b]| supported(b.plus(&a.negated()))).transpose()
    }
}
