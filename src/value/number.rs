//! Exact arithmetic. Machine integers are checked, and go on as big integers where they overflow.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Surd, Value};
use crate::base::{Error, Result, words};
use crate::ir::Operator;
use crate::theory::Points;

/// No single operation on integers of this size takes much more than a second, so Ctrl-C stays responsive.
pub const MAX_BITS: u64 = 1 << 22;
/// The same for the gcd, whose time is quadratic.
const MAX_GCD_BITS: u64 = 1 << 18;

impl From<BigInt> for Value {
    fn from(n: BigInt) -> Value {
        n.to_i64().map_or_else(|| Value::Big(Arc::new(n)), Value::Int)
    }
}

impl From<BigUint> for Value {
    fn from(n: BigUint) -> Value {
        BigInt::from(n).into()
    }
}

impl From<BigRational> for Value {
    fn from(q: BigRational) -> Value {
        if q.is_integer() { q.into_raw().0.into() } else { Value::Fraction(Arc::new(q)) }
    }
}

impl From<Points> for Value {
    fn from(points: Points) -> Value {
        points.small().map_or_else(|| points.to_rational().into(), Value::Int)
    }
}

impl From<Surd> for Value {
    fn from(surd: Surd) -> Value {
        if surd.b.is_zero() { surd.a.into() } else { Value::Surd(Arc::new(surd)) }
    }
}

macro_rules! from_machine_integer {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(n: $integer) -> Value {
                n.to_i64().map_or_else(|| BigInt::from(n).into(), Value::Int)
            }
        }
    )*};
}

from_machine_integer!(i64, u32, u64, usize);

impl Value {
    pub fn is_integer(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Big(_))
    }

    /// The machine integer that it is.
    #[inline]
    pub fn small(&self) -> Option<i64> {
        if let Value::Int(n) = self { Some(*n) } else { None }
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || matches!(self, Value::Fraction(_) | Value::Surd(_))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Value::Int(n) => *n < 0,
            Value::Big(n) => n.is_negative(),
            Value::Fraction(q) => q.is_negative(),
            Value::Surd(surd) => surd.sign().is_lt(),
            _ => false,
        }
    }

    pub fn as_integer(&self) -> Result<Cow<'_, BigInt>> {
        match self {
            Value::Int(n) => Ok(Cow::Owned((*n).into())),
            Value::Big(n) => Ok(Cow::Borrowed(n)),
            Value::Fraction(_) => {
                Err(self.is_not("an integer").hint("`/` is exact; `a // b` and `⌊a / b⌋` round down"))
            }
            Value::Surd(_) => Err(self.is_not("an integer").hint("round with `floor(x)` or `ceil(x)`")),
            _ => Err(self.is_not("an integer")),
        }
    }

    pub fn as_natural(&self) -> Result<BigUint> {
        let negative = || Error::new(format!("expected a natural number, found the negative {}", self.brief()));
        self.as_integer()?.to_biguint().ok_or_else(negative)
    }

    /// A natural number that is used as a size.
    pub fn as_count(&self) -> Result<usize> {
        let too_large = || {
            Error::too_large(format!(
                "{} is too large for a size or a count: the limit is 2^{} - 1",
                self.brief(),
                isize::BITS - 1
            ))
        };
        self.as_natural()?.to_isize().map(|count| count as usize).ok_or_else(too_large)
    }

    pub fn as_rational(&self) -> Result<Cow<'_, BigRational>> {
        match self {
            Value::Fraction(q) => Ok(Cow::Borrowed(q)),
            Value::Int(_) | Value::Big(_) => Ok(Cow::Owned(self.as_integer()?.into_owned().into())),
            Value::Surd(_) => Err(self.is_not("a rational number")),
            _ => Err(self.is_not("a number")),
        }
    }

    /// Any number.
    pub fn as_surd(&self) -> Result<Cow<'_, Surd>> {
        match self {
            Value::Surd(surd) => Ok(Cow::Borrowed(surd)),
            _ => Ok(Cow::Owned(self.as_rational()?.into_owned().into())),
        }
    }

    /// Machine words, as a measure of what arithmetic on it costs.
    pub fn words(&self) -> usize {
        match self {
            Value::Big(n) => n.bits() as usize / 64,
            Value::Fraction(q) => (q.numer().bits() + q.denom().bits()) as usize / 8,
            Value::Surd(surd) => 16 + surd.bits() as usize,
            _ => 0,
        }
    }
}

fn has_root(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Surd(_), _) | (_, Value::Surd(_)))
}

