//! The quadratic irrationals a + b√d, exactly.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use num_bigint::BigInt;
use num_integer::Integer;
use num_prime::nt_funcs;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::base::{Error, Result};

/// Each step takes gcds, which cannot be interrupted.
const MAX_BITS: u64 = 1 << 17;

/// It is rational just if b is 0. Otherwise d is no square, but one past 2^64 may keep a large square factor.
#[derive(Clone)]
pub struct Surd {
    pub a: BigRational,
    pub b: BigRational,
    pub d: BigInt,
}

fn exact_root(n: &BigInt) -> Option<BigInt> {
    Some(n.sqrt()).filter(|root| root * root == *n)
}

/// The k and d with n = k²·d, for a positive n.
fn without_squares(mut n: BigInt) -> (BigInt, BigInt) {
    let mut root = BigInt::one();
    let primes = match n.to_u64() {
        Some(small) => nt_funcs::factorize64(small).into_keys().collect(),
        None => nt_funcs::primes(1000),
    };
    for prime in primes.into_iter().map(BigInt::from) {
        let square = &prime * &prime;
        while n.is_multiple_of(&square) {
            (n, root) = (n / &square, root * &prime);
        }
    }
    exact_root(&n).map_or((root.clone(), n), |rest| (root * rest, BigInt::one()))
}

impl From<BigRational> for Surd {
    fn from(a: BigRational) -> Surd {
        Surd { a, b: BigRational::zero(), d: BigInt::one() }
    }
}

impl Surd {
    /// The square root of a rational that is not negative.
    pub fn root(q: &BigRational) -> Result<Surd> {
        let own = Surd::from(q.clone()).checked()?;
        if q.is_zero() {
            return Ok(own);
        }
        let (root, d) = without_squares(q.numer() * q.denom());
        let b = BigRational::new(root, q.denom().clone());
        Ok(if d.is_one() { b.into() } else { Surd { a: BigRational::zero(), b, d } })
    }

    pub fn golden_ratio() -> Surd {
        let half = BigRational::new(1.into(), 2.into());
        Surd { a: half.clone(), b: half, d: 5.into() }
    }

    pub fn bits(&self) -> u64 {
        [self.a.numer(), self.a.denom(), self.b.numer(), self.b.denom(), &self.d].map(BigInt::bits).iter().sum()
    }

    fn checked(self) -> Result<Surd> {
        if self.bits() > MAX_BITS {
            return Err(Error::too_large(format!("too large for a number with a root: the limit is {MAX_BITS} bits")));
        }
        Ok(self)
    }

    /// The two over one radicand: their b's, and that.
    fn over_one_root(&self, other: &Surd) -> Option<(BigRational, BigRational, BigInt)> {
        if self.b.is_zero() || other.b.is_zero() || self.d == other.d {
            return Some((self.b.clone(), other.b.clone(), if self.b.is_zero() { &other.d } else { &self.d }.clone()));
        }
        let ratio = BigRational::new(exact_root(&(&self.d * &other.d))?, self.d.clone());
        Some((self.b.clone(), &other.b * ratio, self.d.clone()))
    }

    fn unlike(&self, other: &Surd) -> Error {
        Error::new(format!("a number cannot hold both the root of {} and the root of {}", self.d, other.d))
            .hint("an exact number is a + b√d, with one root; compare the two parts, or round each with `floor`")
    }

    pub fn plus(&self, other: &Surd) -> Result<Surd> {
        let (b, more, d) = self.over_one_root(other).ok_or_else(|| self.unlike(other))?;
        Surd { a: &self.a + &other.a, b: b + more, d }.checked()
    }

    pub fn times(&self, other: &Surd) -> Result<Surd> {
        match self.over_one_root(other) {
            Some((b, c, d)) => {
                Surd { a: &self.a * &other.a + &b * &c * &d, b: &self.a * c + b * &other.a, d }.checked()
            }
            None if self.a.is_zero() && other.a.is_zero() => {
                Surd::root(&(&self.d * &other.d).into())?.times(&(&self.b * &other.b).into())
            }
            None => Err(self.unlike(other)),
        }
    }

