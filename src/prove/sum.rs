//! Sums of multiples of natural variables, and of their bitwise combinations in two's complement.

use std::collections::BTreeMap;

use crate::base::{Error, Result};
use crate::shape::Var;

/// Leaves room in an `i128` for a carry, which is at most the total of a constant and its coefficients.
const LARGEST: u128 = 1 << 110;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum {
    pub constant: i128,
    /// No coefficient is zero.
    pub atoms: BTreeMap<Atom, i128>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Var(Var),
    Bits(Gate, [Sum; 2]),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Xor,
    And,
}

impl Gate {
    pub fn apply(self, a: i128, b: i128) -> i128 {
        if self == Gate::Xor { a ^ b } else { a & b }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Zero,
    Negative,
}

/// A constant that was computed with checked arithmetic.
pub fn bounded(number: Option<i128>) -> Result<i128> {
    number
        .filter(|number| number.unsigned_abs() <= LARGEST)
        .ok_or_else(|| Error::too_large("a constant is too large for an automaton"))
}

impl Sum {
    pub fn constant(constant: i128) -> Sum {
        Sum { constant, ..Sum::default() }
    }

    pub fn var(var: Var) -> Sum {
        Sum { constant: 0, atoms: [(Atom::Var(var), 1)].into() }
    }

    /// `var`, or `-1 - var`. Between them they take each integer once.
    pub fn signed(var: Var, is_negative: bool) -> Sum {
        if is_negative { Sum { constant: -1, atoms: [(Atom::Var(var), -1)].into() } } else { Sum::var(var) }
    }

    pub fn bits(gate: Gate, a: &Sum, b: &Sum) -> Sum {
        match (a.as_constant(), b.as_constant()) {
            (Some(a), Some(b)) => Sum::constant(gate.apply(a, b)),
            _ => Sum { constant: 0, atoms: [(Atom::Bits(gate, [a.clone(), b.clone()]), 1)].into() },
        }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.atoms.is_empty().then_some(self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        self.vars().first().copied().filter(|&var| *self == Sum::var(var))
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i128, other: &Sum) -> Result<Sum> {
        let add = |own: i128, more: i128| bounded(factor.checked_mul(more).and_then(|more| own.checked_add(more)));
        let mut sum = self.clone();
        sum.constant = add(sum.constant, other.constant)?;
        for (atom, &more) in &other.atoms {
            let own = sum.atoms.entry(atom.clone()).or_default();
            *own = add(*own, more)?;
        }
        sum.atoms.retain(|_, coefficient| *coefficient != 0);
        Ok(sum)
    }

    pub fn times(&self, factor: i128) -> Result<Sum> {
        Sum::default().plus(factor, self)
    }

    pub fn shifted(&self, constant: i128) -> Result<Sum> {
        self.plus(constant, &Sum::constant(1))
    }

    /// True only if it is never negative.
    pub fn is_natural(&self) -> bool {
        let is_natural = |atom: &Atom| match atom {
            Atom::Var(_) => true,
            Atom::Bits(Gate::Xor, sides) => sides.iter().all(Sum::is_natural),
            Atom::Bits(Gate::And, sides) => sides.iter().any(Sum::is_natural),
        };
        self.constant >= 0 && self.atoms.iter().all(|(atom, &coefficient)| coefficient > 0 && is_natural(atom))
    }

    /// Once for each occurrence.
    pub fn vars(&self) -> Vec<Var> {
        let vars = |atom: &Atom| match atom {
            Atom::Var(var) => vec![*var],
            Atom::Bits(_, sides) => sides.iter().flat_map(Sum::vars).collect(),
        };
        self.atoms.keys().flat_map(vars).collect()
    }
}
