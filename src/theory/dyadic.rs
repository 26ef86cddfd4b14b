//! Dyadic rationals of any size: the numbers among the short games.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Bound, Neg, RangeBounds};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

/// Binary places of a small number. The 43 bits that remain hold 10^12.
const PLACES: u64 = 84;

/// Each number has one representation, so equality is structural.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dyadic {
    Small(Fixed),
    /// n / 2^k in lowest terms.
    Large(Arc<(BigInt, u64)>),
}

/// The number times 2^`PLACES`. It is aligned as a word, which saves each form 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(8))]
pub struct Fixed(i128);

use Dyadic::{Large, Small};

impl Dyadic {
    pub const ZERO: Dyadic = Small(Fixed(0));

    /// `numerator` / 2^`exponent`.
    fn new(numerator: BigInt, exponent: u64) -> Dyadic {
        let common = numerator.trailing_zeros().map_or(exponent, |zeros| zeros.min(exponent));
        let (numerator, exponent) = (numerator >> common, exponent - common);
        let small = PLACES.checked_sub(exponent).and_then(|shift| numerator.to_i128()?.checked_mul(1 << shift));
        small.map_or_else(|| Large(Arc::new((numerator, exponent))), |x| Small(Fixed(x)))
    }

    /// None unless the denominator is a power of two.
    pub fn from_rational(x: &BigRational) -> Option<Dyadic> {
        let exponent = x.denom().trailing_zeros()?;
        (x.denom().bits() == exponent + 1).then(|| Dyadic::new(x.numer().clone(), exponent))
    }

    pub fn to_rational(&self) -> BigRational {
        let exponent = self.exponent();
        if let Small(Fixed(x)) = *self {
            return BigRational::new_raw((x >> (PLACES - exponent)).into(), (1u128 << exponent).into());
        }
        BigRational::new_raw(self.scaled(exponent), BigInt::one() << exponent)
    }

    pub fn is_zero(&self) -> bool {
        *self == Dyadic::ZERO
    }

    /// The k of n / 2^k in lowest terms.
    fn exponent(&self) -> u64 {
        match self {
            &Small(Fixed(x)) => PLACES.saturating_sub(x.trailing_zeros().into()),
            Large(x) => x.1,
        }
    }

    /// The floor of this number times 2^`places`.
    fn scaled(&self, places: u64) -> BigInt {
        let (numerator, exponent) = match self {
            &Small(Fixed(x)) => (&BigInt::from(x), PLACES),
            Large(x) => (&x.0, x.1),
        };
        if places >= exponent { numerator << (places - exponent) } else { numerator >> (exponent - places) }
    }

    pub fn times(&self, n: &BigInt) -> Dyadic {
        let exponent = self.exponent();
        Dyadic::new(self.scaled(exponent) * n, exponent)
    }

    /// The least multiple of 2^-`places` that is greater than this number.
    fn next_multiple(&self, places: u64) -> Dyadic {
        if let (&Small(Fixed(x)), Some(shift)) = (self, PLACES.checked_sub(places))
            && let Some(next) = (x | ((1 << shift) - 1)).checked_add(1)
        {
            return Small(Fixed(next));
        }
        Dyadic::new(self.scaled(places) + 1, places)
    }

    /// The number born first in an interval, which must not be empty.
    pub fn simplest(low: Bound<&Dyadic>, high: Bound<&Dyadic>) -> Dyadic {
        if (low, high).contains(&Dyadic::ZERO) {
            return Dyadic::ZERO;
        }
        let start = match low {
            Bound::Included(x) | Bound::Excluded(x) if *x >= Dyadic::ZERO => x,
            _ => return -&Dyadic::simplest(high.map(Neg::neg).as_ref(), low.map(Neg::neg).as_ref()),
        };
        if let (Bound::Excluded(&Small(Fixed(low))), Bound::Excluded(&Small(Fixed(high)))) = (low, high)
            && low >> PLACES == (high - 1) >> PLACES
            && low < high - 1
        {
            // With no integer between, it has the bits on which the ends agree, and then a 1.
            let place = (low ^ (high - 1)).ilog2();
            return Small(Fixed((high - 1) >> place << place));
        }
        let first = |places| match low {
            Bound::Included(_) if start.exponent() <= places => start.clone(),
            _ => start.next_multiple(places),
        };
        // Bisect for the fewest binary places that reach into the interval.
        let (mut fewest, mut enough) = match high {
            Bound::Included(end) | Bound::Excluded(end) => (0, start.exponent().max(end.exponent()) + 1),
            Bound::Unbounded => (0, 0),
        };
        while fewest < enough {
            let middle = fewest.midpoint(enough);
            if (low, high).contains(&first(middle)) { enough = middle } else { fewest = middle + 1 }
        }
        first(enough)
    }

    /// Left's option in the canonical form: n - 1 for a positive integer, and (n - 1) / 2^k for n / 2^k.
    pub fn left_option(&self) -> Option<Dyadic> {
        let exponent = self.exponent();
        (exponent > 0 || *self > Dyadic::ZERO).then(|| Dyadic::new(self.scaled(exponent) - 1, exponent))
    }

    /// The length of the sign expansion.
    pub fn birthday(&self) -> BigUint {
        let exponent = self.exponent();
        let whole = self.scaled(exponent).magnitude() >> exponent;
        if exponent == 0 { whole } else { whole + exponent + 1u32 }
    }

    #[cold]
    fn cmp_large(&self, other: &Dyadic) -> Ordering {
        let places = self.exponent().max(other.exponent());
        self.scaled(places).cmp(&other.scaled(places))
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Dyadic) -> Ordering {
        match (self, other) {
            (Small(x), Small(y)) => x.cmp(y),
            _ => self.cmp_large(other),
        }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Dyadic) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: &Dyadic) -> Dyadic {
        if let (&Small(Fixed(x)), &Small(Fixed(y))) = (self, other)
            && let Some(sum) = x.checked_add(y)
        {
            return Small(Fixed(sum));
        }
        let places = self.exponent().max(other.exponent());
        Dyadic::new(self.scaled(places) + other.scaled(places), places)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        match *self {
            Small(x) if let Some(negative) = x.0.checked_neg() => Small(Fixed(negative)),
            _ => self.times(&BigInt::from(-1)),
        }
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_rational().fmt(f)
    }
}
