//! The mex and the nim product.

use num_bigint::BigUint;
use num_traits::One;
use smallvec::{SmallVec, smallvec};

/// The least natural number that is not among at most `count` values.
pub fn mex(values: impl IntoIterator<Item = usize>, count: usize) -> usize {
    let mut seen: SmallVec<[bool; 64]> = smallvec![false; count];
    for value in values {
        if let Some(flag) = seen.get_mut(value) {
            *flag = true;
        }
    }
    seen.iter().position(|&flag| !flag).unwrap_or(count)
}

/// Splits both factors at a Fermat power F, for which F ⊗ F = F ⊕ F/2 and F ⊗ x = F·x when x < F (Conway).
pub fn product(a: &BigUint, b: &BigUint) -> BigUint {
    if a.bits() <= 1 || b.bits() <= 1 {
        return a * b;
    }
    let half = a.bits().max(b.bits()).next_power_of_two() / 2;
    let split = |x: &BigUint| (x >> half, x - ((x >> half) << half));
    let ((a_high, a_low), (b_high, b_low)) = (split(a), split(b));
    let low = product(&a_low, &b_low);
    let mixed = product(&(&a_high ^ &a_low), &(&b_high ^ &b_low)) ^ &low;
    let high = product(&product(&a_high, &b_high), &(BigUint::one() << (half - 1)));
    (mixed << half) ^ low ^ high
}
