//! The built-ins about single numbers.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_prime::{PrimalityTestConfig, nt_funcs};
use num_traits::{One, ToPrimitive, Zero};

use super::{Arguments, Host};
use crate::base::{Error, Result};
use crate::ir::Operator;
use crate::value::{Value, number};

/// A primality test cannot be interrupted, and takes about a second at this size.
const MAX_PRIME_BITS: u64 = 10_000;

pub fn abs(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    match &arguments[0] {
        x if x.is_negative() => number::negate(x),
        x if x.is_number() => Ok(x.clone()),
        x => Err(x.is_not("a number")),
    }
}

pub fn floor(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    number::floor(&arguments[0])
}

pub fn ceil(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    number::ceiling(&arguments[0])
}

pub fn isqrt(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok(if let Value::Int(n @ 0..) = arguments[0] { n.isqrt().into() } else { arguments[0].as_natural()?.sqrt().into() })
}

pub fn sqrt(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    number::square_root(&arguments[0])
}

pub fn bit_or(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok((&*arguments[0].as_integer()? | &*arguments[1].as_integer()?).into())
}

pub fn is_square(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok(Value::Bool(match &arguments[0] {
        Value::Int(n @ 0..) => n.isqrt().pow(2) == *n,
        x => x.as_integer()?.to_biguint().is_some_and(|n| n.sqrt().pow(2) == n),
    }))
}

pub fn is_prime(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok(Value::Bool(match &arguments[0] {
        Value::Int(n @ 0..) => nt_funcs::is_prime64(*n as u64),
        x => x.as_integer()?.to_biguint().map_or(Ok(false), |n| is_large_prime(&n))?,
    }))
}

pub fn popcount(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    Ok(match &arguments[0] {
        Value::Int(n @ 0..) => n.count_ones().into(),
        x => x.as_natural()?.count_ones().into(),
    })
}

pub fn int(_: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    match &arguments[0] {
        Value::Bool(truth) => Ok(Value::Int((*truth).into())),
        x @ Value::Text(text) => {
            number::check_bits(text.len() as u64 * 4)?;
            let parsed = text.iter().collect::<String>().trim().parse::<BigInt>();
            parsed.map(Value::from).map_err(|_| Error::new(format!("{} does not spell an integer", x.brief())))
        }
        x => x.as_integer().map(|_| x.clone()).map_err(|error| error.hint("round with `floor(x)` or `ceil(x)`")),
    }
}

fn is_large_prime(n: &BigUint) -> Result<bool> {
    if n.bits() > MAX_PRIME_BITS {
        return Err(Error::too_large(format!("too large for `is_prime`: the limit is {MAX_PRIME_BITS} bits")));
    }
    Ok(nt_funcs::is_prime(n, Some(PrimalityTestConfig::bpsw())).probably())
}

pub fn divisors(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (budget, x) = (host.budget(), &arguments[0]);
    let mut n = x.as_natural()?;
    if n.is_zero() {
        return Err(Error::new("every number divides 0").hint("guard the case with `if n > 0`"));
    }
    // Small primes come out by trial, until what is left is small enough for the crate to factor quickly.
    let mut factors: Vec<(u64, usize)> = vec![];
    for prime in (2u64..1 << 16).take_while(|_| x.words() > 0) {
        let mut times = 0;
        while (&n % prime).is_zero() {
            budget.spend(x.words())?;
            (n, times) = (n / prime, times + 1);
        }
        factors.extend((times > 0).then_some((prime, times)));
    }
    let too_large =
        || Error::too_large(format!("{} is too large to factor: the limit is 2^64 after its small primes", x.brief()));
    factors.extend(nt_funcs::factorize64(n.to_u64().ok_or_else(too_large)?));
    let mut all = vec![Value::Int(1)];
    for (prime, times) in factors {
        let known = all.len();
        budget.reserve::<[Value; 4]>(known.saturating_mul(times))?;
        for index in 0..known * times {
            budget.spend(1 + x.words())?;
            all.push(number::apply(Operator::Multiply, &all[index], &prime.into())?);
        }
    }
    all.sort();
    Ok(Value::list(all))
}

pub fn binomial(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (budget, n, k) = (host.budget(), arguments[0].as_natural()?, arguments[1].as_integer()?);
    let Some(k) = k.to_biguint().filter(|k| *k <= n) else { return Ok(Value::Int(0)) };
    // The result has at least as many bits as there are factors.
    let factors = (&n - &k).min(k).to_u64().unwrap_or(u64::MAX);
    number::check_bits(factors)?;
    let mut result = BigUint::one();
    for i in 0..factors {
        result = result * (&n - i) / (i + 1);
        number::check_bits(result.bits())?;
        budget.spend(result.bits() as usize / 64)?;
    }
    Ok(result.into())
}

