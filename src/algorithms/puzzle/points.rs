//! Lists the integer points of a small region, by narrowing and splitting the range of each entry.

use super::lattice::dot;
use crate::base::{Budget, Result};
use crate::shape::{Condition, Relation};

/// How many entries may be looked at, over all the boxes.
const EFFORT: usize = 20_000_000;
const MAX_POINTS: usize = 10_000;
/// Narrowing may creep on for ever, one unit a round.
const ROUNDS: usize = 4;

/// The least and the greatest value; none where there is no bound.
type Bounds = [Option<i64>; 2];

/// None if they are too many, or are not seen to be bounded.
pub fn points(region: &[Condition], natural: &[bool], budget: &Budget) -> Result<Option<Vec<Vec<i64>>>> {
    let mut boxes: Vec<Vec<Bounds>> = vec![natural.iter().map(|natural| [natural.then_some(0), None]).collect()];
    let (mut found, cost) = (vec![], 1 + ROUNDS * (1 + region.len()) * natural.len());
    for _ in 0..EFFORT / cost {
        budget.spend(cost)?;
        let Some(mut bounds) = boxes.pop() else { return Ok(Some(found)) };
        for condition in region.iter().cycle().take(ROUNDS * region.len()) {
            let signs: &[i128] = match condition.relation {
                Relation::AtLeastZero => &[1],
                Relation::Zero => &[1, -1],
                Relation::MultipleOf(_) => &[],
            };
            for &sign in signs {
                // Overflow only ends a narrowing early.
                let _ = narrow(&mut bounds, condition, sign);
            }
        }
        let ranges: Vec<_> =
            bounds.iter().enumerate().filter_map(|(at, [low, high])| Some((at, (*low)?, (*high)?))).collect();
        if ranges.iter().any(|(_, low, high)| low > high) {
            continue;
        }
        if let Some(&(at, low, high)) = ranges.iter().find(|(_, low, high)| low < high) {
            let middle = ((i128::from(low) + i128::from(high)) >> 1) as i64;
            for (low, high) in [(middle + 1, high), (low, middle)] {
                bounds[at] = [Some(low), Some(high)];
                boxes.push(bounds.clone());
            }
        } else if ranges.len() < bounds.len() || found.len() == MAX_POINTS {
            break;
        } else {
            let point: Vec<i64> = ranges.iter().map(|(_, low, _)| *low).collect();
            if region.iter().all(|condition| meets(condition, &point)) {
                found.push(point);
            }
        }
    }
    Ok(None)
}

fn meets(condition: &Condition, point: &[i64]) -> bool {
    let sum = dot(&condition.weights, point) + condition.constant;
    match condition.relation {
        Relation::AtLeastZero => sum >= 0.into(),
        Relation::Zero => sum == 0.into(),
        Relation::MultipleOf(modulus) => sum % modulus == 0.into(),
    }
}

/// For `sign` times the form to be at least zero, each term must make up what the others, at their greatest, lack.
fn narrow(bounds: &mut [Bounds], condition: &Condition, sign: i128) -> Option<()> {
    let weights =
        || condition.weights.iter().map(|&weight| sign * i128::from(weight)).enumerate().filter(|(_, w)| *w != 0);
    let greatest = |bounds: Bounds, weight: i128| bounds[usize::from(weight > 0)].map(|end| weight * i128::from(end));
    let (mut total, mut unbounded) = (sign * i128::from(condition.constant), 0);
    for (at, weight) in weights() {
        match greatest(bounds[at], weight) {
            Some(term) => total = total.checked_add(term)?,
            None => unbounded += 1,
        }
    }
    for (at, weight) in weights() {
        let others = match (greatest(bounds[at], weight), unbounded) {
            (Some(own), 0) => total.checked_sub(own)?,
            (None, 1) => total,
            _ => continue,
        };
        let (room, [low, high]) = (i64::try_from(others.div_euclid(weight.abs())).ok()?, &mut bounds[at]);
        if weight > 0 {
            *low = (*low).max(Some(room.checked_neg()?));
        } else {
            *high = Some(high.map_or(room, |high| high.min(room)));
        }
    }
    Some(())
}
