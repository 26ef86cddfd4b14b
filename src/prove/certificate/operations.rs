//! The arithmetic operators, as definitions of their results.

use super::value::Value;
use super::writer::Writer;
use crate::prove::{Proof, out_of_reach};
use crate::shape::Op;

impl Writer<'_> {
    pub(super) fn operation(&mut self, op: Op, a: Value, b: Value) -> Proof<Value> {
        let power =
            |base: i128, exponent: i128| exponent.try_into().ok().and_then(|exponent| base.checked_pow(exponent));
        Ok(match (op, a.as_constant(), b.as_constant()) {
            (Op::ADD, ..) => a.plus(1, &b),
            (Op::SUBTRACT, ..) => a.plus(-1, &b),
            (Op::MULTIPLY, Some(factor), _) => b.times(factor),
            (Op::MULTIPLY, _, Some(factor)) => a.times(factor),
            (Op::SHIFT_LEFT, _, Some(places)) if let Some(factor) = power(2, places) => a.times(factor),
            (Op::SHIFT_RIGHT, _, Some(places)) if let Some(divisor) = power(2, places) => self.quotient(&a, divisor)?,
            (Op::DIVIDE, _, Some(divisor)) if divisor != 0 => self.quotient(&a, divisor)?,
            (Op::REMAINDER, _, Some(divisor)) if divisor != 0 => {
                self.remainder(&a.times(divisor.signum()), divisor.abs())?.times(divisor.signum())
            }
            (Op::POWER, Some(base), Some(exponent)) if let Some(power) = power(base, exponent) => {
                Value::constant(power)
            }
            (Op::POWER, _, Some(0)) => Value::constant(1),
            (Op::POWER, _, Some(1)) => a,
            (Op::Min | Op::Max, ..) => self.extreme(op, a, b)?,
            (Op::XOR, Some(a), Some(b)) => Value::constant(a ^ b),
            (Op::AND, Some(a), Some(b)) => Value::constant(a & b),
            (Op::XOR, ..) => self.xor(&a, &b)?,
            // The sum is the nim-sum and twice the carries.
            (Op::AND, ..) => self.xor(&a, &b).and_then(|xor| {
                self.such_that(a.is_natural() || b.is_natural(), |this, and| {
                    this.equal(&a.plus(1, &b), &xor.plus(2, and))
                })
            })?,
            _ => return out_of_reach("a term that the proof did not need"),
        })
    }

    /// `min`, `max` or `abs`. Both numbers are raised by what makes them natural.
    fn extreme(&mut self, op: Op, a: Value, b: Value) -> Proof<Value> {
        if a.plus(-1, &b).is_natural() {
            return Ok(if op == Op::Min { b } else { a });
        } else if op == Op::Max && a.plus(1, &b).as_constant() == Some(0) {
            let body = "Plus(b, c, a) | Plus(a, c, b) /* c = abs(a - b) */";
            let name = self.arithmetic.define("Abs".into(), "var2 a, b, c", body);
            return self.such_that(true, |this, size| this.applied(&name, &[a.side(1), a.side(-1), size.clone()]));
        }
        let (name, body, is_natural) = match op {
            Op::Min => ("Min", "AtMost(a, b) & c = a | Less(b, a) & c = b", a.is_natural() && b.is_natural()),
            _ => (
                "Max",
                "AtMost(a, b) & c = b | Less(b, a) & c = a",
                a.is_natural() || b.is_natural() || a.plus(1, &b).is_natural(),
            ),
        };
        let (name, shift) =
            (self.arithmetic.define(name.into(), "var2 a, b, c", body), a.side(-1).plus(1, &b.side(-1)));
        self.such_that(is_natural, |this, result| this.applied(&name, &[&a, &b, result].map(|it| it.plus(1, &shift))))
    }

    fn quotient(&mut self, dividend: &Value, divisor: i128) -> Proof<Value> {
        let (dividend, divisor) = (dividend.times(divisor.signum()), divisor.abs());
        if let Some(dividend) = dividend.as_constant() {
            return Ok(Value::constant(dividend.div_euclid(divisor)));
        }
        if divisor == 1 {
            return Ok(dividend);
        } else if dividend.times(-1).is_natural() {
            // This is a ceiling, which so needs no sign.
            return Ok(self.quotient(&Value::constant(divisor - 1).plus(-1, &dividend), divisor)?.times(-1));
        }
        let (sign, size) = self.sign_and_size(&dividend)?;
        let name = self.division(divisor)?;
        let quotient =
            self.such_that(true, |this, quotient| Ok(format!("{name}({size}, {})", this.named(quotient)?)))?;
        self.choose(false, sign, quotient.clone(), quotient.complement())
    }

    /// The divisor is positive.
    fn remainder(&mut self, dividend: &Value, divisor: i128) -> Proof<Value> {
        if let Some(dividend) = dividend.as_constant().or((divisor == 1).then_some(0)) {
            return Ok(Value::constant(dividend.rem_euclid(divisor)));
        }
        let (sign, size) = self.sign_and_size(dividend)?;
        let (division, is_rest) =
            (self.division(divisor)?, self.equal(&Value::var("a"), &Value::var("b").plus(divisor, &Value::var("q")))?);
        let name = self.arithmetic.define(
            format!("Modulo{divisor}"),
            "var2 a, b",
            &format!("ex2 q: {division}(a, q) & {is_rest}"),
        );
        let rest = self.such_that(true, |this, rest| Ok(format!("{name}({size}, {})", this.named(rest)?)))?;
        self.choose(true, sign, rest.clone(), Value::constant(divisor - 1).plus(-1, &rest))
    }

    /// The predicate that its second number is the first divided by this one, rounded down.
    fn division(&mut self, divisor: i128) -> Proof<String> {
        let body = self.scoped(|this| {
            let rest = this.named(&Value::var("a").plus(-divisor, &Value::var("b")))?;
            this.at_most(&Value::var(&rest), &Value::constant(divisor - 1))
        })?;
        Ok(self.arithmetic.define(format!("DividedBy{divisor}"), "var2 a, b", &body))
    }

    /// The condition that a value is natural, and a variable for it if it is and else for its complement.
    fn sign_and_size(&mut self, value: &Value) -> Proof<(String, String)> {
        let sign = self.at_most(&Value::default(), value)?;
        let size = self.choose(true, sign.clone(), value.clone(), value.complement())?;
        Ok((sign, self.named(&size)?))
    }

    fn xor(&mut self, a: &Value, b: &Value) -> Proof<Value> {
        let ((a_sign, a), (b_sign, b)) = (self.sign_and_size(a)?, self.sign_and_size(b)?);
        let name = self.arithmetic.define("Xor".into(), "var2 a, b, c", "c = (a \\ b) union (b \\ a)");
        let size = self.such_that(true, |this, size| Ok(format!("{name}({a}, {b}, {})", this.named(size)?)))?;
        let sign = if a_sign == b_sign { "true".into() } else { format!("({a_sign} <=> {b_sign})") };
        self.choose(false, sign, size.clone(), size.complement())
    }
}
