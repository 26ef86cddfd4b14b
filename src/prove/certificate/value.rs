//! MONA's variables are naturals, so an integer is a sum of their multiples, of either sign.

use std::collections::BTreeMap;
use std::fmt;

use crate::base::words;

#[derive(Clone, Default)]
pub struct Value {
    pub constant: i128,
    pub multiples: BTreeMap<String, i128>,
}

impl Value {
    pub fn constant(constant: impl Into<i128>) -> Value {
        Value { constant: constant.into(), ..Value::default() }
    }

    pub fn var(name: &str) -> Value {
        Value { constant: 0, multiples: [(name.to_owned(), 1)].into() }
    }

    /// The prover has met the same numbers, and none overflowed.
    pub fn plus(&self, factor: i128, other: &Value) -> Value {
        let mut sum = Value { constant: self.constant + factor * other.constant, ..self.clone() };
        other
            .multiples
            .iter()
            .for_each(|(name, more)| *sum.multiples.entry(name.clone()).or_default() += factor * more);
        sum.multiples.retain(|_, factor| *factor != 0);
        sum
    }

    pub fn times(&self, factor: i128) -> Value {
        Value::default().plus(factor, self)
    }

    /// −1 − n, which in two's complement has the other bits.
    pub fn complement(&self) -> Value {
        Value::constant(-1).plus(-1, self)
    }

    /// Its summands of this sign, without the sign.
    pub fn side(&self, sign: i128) -> Value {
        let mut side = self.times(sign);
        side.constant = side.constant.max(0);
        side.multiples.retain(|_, factor| *factor > 0);
        side
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.multiples.is_empty().then_some(self.constant)
    }

    pub fn as_var(&self) -> Option<&str> {
        let (name, 1) = self.multiples.first_key_value()? else { return None };
        (self.multiples.len() == 1 && self.constant == 0).then_some(name)
    }

    pub fn is_natural(&self) -> bool {
        self.constant >= 0 && self.multiples.values().all(|&factor| factor > 0)
    }
}

impl fmt::Display for Value {
    /// No part of it is negative.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let multiple =
            |(name, factor): (&String, &i128)| if *factor == 1 { name.clone() } else { format!("{factor}*{name}") };
        let constant = (self.constant != 0 || self.multiples.is_empty()).then(|| self.constant.to_string());
        out.write_str(&words::join(self.multiples.iter().map(multiple).chain(constant), " + "))
    }
}
