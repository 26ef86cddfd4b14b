//! Terms with a square root in them. Rounding and comparing turn them into integer terms, through `isqrt`.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::term::{Op, Term};
use crate::value;

/// (whole + roots·√d) / bottom, where d is no square and the bottom is positive.
#[derive(Clone)]
pub struct Surd {
    pub whole: Term,
    pub roots: Term,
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
    pub fn constant(surd: &value::Surd) -> Option<Surd> {
        let [whole, roots, bottom] = surd.integers().map(|part| part.to_i64());
        Some(Surd { whole: Term::Const(whole?), roots: Term::Const(roots?), d: surd.d.to_i64()?, bottom: bottom? })
    }

    /// A rational, in the same field.
    pub fn beside(&self, (whole, bottom): (Term, Term)) -> Option<Surd> {
        let Term::Const(bottom) = bottom else { return None };
        Some(Surd { whole, roots: Term::Const(0), d: self.d, bottom })
    }

    pub fn negated(&self) -> Surd {
        Surd { whole: self.whole.clone().negated(), roots: self.roots.clone().negated(), ..*self }
    }

    pub fn plus(&self, other: &Surd) -> Option<Surd> {
        let common = num_integer::gcd(self.bottom, other.bottom);
        let (own, others) = (Term::Const(other.bottom / common), Term::Const(self.bottom / common));
        let sum = |a, b| times(&own, a).apply(Op::ADD, times(&others, b));
        let (whole, roots) = (sum(&self.whole, &other.whole), sum(&self.roots, &other.roots));
        let bottom = self.bottom.checked_mul(other.bottom / common)?;
        (self.d == other.d).then_some(Surd { whole, roots, d: self.d, bottom })
    }

    pub fn times(&self, other: &Surd) -> Option<Surd> {
        let bottom = self.bottom.checked_mul(other.bottom).filter(|_| self.d == other.d)?;
        let squared = times(&Term::Const(self.d), &times(&self.roots, &other.roots));
        let whole = times(&self.whole, &other.whole).apply(Op::ADD, squared);
        let roots = times(&self.whole, &other.roots).apply(Op::ADD, times(&self.roots, &other.whole));
        Some(Surd { whole, roots, d: self.d, bottom })
    }

    pub fn floor(&self) -> Term {
        let square = self.roots.clone().apply(Op::POWER, Term::Const(2));
        let size = Term::Isqrt(Arc::new(Term::Const(self.d).apply(Op::MULTIPLY, square)));
        let below = Term::Const(-1).apply(Op::SUBTRACT, size.clone());
        let roots = Term::Const(0).at_most(self.roots.clone()).choose(size, below);
        self.whole.clone().apply(Op::ADD, roots).apply(Op::DIVIDE, Term::Const(self.bottom))
    }

    pub fn is_not_negative(&self) -> Term {
        Term::Const(0).at_most(self.floor())
    }

    pub fn is_zero(&self) -> Term {
        let is_zero = |term: &Term| term.clone().apply(Op::Equal, Term::Const(0));
        is_zero(&self.whole).apply(Op::Min, is_zero(&self.roots))
    }
}

/// The d and n for which a term is d·n², so that its `isqrt` is ⌊|n|·√d⌋.
pub fn times_root(square: &Term) -> Option<(i64, &Term)> {
    let (mut d, mut others, mut open) = (1i64, vec![], vec![square]);
    while let Some(factor) = open.pop() {
        match factor {
            Term::Const(constant) => d = d.checked_mul(*constant)?,
            Term::Apply(Op::MULTIPLY, pair) => open.extend(pair.iter()),
            Term::Apply(Op::POWER, pair) if pair[1] == Term::Const(2) => others.extend([&pair[0]; 2]),
            _ => others.push(factor),
        }
    }
    matches!(others[..], [a, b] if a == b && d > 1).then(|| (d, others[0]))
}
