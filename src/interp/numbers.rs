//! The built-ins about single numbers.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_prime::{PrimalityTestConfig, nt_funcs};
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::Arguments;
use crate::base::{Budget, Error, Result};
use crate::builtin::Builtin;
use crate::ir::Operator;
use crate::value::{Value, number};

/// A primality test cannot be interrupted, and takes about a second at this size.
const MAX_PRIME_BITS: u64 = 10_000;

pub fn call(budget: &Budget, builtin: Builtin, arguments: &Arguments) -> Result<Value> {
    let x = &arguments[0];
    budget.spend(x.words() * 64)?;
    match (builtin, x) {
        (Builtin::Abs, _) if x.as_rational()?.is_negative() => number::negate(x),
        (Builtin::Abs, _) => Ok(x.clone()),
        (Builtin::Floor, _) => number::floor(x),
        (Builtin::Ceil, _) => number::ceiling(x),
        (Builtin::Isqrt, Value::Int(n @ 0..)) => Ok(Value::Int(n.isqrt())),
        (Builtin::Isqrt, _) => Ok(x.as_natural()?.sqrt().into()),
        (Builtin::IsSquare, Value::Int(n @ 0..)) => Ok((n.isqrt().pow(2) == *n).into()),
        (Builtin::IsSquare, _) => Ok(x.as_integer()?.to_biguint().is_some_and(|n| n.sqrt().pow(2) == n).into()),
        (Builtin::IsPrime, Value::Int(n @ 0..)) => Ok(nt_funcs::is_prime64(*n as u64).into()),
        (Builtin::IsPrime, _) => {
            x.as_integer()?.to_biguint().map_or(Ok(false), |n| is_large_prime(&n)).map(Value::Bool)
        }
        (Builtin::Popcount, Value::Int(n @ 0..)) => Ok(n.count_ones().into()),
        (Builtin::Popcount, _) => Ok(x.as_natural()?.count_ones().into()),
        (Builtin::Divisors, _) => divisors(budget, x),
        (Builtin::Binomial, _) => binomial(budget, x.as_natural()?, &*arguments[1].as_integer()?),
        (Builtin::Digits, _) => digits(budget, x.as_natural()?, arguments.option("base").unwrap_or(&Value::Int(10))),
        (_, Value::Bool(truth)) => Ok(Value::Int((*truth).into())),
        (_, Value::Text(text)) => {
            number::check_bits(text.len() as u64 * 4)?;
            let parsed = text.iter().collect::<String>().trim().parse::<BigInt>();
            parsed.map(Value::from).map_err(|_| Error::new(format!("{} does not spell an integer", x.brief())))
        }
        _ => x.as_integer().map(|_| x.clone()).map_err(|error| error.hint("round with `floor(x)` or `ceil(x)`")),
    }
}

fn is_large_prime(n: &BigUint) -> Result<bool> {
    if n.bits() > MAX_PRIME_BITS {
        return Err(Error::too_large(format!("too large for `is_prime`: the limit is {MAX_PRIME_BITS} bits")));
    }
    Ok(nt_funcs::is_prime(n, Some(PrimalityTestConfig::bpsw())).probably())
}

fn divisors(budget: &Budget, x: &Value) -> Result<Value> {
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

fn binomial(budget: &Budget, n: BigUint, k: &BigInt) -> Result<Value> {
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

fn digits(budget: &Budget, mut n: BigUint, base: &Value) -> Result<Value> {
    let radix = base.as_natural()?;
    if radix < 2u8.into() {
        return Err(Error::new(format!("the base must be at least 2, not {radix}")));
    }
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