fn base(value: &Value) -> Result<BigUint> {
    let radix = value.as_natural()?;
    if radix < 2u8.into() {
        return Err(Error::new(format!("the base must be at least 2, not {radix}")));
    }
    Ok(radix)
}

/// The largest k for which base^k passes a test that all lower powers pass too, and no power above `most`.
fn highest_power(host: &dyn Host, base: BigUint, most: &BigUint, test: impl Fn(&BigUint) -> bool) -> Result<Value> {
    let squares = std::iter::successors(Some(base), |square| (square <= most).then(|| square * square));
    let (mut exponent, mut power) = (0u64, BigUint::one());
    for square in Vec::from_iter(squares.take_while(&test)).into_iter().rev() {
        host.budget().spend(most.bits() as usize / 8)?;
        let higher = &power * square;
        exponent *= 2;
        if test(&higher) {
            (exponent, power) = (exponent + 1, higher);
        }
    }
    Ok(exponent.into())
}

pub fn ilog(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let radix = arguments.option("base").unwrap_or(&Value::Int(2));
    if let (Value::Int(n @ 1..), Value::Int(radix @ 2..)) = (&arguments[0], radix) {
        return Ok(n.ilog(*radix).into());
    }
    let (n, radix) = (arguments[0].as_natural()?, base(radix)?);
    if n.is_zero() {
        return Err(Error::new("0 has no logarithm").hint("guard the case with `if n > 0`"));
    }
    highest_power(host, radix, &n, |power| *power <= n)
}

pub fn valuation(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    if let (Value::Int(n @ 1..), Value::Int(radix @ 2..)) = (&arguments[0], &arguments[1]) {
        return Ok((std::iter::successors(Some(*n), |n| (n % radix == 0).then(|| n / radix)).count() - 1).into());
    }
    let (n, radix) = (arguments[0].as_integer()?, base(&arguments[1])?);
    if n.is_zero() {
        return Err(Error::new("every power divides 0").hint("guard the case with `if n != 0`"));
    }
    highest_power(host, radix, n.magnitude(), |power| n.magnitude().is_multiple_of(power))
}

pub fn fibonacci(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let n = arguments[0].as_natural()?;
    // Each has about log₂ φ = 0.694 bits more than the last.
    number::check_bits(n.to_u64().unwrap_or(u64::MAX) / 1000 * 694)?;
    let (mut own, mut next) = (BigUint::ZERO, BigUint::one());
    for place in (0..n.bits()).rev() {
        host.budget().spend(own.bits() as usize / 8)?;
        (own, next) = (&own * (&next * 2u8 - &own), &own * &own + &next * &next);
        if n.bit(place) {
            (own, next) = (next.clone(), own + next);
        }
    }
    Ok(own.into())
}

pub fn zeckendorf(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (budget, mut rest) = (host.budget(), arguments[0].as_natural()?);
    let words = 1 + rest.bits() as usize / 64;
    budget.reserve::<u64>(words * words * 16)?;
    let (mut own, mut next, mut summands) = (BigUint::one(), BigUint::one(), vec![]);
    while next <= rest {
        budget.spend(words)?;
        (own, next) = (next.clone(), own + next);
    }
    while !rest.is_zero() {
        budget.spend(words)?;
        if own <= rest {
            rest -= &own;
            summands.push(own.clone());
        }
        (own, next) = (next - &own, own);
    }
    Ok(summands.into_iter().collect())
}

pub fn digits(host: &mut dyn Host, arguments: &Arguments) -> Result<Value> {
    let (budget, mut n) = (host.budget(), arguments[0].as_natural()?);
    let radix = base(arguments.option("base").unwrap_or(&Value::Int(10)))?;
    if let Some(small) = radix.to_u32().filter(|&small| small <= 256) {
        return Ok(n.to_radix_be(small).into_iter().map(u32::from).collect());
    }
    let mut lowest_first = vec![];
    while !n.is_zero() || lowest_first.is_empty() {
        budget.spend(n.bits() as usize / 64)?;
        let (rest, digit) = n.div_rem(&radix);
        lowest_first.push(digit);
        n = rest;
    }
    Ok(lowest_first.into_iter().rev().collect())
}
