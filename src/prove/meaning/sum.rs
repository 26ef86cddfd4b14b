//! Expressions whose digits, in two's complement, follow from the digits of natural variables and a few carries.

use std::collections::BTreeMap;

use crate::base::{Budget, Error, Result};
use crate::prove::automaton::{Automaton, Numbering};
use crate::prove::relation::Relation;
use crate::shape::Var;

/// Leaves room in an `i128` for a carry, which is at most the total of a constant and its coefficients.
const LARGEST: u128 = 1 << 110;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum {
    constant: i128,
    /// No coefficient is zero.
    atoms: BTreeMap<Atom, i128>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    Var(Var),
    Bits(Gate, [Sum; 2]),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Xor,
    And,
}

impl Gate {
    fn apply(self, a: i128, b: i128) -> i128 {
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

    /// Where its value passes the test.
    pub fn is(&self, test: Test, budget: &Budget) -> Result<Relation> {
        match (self.as_constant(), test) {
            (Some(value), Test::Zero) => return Ok(Relation::constant(value == 0)),
            (Some(value), Test::Negative) => return Ok(Relation::constant(value < 0)),
            (None, Test::Negative) if self.is_natural() => return Ok(Relation::constant(false)),
            _ => {}
        }
        let mut vars = self.vars();
        vars.sort_unstable();
        vars.dedup();
        let mut automaton = Automaton::without_states(vars.len())?;
        let mut circuit = Circuit::default();
        circuit.add(self, &vars);
        // A state is the carries. There are none once a sum that should be zero has had a digit 1.
        let mut states = Numbering::default();
        states.number(&circuit.start);
        let (mut carries, mut next) = (vec![], vec![]);
        while automaton.states() < states.count() {
            states.slice(automaton.states()).clone_into(&mut carries);
            automaton.add_state(!carries.is_empty() && circuit.passes(test, &carries), budget)?;
            for letter in 0..automaton.letters() {
                next.clone_from(&carries);
                if !next.is_empty() && circuit.step(&mut next, letter) && test == Test::Zero {
                    next.clear();
                }
                automaton.next.push(states.number(&next));
            }
            // States are counted as they are met, since a large coefficient makes each one lead to many more.
            automaton.has_room_for(states.count())?;
        }
        Relation::of(&automaton, &vars, budget)
    }
}

enum Input {
    Track(usize),
    /// Of the digits of two earlier adders.
    Bits(Gate, [usize; 2]),
}

/// A serial adder for each sum in an expression. The last is for the whole.
#[derive(Default)]
struct Circuit {
    adders: Vec<Vec<(Input, i128)>>,
    /// The first carries, which are the constants.
    start: Vec<i128>,
    digits: Vec<i128>,
}

impl Circuit {
    fn add(&mut self, sum: &Sum, vars: &[Var]) -> usize {
        let mut input = |atom: &Atom| match atom {
            Atom::Var(var) => Input::Track(vars.partition_point(|other| other < var)),
            Atom::Bits(gate, sides) => Input::Bits(*gate, sides.each_ref().map(|side| self.add(side, vars))),
        };
        let inputs = sum.atoms.iter().map(|(atom, &coefficient)| (input(atom), coefficient)).collect();
        self.adders.push(inputs);
        self.start.push(sum.constant);
        self.adders.len() - 1
    }

    /// Reads a letter, and gives the next digit of the whole.
    fn step(&mut self, carries: &mut [i128], letter: usize) -> bool {
        self.digits.clear();
        for (inputs, carry) in self.adders.iter().zip(carries) {
            for (input, coefficient) in inputs {
                let is_one = match *input {
                    Input::Track(track) => letter >> track & 1 == 1,
                    Input::Bits(gate, [a, b]) => gate.apply(self.digits[a], self.digits[b]) == 1,
                };
                *carry += if is_one { *coefficient } else { 0 };
            }
            self.digits.push(*carry & 1);
            *carry >>= 1;
        }
        self.digits.last() == Some(&1)
    }

    /// Feeds zeros until the carries stand still. The digit that then repeats is the sign.
    fn passes(&mut self, test: Test, carries: &[i128]) -> bool {
        let (mut carries, mut before) = (carries.to_vec(), vec![]);
        loop {
            before.clone_from(&carries);
            let digit = self.step(&mut carries, 0);
            if digit && test == Test::Zero {
                return false;
            }
            if carries == before {
                return digit || test == Test::Zero;
            }
        }
    }
}
