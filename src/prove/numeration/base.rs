//! An integer base. Read from the lowest digit, a sum needs only its carries.

use super::Numeration;
use crate::base::{Budget, Result};
use crate::prove::automaton::Automaton;
use crate::prove::digits::{End, System};
use crate::prove::sum::{Atom, Gate, Sum, Test};
use crate::shape::{Digital, Var};

pub struct Base(pub u8);

impl Numeration for Base {
    fn words(&self, _: &Budget) -> Result<Option<Automaton>> {
        Ok(None)
    }

    /// Only a binary sum may have gates.
    fn solutions(&self, sum: &Sum, test: Test, vars: &[Var], budget: &Budget) -> Result<Automaton> {
        let mut circuit = Circuit { base: self.0, adders: vec![], start: vec![], digits: vec![] };
        circuit.add(sum, vars);
        let (digits, start) = (System::Base(self.0).from(End::Lowest), circuit.start.clone());
        let mut ahead = circuit.clone();
        // A state is the carries. There are none once a sum that should be zero has had another digit.
        let step = |carries: &mut Vec<i128>, letter| {
            if !carries.is_empty() && circuit.step(carries, letter) && test == Test::Zero {
                carries.clear();
            }
        };
        let accepts = |carries: &[i128]| !carries.is_empty() && ahead.passes(test, carries);
        Automaton::explored(digits, vars.len(), &start, step, accepts, budget)
    }

    fn largest_constant(&self) -> i128 {
        i128::MAX
    }

    fn graph(&self, function: Digital, budget: &Budget) -> Result<Option<Automaton>> {
        let Digital::IsPowerOf(number) = function else { return Ok(None) };
        let own = System::for_powers_of(number).filter(|(system, _)| *system == System::Base(self.0));
        let Some((system, stride)) = own else { return Ok(None) };
        // The zeros so far, modulo the stride, or the stride itself after the digit 1.
        let step = |state: &mut Vec<usize>, digit| match (&state[..], digit) {
            (&[zeros], 0) if zeros < stride => state[0] = (zeros + 1) % stride,
            ([0], 1) => state[0] = stride,
            (_, 0) => {}
            _ => state.clear(),
        };
        Automaton::explored(system.from(End::Lowest), 1, &[0], step, |state| state == [stride], budget).map(Some)
    }
}

#[derive(Clone)]
enum Input {
    Track(usize),
    /// Of the digits of two earlier adders.
    Bits(Gate, [usize; 2]),
}

/// A serial adder for each sum in an expression. The last is for the whole.
#[derive(Clone)]
struct Circuit {
    base: u8,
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

    /// Reads a letter, and tells whether the next digit of the whole is other than 0.
    fn step(&mut self, carries: &mut [i128], letter: usize) -> bool {
        self.digits.clear();
        for (inputs, carry) in self.adders.iter().zip(carries) {
            for (input, coefficient) in inputs {
                *carry += coefficient
                    * match *input {
                        Input::Track(track) => System::Base(self.base).digit(letter, track) as i128,
                        Input::Bits(gate, [a, b]) => gate.apply(self.digits[a], self.digits[b]),
                    };
            }
            let above = if self.base == 2 { *carry >> 1 } else { carry.div_euclid(self.base.into()) };
            self.digits.push(*carry - above * i128::from(self.base));
            *carry = above;
        }
        self.digits.last() != Some(&0)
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
