//! How a term changes with one variable.

use super::interval::Interval;
use super::term::{Op, Term, Var};

impl Term {
    pub fn reads(&self, var: Var) -> bool {
        self.any(&mut |part| *part == Term::Var(var))
    }

    /// What the term gains with each step of `var`, if that is the same wherever the variables are in their intervals.
    pub fn slope(&self, var: Var, vars: &[Interval]) -> Option<Term> {
        let (op, [a, b]) = match self {
            _ if !self.reads(var) => return Some(Term::Const(0)),
            Term::Var(_) => return Some(Term::Const(1)),
            Term::Apply(op, pair) => (*op, &**pair),
            _ => return None,
        };
        let slope = |term: &Term| term.slope(var, vars);
        let is_at_most = |a: &Term, b: &Term| a.interval(vars).high <= b.interval(vars).low;
        match op {
            Op::ADD | Op::SUBTRACT => Some(slope(a)?.apply(op, slope(b)?)),
            Op::MULTIPLY if !a.reads(var) => Some(a.clone().apply(op, slope(b)?)),
            Op::MULTIPLY if !b.reads(var) => Some(b.clone().apply(op, slope(a)?)),
            Op::Min | Op::Max if is_at_most(a, b) => slope(if op == Op::Min { a } else { b }),
            Op::Min | Op::Max if is_at_most(b, a) => slope(if op == Op::Min { b } else { a }),
            _ => None,
        }
    }
}
