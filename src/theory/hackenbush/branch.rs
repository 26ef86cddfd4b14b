//! The value of a branch, with the closed forms for sums and for ordinal sums with one edge.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::Colour;
use crate::base::{Budget, Result};
use crate::theory::thermograph::dyadic;
use crate::theory::{Form, Forms};

/// Compact values stay out of the store, which would otherwise keep every tail of a long stalk.
#[derive(Clone)]
pub enum Branch {
    Compact(Compact),
    Other(Form),
}

/// numerator / 2^exponent + ups·↑ + *nimber, where the fraction need not be in lowest terms.
#[derive(Clone, Default)]
pub struct Compact {
    numerator: BigInt,
    exponent: u64,
    ups: BigInt,
    nimber: BigUint,
}

impl Default for Branch {
    fn default() -> Branch {
        Branch::Other(Form::ZERO)
    }
}

impl Branch {
    pub fn nimber(nimber: BigUint) -> Branch {
        Branch::Compact(Compact { nimber, ..Compact::default() })
    }

    pub fn nimber_of(form: Form, forms: &Forms) -> Option<BigUint> {
        Compact::of(form, forms).filter(Compact::is_nimber).map(|compact| compact.nimber)
    }

    pub fn form(&self, forms: &mut Forms) -> Form {
        match self {
            Branch::Compact(compact) => forms.nus(&compact.number(), &compact.ups, &compact.nimber),
            Branch::Other(form) => *form,
        }
    }

    /// The steps that one operation on it takes.
    pub fn cost(&self) -> usize {
        match self {
            Branch::Compact(compact) => 8 + (compact.exponent / 64) as usize,
            Branch::Other(_) => 8,
        }
    }

    pub fn add(self, other: Branch, forms: &mut Forms, budget: &Budget) -> Result<Branch> {
        budget.spend(self.cost() + other.cost())?;
        match (self, other) {
            (Branch::Other(Form::ZERO), sum) | (sum, Branch::Other(Form::ZERO)) => Ok(sum),
            (Branch::Compact(g), Branch::Compact(h)) => Ok(Branch::Compact(g.add(h))),
            (g, h) => {
                let (g, h) = (g.form(forms), h.form(forms));
                forms.add(g, h, budget).map(Branch::Other)
            }
        }
    }

    /// This branch on top of one edge, or its own form if there is no closed form for that.
    pub fn raised(self, colour: Colour, forms: &mut Forms) -> std::result::Result<Branch, Form> {
        let mut compact = match self {
            Branch::Compact(compact) => compact,
            Branch::Other(form) => Compact::of(form, forms).ok_or(form)?,
        };
        // By number translation, an edge of one player changes only the number: 1 : (x + ε) = (1 : x) + ε.
        let is_raised = match colour {
            Colour::Blue => compact.raise_number(1),
            Colour::Red => compact.raise_number(-1),
            Colour::Green => compact.raise_nimber(),
        };
        let branch = Branch::Compact(compact);
        if is_raised { Ok(branch) } else { Err(branch.form(forms)) }
    }
}

impl Compact {
    fn of(form: Form, forms: &Forms) -> Option<Compact> {
        let (number, ups, nimber) = forms.as_nus(form)?;
        let (numerator, denominator) = number.into_raw();
        Some(Compact { numerator, exponent: denominator.bits() - 1, ups, nimber })
    }

    fn number(&self) -> BigRational {
        dyadic(&self.numerator, self.exponent)
    }

    fn is_nimber(&self) -> bool {
        self.numerator.is_zero() && self.ups.is_zero()
    }

    fn add(self, other: Compact) -> Compact {
        let exponent = self.exponent.max(other.exponent);
        Compact {
            numerator: (self.numerator << (exponent - self.exponent))
                + (other.numerator << (exponent - other.exponent)),
            exponent,
            ups: self.ups + other.ups,
            nimber: self.nimber ^ other.nimber,
        }
    }

    /// * : *n is *(n + 1). False if it is no nimber.
    fn raise_nimber(&mut self) -> bool {
        let is_nimber = self.is_nimber();
        if is_nimber {
            self.nimber += 1u8;
        }
        is_nimber
    }

    /// Puts `sign` in front of the sign expansion. 1 : x is x + 1 if x ≥ 0, and otherwise (x + n) / 2^(n − 1) for the
    /// least n with x + n > 1. False if that n is too large.
    fn raise_number(&mut self, sign: i8) -> bool {
        if self.numerator.is_zero() || self.numerator.is_negative() == (sign < 0) {
            self.numerator += BigInt::from(sign) << self.exponent;
        } else {
            let Some(whole) = (self.numerator.magnitude() >> self.exponent).to_u64() else { return false };
            let n = whole + 2;
            self.numerator += (BigInt::from(n) * sign) << self.exponent;
            self.exponent += n - 1;
        }
        true
    }
}
