//! Proves a puzzle impossible by invariants in which every goal differs from the start.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::lattice::{self, Invariant, dot};
use super::points::points;
use crate::base::{Budget, Result};
use crate::shape::{Additions, Condition, Relation};

/// How many goals may be compared with the start one by one.
const MAX_LISTED: usize = 100_000;

/// Every goal differs from the start in one of the `exact` sums, or has one of the values listed in `sums`.
#[derive(Default)]
pub struct Separation {
    pub exact: Vec<Invariant>,
    pub sums: Vec<(Invariant, BTreeSet<BigInt>)>,
}

impl Separation {
    fn add(&mut self, invariant: &Invariant, value: BigInt) {
        match self.sums.iter_mut().find(|(own, _)| own == invariant) {
            Some((_, values)) => drop(values.insert(value)),
            None => self.sums.push((invariant.clone(), [value].into())),
        }
    }
}

pub fn separate(puzzle: &Additions, budget: &Budget) -> Result<Option<Separation>> {
    let invariants = lattice::of_moves(&puzzle.moves, puzzle.start.len(), budget)?;
    let exact: Vec<Invariant> = invariants.iter().filter(|invariant| invariant.modulus.is_zero()).cloned().collect();
    let (mut proof, mut listed) = (Separation::default(), vec![]);
    for region in &puzzle.goals {
        if let Some((invariant, value)) = by_equations(puzzle, region, budget)? {
            proof.add(&invariant, value);
        } else if let Some(found) = points(region, &puzzle.natural, budget)? {
            listed.extend(found);
        } else {
            // The sums that are kept exactly may bound what the goal leaves open.
            let kept = exact.iter().filter_map(|invariant| equation(invariant, &puzzle.start));
            let narrower: Vec<Condition> = region.iter().cloned().chain(kept).collect();
            let Some(found) = points(&narrower, &puzzle.natural, budget)? else { return Ok(None) };
            listed.extend(found);
            proof.exact.clone_from(&exact);
        }
        if listed.len() > MAX_LISTED {
            return Ok(None);
        }
    }
    budget.spend(listed.len() * invariants.len())?;
    let differs = |invariant: &Invariant, point: &[i64]| invariant.at(point) != invariant.at(&puzzle.start);
    // One invariant for all makes the shortest proof.
    let for_all = invariants.iter().find(|invariant| listed.iter().all(|point| differs(invariant, point)));
    for point in &listed {
        budget.spend(invariants.len() * point.len())?;
        let Some(invariant) = for_all.or_else(|| invariants.iter().find(|invariant| differs(invariant, point))) else {
            return Ok(None);
        };
        proof.add(invariant, invariant.at(point));
    }
    Ok(Some(proof))
}

fn equation(exact: &Invariant, start: &[i64]) -> Option<Condition> {
    let weights = exact.weights.iter().map(ToPrimitive::to_i64).collect::<Option<_>>()?;
    Some(Condition { weights, constant: (-exact.at(start)).to_i64()?, relation: Relation::Zero })
}

/// A combination of a region's equations and congruences that every move keeps and the start fails, with its value
/// in the region. There is one exactly when no integer counts of the moves, even negative ones, meet them all.
fn by_equations(puzzle: &Additions, region: &[Condition], budget: &Budget) -> Result<Option<(Invariant, BigInt)>> {
    let equations: Vec<&Condition> = region.iter().filter(|one| one.relation != Relation::AtLeastZero).collect();
    let mut rows: Vec<Vec<BigInt>> =
        puzzle.moves.iter().map(|added| equations.iter().map(|one| dot(&one.weights, added)).collect()).collect();
    for (at, one) in equations.iter().enumerate() {
        if let Relation::MultipleOf(modulus) = one.relation {
            rows.push((0..equations.len()).map(|j| if j == at { modulus } else { 0 }.into()).collect());
        }
    }
    for mix in lattice::invariants(rows, equations.len(), budget)? {
        let mixed = |part: &dyn Fn(&Condition) -> i64| {
            dot(&mix.weights, &equations.iter().map(|one| part(one)).collect::<Vec<_>>())
        };
        let weights = (0..puzzle.start.len()).map(|at| mixed(&|one| one.weights[at])).collect();
        let mut invariant = Invariant { weights, modulus: mix.modulus.clone() };
        let unit = invariant.normalise();
        let value = invariant.reduced(-mixed(&|one| one.constant) * unit);
        if value != invariant.at(&puzzle.start) {
            return Ok(Some((invariant, value)));
        }
    }
    Ok(None)
}
