//! Ostrowski digits, of which Fibonacci's are the simplest. Sums are read from the highest digit.

use num_integer::Integer;

use super::Numeration;
use crate::base::{Budget, Error, Result};
use crate::prove::automaton::Automaton;
use crate::prove::digits::{End, Quotients, System};
use crate::prove::sum::{Sum, Test};
use crate::shape::{Callee, Digital, Op, Term, Var};

/// The states grow with the square of the coefficients, so larger ones could never fit.
const LARGEST_COEFFICIENT: i128 = 1 << 12;

impl Numeration for Quotients {
    /// The digit at place n is at most aₙ, and if it is that large, the one below it is 0.
    fn words(&self, budget: &Budget) -> Result<Option<Automaton>> {
        // The place within the period, and whether the digit below was not 0.
        let step = |state: &mut Vec<usize>, digit: usize| match state[..] {
            [place, below] if digit + below <= self.at(place).into() => {
                *state = vec![(place + 1) % self.period(), digit.min(1)];
            }
            _ => state.clear(),
        };
        let digits = System::Ostrowski(*self).from(End::Lowest);
        Automaton::explored(digits, 1, &[0, 0], step, |state| !state.is_empty(), budget).map(Some)
    }

    /// With n places to go, the digits so far are worth a·Uₙ + b·Uₙ₋₁, and each variable's rest is below Uₙ.
    fn solutions(&self, sum: &Sum, test: Test, vars: &[Var], budget: &Budget) -> Result<Automaton> {
        if sum.atoms.values().any(|factor| factor.abs() > LARGEST_COEFFICIENT) {
            return Err(Error::too_large("a factor is too large for an automaton"));
        }
        let digits = System::Ostrowski(*self).from(End::Highest);
        let (factors, constant) = (Vec::from_iter(sum.atoms.values().map(|&its| its as i64)), sum.constant as i64);
        let total = |sign: i64| factors.iter().map(|factor| (sign * factor).max(0)).sum::<i64>();
        let (gain, loss) = (total(1), total(-1));
        let worth = |letter| (0..vars.len()).map(|at| factors[at] * digits.system.digit(letter, at) as i64).sum();
        let worths: Vec<i64> = (0..Automaton::without_states(digits, vars.len())?.letters).map(worth).collect();
        // The places to go, modulo the period; then a and b, or nothing more once the sum is sure to pass.
        let step = |state: &mut Vec<i64>, letter: usize| {
            let Some(place) = state.first_mut() else { return };
            *place = (*place - 1).rem_euclid(self.period() as i64);
            let [place, a, b] = state[..] else { return };
            let (a, b) = (i64::from(self.at(place as usize)) * a + b + worths[letter], a);
            let (least, most) = (a.min(a + b), a.max(a + b));
            if least >= loss && least + constant > 0 {
                state.clear();
            } else if most <= -gain && most + constant < 0 {
                state.truncate((test == Test::Negative).into());
            } else {
                state[1..].copy_from_slice(&[a, b]);
            }
        };
        let accepts = |state: &[i64]| match *state {
            [0, a, b] if test == Test::Zero => a + b + constant == 0,
            [0, a, b] => a + b + constant < 0,
            _ => state == [0],
        };
        let aligned = Automaton::explored(digits, vars.len(), &[0, 0, 0], step, accepts, budget)?;
        if self.period() == 1 {
            return Ok(aligned);
        }
        // So far it accepts only words of whole periods.
        aligned.minimised(budget)?.projected(&Vec::from_iter(0..vars.len()), budget)
    }

    fn largest_constant(&self) -> i128 {
        32
    }

    fn graph(&self, function: Digital, budget: &Budget) -> Result<Option<Automaton>> {
        if function != Digital::Shift {
            return Ok(None);
        }
        let system = System::Ostrowski(*self);
        // The digits that the result still owes.
        let step = |owed: &mut Vec<usize>, letter| {
            if owed.first() == Some(&system.digit(letter, 1)) {
                owed.remove(0);
                owed.push(system.digit(letter, 0));
            } else {
                owed.clear();
            }
        };
        let nothing = vec![0; self.period()];
        Automaton::explored(system.from(End::Lowest), 2, &nothing, step, |owed| owed == nothing, budget).map(Some)
    }
}

/// ⌊n·√d⌋ for a natural n, in terms of [`Digital::Shift`]. None unless the system's irrational β is in the field of √d.
///
/// By Ostrowski's theorem, ⌊(m + 1)·β⌋ is the number with the digits of m and the numerators of β's convergents as its
/// weights. With a period of p places, that is (shift(m) − Uₚ₋₁·m) / (Uₚ − Uₚ₋₁).
pub fn floor_of_root(system: System, d: i64, n: &Term) -> Option<Term> {
    let System::Ostrowski(quotients) = system else { return None };
    let (period, weights) = (quotients.period(), system.weights_to(1 << 60));
    let [below, once, twice] = [period - 1, period, 2 * period].map(|place| weights[place] as i64);
    // A shift multiplies by about θ, the larger root of θ² − trace·θ + norm, and θ = (Uₚ − Uₚ₋₁)·β + Uₚ₋₁.
    let norm = if period % 2 == 0 { 1 } else { -1 };
    let trace = (twice + norm) / once;
    let discriminant = trace * trace - 4 * norm;
    let ratio =
        d.checked_mul(discriminant).filter(|&product| product > 0 && product.isqrt().pow(2) == product)?.isqrt();
    // √d = (u·β + v) / w.
    let parts = [(2 * (once - below)).checked_mul(ratio)?, (2 * below - trace).checked_mul(ratio)?, discriminant];
    let [u, v, w] = parts.map(|part| Term::Const(part / parts.iter().fold(0, |all, part| part.gcd(&all))));
    let m = u.apply(Op::MULTIPLY, n.clone()).plus(-1);
    let shifted = Term::call(Callee::Digital(Digital::Shift), vec![m.clone()]);
    let floor = shifted.apply(Op::SUBTRACT, Term::Const(below).apply(Op::MULTIPLY, m));
    // Neither dividend is negative, and to say so spares the automata that case.
    let floor = floor.apply(Op::Max, Term::Const(0)).apply(Op::DIVIDE, Term::Const(once - below));
    let root =
        floor.apply(Op::ADD, v.apply(Op::MULTIPLY, n.clone())).apply(Op::Max, Term::Const(0)).apply(Op::DIVIDE, w);
    Some(n.clone().at_most(Term::Const(0)).choose(Term::Const(0), root))
}
