//! Exact numbers, as data files spell them.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use crate::value::Value;

const MOST_DIGITS: usize = 1_000_000;
const MOST_EXPONENT: u32 = 10_000;
/// A word processor turns a hyphen into one of the last two.
pub const SIGNS: [char; 4] = ['+', '-', '−', '–'];

/// An integer, a decimal, which may have an exponent, or a fraction.
pub fn parse(text: &str) -> Option<Value> {
    if let Ok(small) = text.parse() {
        return Some(Value::Int(small));
    }
    let natural = |digits: &str| {
        (digits.len() <= MOST_DIGITS && digits.bytes().all(|digit| digit.is_ascii_digit()))
            .then(|| digits.parse::<BigInt>().ok())?
    };
    let (sign, size) = signed(text);
    if let Some((top, bottom)) = size.split_once('/') {
        let bottom = natural(bottom).filter(|bottom| !bottom.is_zero())?;
        return Some(BigRational::new(natural(top)? * sign, bottom).into());
    }
    let (mantissa, exponent) = size.split_once(['e', 'E']).unwrap_or((size, "0"));
    let (direction, exponent) = signed(exponent);
    let exponent = u32::try_from(natural(exponent)?).ok().filter(|&exponent| exponent <= MOST_EXPONENT)?;
    let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: BigInt = natural(&[whole, places].concat())? * sign;
    let shift = direction * exponent as i32 - places.len() as i32;
    let scale = BigInt::from(10).pow(shift.unsigned_abs());
    Some(if shift >= 0 { (digits * scale).into() } else { BigRational::new(digits, scale).into() })
}

fn signed(text: &str) -> (i32, &str) {
    (if text.starts_with(&SIGNS[1..]) { -1 } else { 1 }, text.strip_prefix(SIGNS).unwrap_or(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        for text in ["-1/8", "−0.125", "–.125", "-125e-3", "-1.25E−1", "-0.00125e+2"] {
            assert!(parse(text) == Some(BigRational::new((-1).into(), 8.into()).into()), "{text}");
        }
        for text in ["", "-", ".", "e5", "1e", "--1", "3–4", "1/0", "1/-2", "1_000", "1e--2", "1e99999"] {
            assert!(parse(text).is_none(), "{text}");
        }
    }
}