/// Both must be numbers.
pub fn compare(a: &Value, b: &Value) -> Ordering {
    if has_root(a, b)
        && let (Ok(a), Ok(b)) = (a.as_surd(), b.as_surd())
    {
        return a.compare(&b);
    }
    match (a.as_rational(), b.as_rational()) {
        (Ok(a), Ok(b)) if a.denom() == b.denom() => a.numer().cmp(b.numer()),
        (Ok(a), Ok(b)) => (a.numer() * b.denom()).cmp(&(b.numer() * a.denom())),
        _ => unreachable!("only numbers are compared here"),
    }
}

/// The result, unless it is an error or no machine integer.
#[inline(always)]
pub fn small(operator: Operator, a: i64, b: i64) -> Option<i64> {
    let shift = || u32::try_from(b).ok();
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
        Operator::FloorDivide if a >= 0 && b > 0 => Some((a as u64 / b as u64) as i64),
        Operator::Remainder if a >= 0 && b > 0 => Some((a as u64 % b as u64) as i64),
        Operator::FloorDivide => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
        Operator::Remainder => a.checked_rem(b).map(|_| a.mod_floor(&b)),
        Operator::Power => a.checked_pow(shift()?),
        Operator::Xor => Some(a ^ b),
        Operator::BitAnd => Some(a & b),
        Operator::ShiftLeft => a.checked_shl(shift()?).filter(|shifted| shifted >> b == a),
        Operator::ShiftRight => Some(a >> shift()?.min(63)),
        Operator::Iff | Operator::Implies | Operator::Or | Operator::And => None,
    }
}

/// Any arithmetic operator on two numbers.
pub fn apply(operator: Operator, a: &Value, b: &Value) -> Result<Value> {
    if let (Value::Int(a), Value::Int(b)) = (a, b)
        && let Some(result) = small(operator, *a, *b)
    {
        return Ok(Value::Int(result));
    }
    if matches!(operator, Operator::Divide | Operator::FloorDivide | Operator::Remainder) && *b == Value::Int(0) {
        return Err(Error::new("division by zero"));
    }
    match operator {
        Operator::Power if let Value::Surd(base) = a => Ok(base.power(&*b.as_integer()?)?.into()),
        Operator::Power => power(&*a.as_rational()?, &*b.as_integer()?),
        Operator::Xor => Ok((&*a.as_integer()? ^ &*b.as_integer()?).into()),
        Operator::BitAnd => Ok((&*a.as_integer()? & &*b.as_integer()?).into()),
        Operator::ShiftLeft | Operator::ShiftRight => {
            let (n, places) = (a.as_integer()?, b.as_natural()?.to_u64().unwrap_or(u64::MAX).min(MAX_BITS + 1));
            checked(if operator == Operator::ShiftLeft { &*n << places } else { &*n >> places })
        }
        _ if let Some(result) = small_field(operator, a, b) => Ok(result),
        _ if has_root(a, b) => quadratic_field(operator, &*a.as_surd()?, &*b.as_surd()?),
        _ => field(operator, &*a.as_rational()?, &*b.as_rational()?),
    }
}

fn quadratic_field(operator: Operator, a: &Surd, b: &Surd) -> Result<Value> {
    let quotient = || a.times(&b.reciprocal());
    Ok(match operator {
        Operator::Add => a.plus(b)?.into(),
        Operator::Subtract => a.plus(&b.negated())?.into(),
        Operator::Multiply => a.times(b)?.into(),
        Operator::Divide => quotient()?.into(),
        Operator::FloorDivide => quotient()?.floor().into(),
        _ => a.plus(&b.times(&BigRational::from(-quotient()?.floor()).into())?)?.into(),
    })
}

/// The same as [`field`], where every step fits in two machine words.
fn small_field(operator: Operator, a: &Value, b: &Value) -> Option<Value> {
    let parts = |number: &Value| match number {
        Value::Int(n) => Some(((*n).into(), 1)),
        Value::Fraction(q) => q.numer().to_i128().zip(q.denom().to_i128()),
        _ => None,
    };
    let ((p, q), (r, s)): ((i128, i128), _) = (parts(a)?, parts(b)?);
    let (top, bottom) = match operator {
        Operator::Multiply => (p.checked_mul(r)?, q.checked_mul(s)?),
        Operator::Add => (p.checked_mul(s)?.checked_add(r.checked_mul(q)?)?, q.checked_mul(s)?),
        Operator::Subtract => (p.checked_mul(s)?.checked_sub(r.checked_mul(q)?)?, q.checked_mul(s)?),
        Operator::Divide if r > 0 => (p.checked_mul(s)?, q.checked_mul(r)?),
        Operator::FloorDivide if r > 0 => (p.checked_mul(s)?.div_euclid(q.checked_mul(r)?), 1),
        _ => return None,
    };
    // The values of games have powers of two as denominators, whose common factor takes no division.
    let twos = (top | bottom).trailing_zeros();
    let (mut top, mut bottom) = (top >> twos, bottom >> twos);
    if bottom.count_ones() > 1 {
        let common = Integer::gcd(&top.unsigned_abs(), &bottom.unsigned_abs()) as i128;
        (top, bottom) = (top / common, bottom / common);
    }
    Some(match i64::try_from(top) {
        Ok(whole) if bottom == 1 => Value::Int(whole),
        _ => BigRational::new_raw(top.into(), bottom.into()).into(),
    })
}

