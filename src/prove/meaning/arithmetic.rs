//! The arithmetic operators, case by case.

use super::Reader;
use super::cases::{Case, Cases};
use crate::base::Result;
use crate::prove::sum::{Gate, Sum, Test, bounded};
use crate::prove::{Proof, Relation, System, out_of_reach};
use crate::shape::{Op, Term};

impl Reader<'_> {
    pub(super) fn operation(&mut self, op: Op, a: &Term, b: &Term) -> Proof<Cases> {
        let (a, b) = (self.value(a)?, self.value(b)?);
        let (mut cases, mut fails) = (vec![], a.fails.or(&b.fails, self.logic)?);
        for (a, b) in a.cases.iter().flat_map(|a| b.cases.iter().map(move |b| (a, b))) {
            let both = a.within(&b.guard, &b.hidden, self.logic)?;
            if both.guard.is_empty() {
                continue;
            }
            let result = self.applied(op, &a.sum, &b.sum)?;
            fails = fails.or(&both.meets(&result.fails, self.logic)?, self.logic)?;
            for case in &result.cases {
                cases.push(case.within(&both.guard, &both.hidden, self.logic)?);
            }
        }
        Ok(Cases { cases, fails })
    }

    fn applied(&mut self, op: Op, a: &Sum, b: &Sum) -> Proof<Cases> {
        let power = |base: i128, exponent: i128| bounded(exponent.try_into().ok().and_then(|n| base.checked_pow(n)));
        let system = self.logic.digits.system;
        let sum = match (op, a.as_constant(), b.as_constant()) {
            (Op::XOR | Op::AND, None, _) | (Op::XOR | Op::AND, _, None) if system != System::BINARY => {
                return out_of_reach(format!("`xor` or `&` in {system} digits"));
            }
            (Op::ADD, ..) => a.plus(1, b)?,
            (Op::SUBTRACT, ..) => a.plus(-1, b)?,
            (Op::XOR, ..) => Sum::bits(Gate::Xor, a, b),
            (Op::AND, ..) => Sum::bits(Gate::And, a, b),
            (Op::MULTIPLY, Some(factor), _) => b.times(factor)?,
            (Op::MULTIPLY, _, Some(factor)) => a.times(factor)?,
            (Op::MULTIPLY, ..) => return out_of_reach("a product of two variables"),
            (Op::Min | Op::Max, ..) => {
                let is_less = a.plus(-1, b)?.is(Test::Negative, self.logic)?;
                let (if_less, otherwise) = if op == Op::Min { (a, b) } else { (b, a) };
                let cases = vec![Case::new(is_less.not(), otherwise.clone()), Case::new(is_less, if_less.clone())];
                return Ok(Cases { cases, fails: Relation::constant(false) });
            }
            (Op::DIVIDE | Op::REMAINDER, _, Some(0)) | (Op::SHIFT_LEFT | Op::SHIFT_RIGHT, _, Some(..0)) => {
                return Ok(Cases { cases: vec![], fails: Relation::constant(true) });
            }
            (Op::REMAINDER, _, Some(divisor @ 1..)) if divisor.count_ones() == 1 && system == System::BINARY => {
                Sum::bits(Gate::And, a, &Sum::constant(divisor - 1))
            }
            (Op::REMAINDER, _, Some(divisor)) => {
                let mut value = self.quotient(a, divisor)?;
                for case in &mut value.cases {
                    case.sum = a.plus(-divisor, &case.sum)?;
                }
                return Ok(value);
            }
            (Op::DIVIDE, _, Some(divisor)) => return Ok(self.quotient(a, divisor)?),
            (Op::DIVIDE, ..) => return out_of_reach("a division by a variable"),
            (Op::REMAINDER, ..) => return out_of_reach("a remainder by a variable"),
            (Op::SHIFT_LEFT, _, Some(places)) => a.times(power(2, places)?)?,
            (Op::SHIFT_RIGHT, _, Some(places)) => return Ok(self.quotient(a, power(2, places)?)?),
            (Op::SHIFT_LEFT | Op::SHIFT_RIGHT, ..) => return out_of_reach("a shift by a variable"),
            (Op::POWER, _, Some(0)) => Sum::constant(1),
            (Op::POWER, _, Some(1)) => a.clone(),
            (Op::POWER, Some(base), Some(exponent @ 2..)) => Sum::constant(power(base, exponent)?),
            (Op::POWER, _, Some(..0)) => return out_of_reach("a negative power"),
            (Op::POWER, _, Some(_)) => return out_of_reach("a power of a variable"),
            (Op::POWER, ..) => return out_of_reach("a variable exponent"),
            _ => return out_of_reach("an operator that is not on integers"),
        };
        Ok(sum.into())
    }

    /// For k > 0, ⌊a / k⌋ is the q with 0 ≤ a − k·q < k.
    fn quotient(&mut self, dividend: &Sum, divisor: i128) -> Result<Cases> {
        let (dividend, divisor) = (dividend.times(divisor.signum())?, divisor.abs());
        if let Some(dividend) = dividend.as_constant() {
            return Ok(Sum::constant(dividend.div_euclid(divisor)).into());
        }
        if divisor == 1 {
            return Ok(dividend.into());
        }
        let var = self.fresh();
        let mut cases = vec![];
        let signs: &[bool] = if dividend.is_natural() { &[false] } else { &[false, true] };
        for &is_negative in signs {
            let sum = Sum::signed(var, is_negative);
            let rest = dividend.plus(-divisor, &sum)?;
            let is_small = rest.shifted(-divisor)?.is(Test::Negative, self.logic)?;
            let guard = rest.is(Test::Negative, self.logic)?.not().and(&is_small, self.logic)?;
            cases.push(Case { guard, sum, hidden: vec![var] });
        }
        Ok(Cases { cases, fails: Relation::constant(false) })
    }
}