    pub fn negated(&self) -> Surd {
        Surd { a: -&self.a, b: -&self.b, d: self.d.clone() }
    }

    /// It must not be zero.
    pub fn reciprocal(&self) -> Surd {
        let norm = &self.a * &self.a - self.squared_root();
        Surd { a: &self.a / &norm, b: -&self.b / norm, d: self.d.clone() }
    }

    pub fn power(&self, exponent: &BigInt) -> Result<Surd> {
        let (base, mut power) =
            (if exponent.is_negative() { self.reciprocal() } else { self.clone() }, Surd::from(BigRational::one()));
        for place in (0..exponent.bits()).rev() {
            power = power.times(&power)?;
            if exponent.magnitude().bit(place) {
                power = power.times(&base)?;
            }
        }
        Ok(power)
    }

    /// (b√d)².
    fn squared_root(&self) -> BigRational {
        &self.b * &self.b * &self.d
    }

    /// The integers p, q and r > 0 for which it is (p + q√d) / r.
    pub fn integers(&self) -> [BigInt; 3] {
        let r = self.a.denom().lcm(self.b.denom());
        [(&self.a * &r).to_integer(), (&self.b * &r).to_integer(), r]
    }

    pub fn floor(&self) -> BigInt {
        let [p, q, r] = self.integers();
        let root = (&q * &q * &self.d).sqrt();
        (if q.is_negative() { p - root - 1 } else { p + root }).div_floor(&r)
    }

    /// How it compares with 0.
    pub fn sign(&self) -> Ordering {
        let larger = if &self.a * &self.a > self.squared_root() { &self.a } else { &self.b };
        larger.cmp(&BigRational::zero())
    }

    /// Unlike roots have an order too: a + b√d against c√e goes by the signs, then by the squares.
    pub fn compare(&self, other: &Surd) -> Ordering {
        let a = &self.a - &other.a;
        if let Some((b, c, d)) = self.over_one_root(other) {
            return Surd { a, b: b - c, d }.sign();
        }
        let squares = Surd {
            a: &a * &a + self.squared_root() - other.squared_root(),
            b: &a * &self.b * BigInt::from(2),
            d: self.d.clone(),
        };
        let sign = Surd { a, ..self.clone() }.sign();
        let by_size = if sign == Ordering::Less { squares.sign().reverse() } else { squares.sign() };
        sign.cmp(&other.b.cmp(&BigRational::zero())).then(by_size)
    }

    /// For pictures.
    pub fn approximately(&self) -> Option<f64> {
        let scale = BigInt::one() << 64;
        let scaled = Surd { a: &self.a * &scale, b: &self.b * &scale, d: self.d.clone() };
        BigRational::new(scaled.floor(), scale).to_f64()
    }

    /// `(1 + √5)/2` or `(1 + sqrt(5))/2`.
    pub fn write(&self, out: &mut impl fmt::Write, is_ascii: bool) -> fmt::Result {
        let [p, q, r] = self.integers();
        let root = if is_ascii { format!("sqrt({})", self.d) } else { format!("√{}", self.d) };
        let root = if q.magnitude().is_one() { root } else { format!("{} * {root}", q.magnitude()) };
        let top = match (p.is_zero(), q.is_negative()) {
            (true, is_negative) => format!("{}{root}", if is_negative { "-" } else { "" }),
            (false, is_negative) => format!("{p} {} {root}", if is_negative { '-' } else { '+' }),
        };
        match (r.is_one(), p.is_zero()) {
            (true, _) => write!(out, "{top}"),
            (false, true) => write!(out, "{top}/{r}"),
            (false, false) => write!(out, "({top})/{r}"),
        }
    }
}

impl Hash for Surd {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let square = self.squared_root();
        (self.a.numer(), self.a.denom(), square.numer(), square.denom()).hash(state);
    }
}
