//! Exact thermographs, from t = −1 upwards (Siegel, *Combinatorial Game Theory*, II.5).

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::Player;
use crate::base::{Budget, Result};

/// A point (t, x).
type Corner = (BigRational, BigRational);

/// Each wall is given by its corners (t, x), with t ascending from −1 to the temperature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    pub mean: BigRational,
    pub temperature: BigRational,
    pub left: Vec<Corner>,
    pub right: Vec<Corner>,
}

/// The steps that a few operations on small fractions take.
const STEPS_A_CORNER: u64 = 64;

/// numerator / 2^exponent in lowest terms, without a gcd.
pub(super) fn dyadic(numerator: &BigInt, exponent: u64) -> BigRational {
    let twos = numerator.trailing_zeros().map_or(exponent, |twos| twos.min(exponent));
    BigRational::new_raw(numerator >> twos, BigInt::one() << (exponent - twos))
}

pub(super) fn of_number(x: BigRational, budget: &Budget) -> Result<Thermograph> {
    let left = number_wall(&x, 1, budget)?;
    let right = number_wall(&x, -1, budget)?;
    Ok(Thermograph { temperature: BigRational::new_raw((-1).into(), x.denom().clone()), mean: x, left, right })
}

/// The left (`outward` = 1) or right wall of a number. Going down, it turns at the temperature of each position in
/// alternating play, and is oblique and vertical by turns.
fn number_wall(x: &BigRational, outward: i8, budget: &Budget) -> Result<Vec<Corner>> {
    // Everything is counted in units of 1 / 2^exponent.
    let exponent = x.denom().bits() - 1;
    let (mut position, mut wall, mut cold) = (x.numer().clone(), x.numer().clone(), BigInt::one());
    let mut corners = vec![(dyadic(&-&cold, exponent), x.clone())];
    let mut oblique = true;
    while cold != *x.denom() {
        budget.spend((STEPS_A_CORNER + exponent / 16) as usize)?;
        position += &cold * if oblique { -outward } else { outward };
        let colder = BigInt::one() << position.trailing_zeros().map_or(exponent, |twos| twos.min(exponent));
        if oblique {
            wall += (&colder - cold) * outward;
        }
        (cold, oblique) = (colder, !oblique);
        corners.push((dyadic(&-&cold, exponent), dyadic(&wall, exponent)));
    }
    corners.reverse();
    Ok(corners)
}

/// The position at `t` of a wall, which is vertical above its last corner.
pub(super) fn wall_at(wall: &[Corner], t: &BigRational) -> BigRational {
    let above = wall.partition_point(|corner| corner.0 <= *t);
    let (below, x) = &wall[above - 1];
    match wall.get(above) {
        Some((_, next)) if next > x => x + (t - below),
        Some((_, next)) if next < x => x - (t - below),
        _ => x.clone(),
    }
}

/// Two walls at one temperature.
struct Level {
    t: BigRational,
    a: BigRational,
    b: BigRational,
}

/// Both walls at every temperature where either has a corner.
fn levels(a: &[Corner], b: &[Corner], budget: &Budget) -> Result<Vec<Level>> {
    let mut temperatures: Vec<&BigRational> = a.iter().chain(b).map(|corner| &corner.0).collect();
    temperatures.sort_unstable();
    temperatures.dedup();
    let level = |t: &BigRational| {
        let level = Level { t: t.clone(), a: wall_at(a, t), b: wall_at(b, t) };
        let bits = t.denom().bits() + level.a.numer().bits() + level.b.numer().bits();
        budget.spend((STEPS_A_CORNER + 8 * bits) as usize).map(|()| level)
    };
    temperatures.into_iter().map(level).collect()
}

/// Where a linear function is zero, from two of its points.
fn root(t0: &BigRational, y0: &BigRational, t1: &BigRational, y1: &BigRational) -> BigRational {
    t0 + (t1 - t0) * y0 / (y0 - y1)
}

/// Adds a corner, in place of the last one if the wall does not turn there. A wall has only three slopes, so the
/// direction tells them apart.
fn extend(wall: &mut Vec<Corner>, corner: Corner) {
    if let [.., before, last] = &wall[..]
        && before.1.cmp(&last.1) == last.1.cmp(&corner.1)
    {
        wall.pop();
    }
    wall.push(corner);
}

/// At each temperature, the wall that `player` prefers.
pub(super) fn best(a: &[Corner], b: &[Corner], player: Player, budget: &Budget) -> Result<Vec<Corner>> {
    let mut wall = vec![];
    let mut previous: Option<(BigRational, BigRational)> = None;
    for level in levels(a, b, budget)? {
        let lead = &level.a - &level.b;
        if let Some((t, earlier)) = previous
            && (&earlier * &lead).is_negative()
        {
            let crossing = root(&t, &earlier, &level.t, &lead);
            let x = wall_at(a, &crossing);
            extend(&mut wall, (crossing, x));
        }
        let x = if lead.is_positive() == (player == Player::Left) { level.a } else { level.b };
        extend(&mut wall, (level.t.clone(), x));
        previous = Some((level.t, lead));
    }
    Ok(wall)
}

/// Taxes the best walls of the options by t, and cuts them off where they meet.
pub(super) fn close(left: &[Corner], right: &[Corner], budget: &Budget) -> Result<Thermograph> {
    let mut taxed = levels(left, right, budget)?;
    for level in &mut taxed {
        level.a -= &level.t;
        level.b += &level.t;
    }
    let apart = taxed.partition_point(|level| level.a > level.b);
    let last = &taxed[apart.saturating_sub(1)];
    let gap = &last.a - &last.b;
    let temperature = match taxed.get(apart) {
        Some(next) if next.a == next.b => next.t.clone(),
        Some(next) => root(&last.t, &gap, &next.t, &(&next.a - &next.b)),
        None => &last.t + gap / BigInt::from(2),
    };
    let mean = wall_at(left, &temperature) - &temperature;
    let (mut left, mut right) = (vec![], vec![]);
    let top = Level { t: temperature.clone(), a: mean.clone(), b: mean.clone() };
    for level in taxed.into_iter().take(apart).chain([top]) {
        extend(&mut left, (level.t.clone(), level.a));
        extend(&mut right, (level.t, level.b));
    }
    Ok(Thermograph { mean, temperature, left, right })
}