fn field(operator: Operator, a: &BigRational, b: &BigRational) -> Result<Value> {
    if operator == Operator::Multiply {
        check_bits((a.numer().bits() + b.numer().bits()).saturating_sub(1))?;
        return fraction(a.numer() * b.numer(), a.denom() * b.denom());
    }
    let (x, y, common) = (a.numer() * b.denom(), b.numer() * a.denom(), a.denom() * b.denom());
    match operator {
        Operator::Add => fraction(x + y, common),
        Operator::Subtract => fraction(x - y, common),
        Operator::Divide => fraction(x, y),
        Operator::FloorDivide => checked(x.div_floor(&y)),
        _ => fraction(x.mod_floor(&y), common),
    }
}

fn power(base: &BigRational, exponent: &BigInt) -> Result<Value> {
    if base.is_zero() && exponent.is_negative() {
        return Err(Error::new("division by zero: 0 has no negative power"));
    }
    let height = base.numer().magnitude().max(base.denom().magnitude());
    let times = if height.is_one() {
        // The base is 0, 1 or -1.
        if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.is_odd()) }
    } else {
        let bits = height.to_f64().filter(|h| h.is_finite()).map_or(height.bits() as f64, f64::log2);
        check_bits((bits * exponent.magnitude().to_f64().unwrap_or(f64::INFINITY)) as u64)?;
        exponent.magnitude().to_u32().expect("a larger exponent is past the limit")
    };
    let result = BigRational::new_raw(base.numer().pow(times), base.denom().pow(times));
    Ok(if exponent.is_negative() { result.recip() } else { result }.into())
}

pub fn check_bits(bits: u64) -> Result<()> {
    if bits > MAX_BITS {
        return Err(Error::too_large(format!(
            "this number is too large: the limit is {} bits",
            words::grouped(MAX_BITS)
        )));
    }
    Ok(())
}

pub fn checked(n: BigInt) -> Result<Value> {
    check_bits(n.bits())?;
    Ok(n.into())
}

/// `bottom` must not be zero.
fn fraction(top: BigInt, bottom: BigInt) -> Result<Value> {
    if bottom.is_one() {
        return checked(top);
    }
    let common = gcd(&top, &bottom)? * bottom.signum();
    let (top, bottom) = (top / &common, bottom / &common);
    check_bits(top.bits().max(bottom.bits()))?;
    Ok(BigRational::new_raw(top, bottom).into())
}

pub fn gcd(a: &BigInt, b: &BigInt) -> Result<BigInt> {
    let (Some(a_twos), Some(b_twos)) = (a.trailing_zeros(), b.trailing_zeros()) else { return Ok((a + b).abs()) };
    let (a, b) = (a.abs() >> a_twos, b.abs() >> b_twos);
    let (less, more) = if a < b { (a, b) } else { (b, a) };
    let rest = more % &less;
    if rest.bits() > MAX_GCD_BITS {
        let limit = words::grouped(MAX_GCD_BITS);
        return Err(Error::too_large(format!(
            "these numbers are too large for a gcd or fraction: the limit is {limit} bits"
        )));
    }
    // The crate's binary gcd is slow on numbers of unlike length, so divide once more.
    Ok(if rest.is_zero() { less } else { (less % &rest).gcd(&rest) } << a_twos.min(b_twos))
}

pub fn negate(a: &Value) -> Result<Value> {
    apply(Operator::Subtract, &Value::Int(0), a)
}

pub fn square_root(a: &Value) -> Result<Value> {
    if a.is_negative() {
        return Err(Error::new(format!("the negative {} has no square root", a.brief())));
    }
    Ok(Surd::root(&*a.as_rational()?)?.into())
}

pub fn floor(a: &Value) -> Result<Value> {
    if let Value::Surd(surd) = a {
        return Ok(surd.floor().into());
    }
    apply(Operator::FloorDivide, a, &Value::Int(1))
}

pub fn ceiling(a: &Value) -> Result<Value> {
    negate(&floor(&negate(a)?)?)
}
