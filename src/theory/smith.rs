//! Grundy values where play has cycles (C. A. B. Smith, "Graphs and composite games", 1966).

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::{Outcome, Target};
use crate::base::{Budget, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SmithValue {
    /// It plays as a Nim heap of this size.
    Finite(BigUint),
    /// With the finite values of its options, ascending.
    Infinite(Vec<BigUint>),
}

use SmithValue::{Finite, Infinite};

impl Default for SmithValue {
    fn default() -> SmithValue {
        Finite(BigUint::ZERO)
    }
}

impl SmithValue {
    /// No move in a sum of two infinite values leads to a finite one.
    pub fn plus(&self, other: &SmithValue) -> SmithValue {
        match (self, other) {
            (Finite(a), Finite(b)) => Finite(a ^ b),
            (Finite(heap), Infinite(options)) | (Infinite(options), Finite(heap)) => {
                let mut options = Vec::from_iter(options.iter().map(|option| option ^ heap));
                options.sort();
                Infinite(options)
            }
            (Infinite(_), Infinite(_)) => Infinite(vec![]),
        }
    }

    /// There are at least two copies.
    pub fn times(&self, copies: &BigUint) -> SmithValue {
        let twice = self.plus(self);
        if copies.is_odd() { twice.plus(self) } else { twice }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Finite(heap) if heap.is_zero() => Outcome::P,
            Infinite(options) if !options.iter().any(Zero::is_zero) => Outcome::D,
            _ => Outcome::N,
        }
    }
}

/// The value of each position of a finite graph, from its options.
///
/// The values are given in rising order. A position gets m once each of its options has a lesser value, or a move to m.
/// One that then has neither m nor a move to it is infinite (Fraenkel and Yesha, 1986).
pub fn smith_values(graph: &[Vec<Target<SmithValue>>], budget: &Budget) -> Result<Vec<SmithValue>> {
    let mut parents = vec![vec![]; graph.len()];
    for (parent, options) in graph.iter().enumerate() {
        options.iter().for_each(|option| {
            if let Target::Inner(option) = option {
                parents[*option].push(parent)
            }
        });
    }
    let (mut finite, mut open) = (vec![None; graph.len()], Vec::from_iter(0..graph.len()));
    for level in 0usize.. {
        if open.is_empty() {
            break;
        }
        open = next_level(graph, &parents, level, open, &mut finite, budget)?;
    }
    let value = |(options, own): (&Vec<Target<SmithValue>>, &Option<usize>)| {
        let of_option = |option: &Target<SmithValue>| match option {
            Target::Inner(option) => finite[*option].map(BigUint::from),
            Target::Leaf(Finite(heap)) => Some(heap.clone()),
            Target::Leaf(Infinite(_)) => None,
        };
        let reached = || options.iter().filter_map(of_option).collect::<std::collections::BTreeSet<_>>();
        own.map_or_else(|| Infinite(reached().into_iter().collect()), |heap| Finite(heap.into()))
    };
    Ok(graph.iter().zip(&finite).map(value).collect())
}

/// Gives the value `level` to those of the open positions that have it, and gives the ones that stay open.
fn next_level(
    graph: &[Vec<Target<SmithValue>>],
    parents: &[Vec<usize>],
    level: usize,
    mut open: Vec<usize>,
    finite: &mut [Option<usize>],
    budget: &Budget,
) -> Result<Vec<usize>> {
    let is_level = |heap: &BigUint| heap.to_usize() == Some(level);
    let is_leaf_at_level = |option: &Target<SmithValue>| matches!(option, Target::Leaf(Finite(heap)) if is_level(heap));
    let mut reaches = Vec::from_iter(graph.iter().map(|options| options.iter().any(is_leaf_at_level)));
    let is_in_the_way = |option: &&Target<SmithValue>| match option {
        Target::Inner(option) => finite[*option].is_none() && !reaches[*option],
        Target::Leaf(Finite(heap)) => is_level(heap),
        Target::Leaf(Infinite(options)) => !options.iter().any(is_level),
    };
    // Only an open position can get the value, so no other's count ever falls to 0.
    let mut in_the_way = vec![usize::MAX; graph.len()];
    open.iter().for_each(|&own| in_the_way[own] = graph[own].iter().filter(is_in_the_way).count());
    budget.spend(graph.iter().map(|options| 1 + options.len()).sum())?;
    let mut found = Vec::from_iter(open.iter().copied().filter(|&own| in_the_way[own] == 0));
    while let Some(own) = found.pop() {
        finite[own] = Some(level);
        for &parent in &parents[own] {
            if finite[parent].is_none() && !std::mem::replace(&mut reaches[parent], true) {
                for &earlier in &parents[parent] {
                    in_the_way[earlier] -= 1;
                    found.extend((in_the_way[earlier] == 0).then_some(earlier));
                }
            }
        }
    }
    open.retain(|&own| finite[own].is_none() && reaches[own]);
    Ok(open)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    /// The outcomes of each position plus each Nim heap below `heaps`, by rounds of backward induction.
    fn with_heaps(graph: &[Vec<usize>], heaps: usize) -> Vec<Vec<Outcome>> {
        let mut outcomes = vec![vec![Outcome::D; heaps]; graph.len()];
        for (own, heap) in (0..graph.len()).flat_map(|own| (0..heaps).map(move |heap| (own, heap))).cycle().take(9999) {
            let after =
                || graph[own].iter().map(|&its| outcomes[its][heap]).chain(outcomes[own][..heap].iter().copied());
            if after().any(|its| its == Outcome::P) {
                outcomes[own][heap] = Outcome::N;
            } else if after().all(|its| its == Outcome::N) {
                outcomes[own][heap] = Outcome::P;
            }
        }
        outcomes
    }

    #[test]
    fn the_values_tell_the_outcome_beside_any_heap() {
        let (mut random, budget, mut infinite) = (fastrand::Rng::with_seed(1), Budget::new(Limits::default()), 0);
        for _ in 0..100 {
            // The first five positions have no move to the others, so they can also be given as known.
            let options =
                |own| Vec::from_iter((0..random.usize(..4)).map(|_| random.usize(..if own < 5 { 5 } else { 10 })));
            let graph = Vec::from_iter((0..10).map(options));
            let targets = |own: &[Vec<usize>], target: &dyn Fn(usize) -> Target<SmithValue>| {
                Vec::from_iter(own.iter().map(|options| options.iter().copied().map(target).collect()))
            };
            let values = smith_values(&targets(&graph, &Target::Inner), &budget).unwrap();
            let later =
                |its: usize| its.checked_sub(5).map_or_else(|| Target::Leaf(values[its].clone()), Target::Inner);
            assert_eq!(smith_values(&targets(&graph[5..], &later), &budget).unwrap(), values[5..]);
            for (value, outcomes) in values.iter().zip(with_heaps(&graph, 6)) {
                assert_eq!(Vec::from_iter((0..6u8).map(|heap| value.plus(&Finite(heap.into())).outcome())), outcomes);
                infinite += usize::from(matches!(value, Infinite(_)));
            }
        }
        assert!(infinite > 100);
    }
}
