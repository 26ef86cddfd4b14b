//! Verifies a map from heaps into a monoid for every sum of those heaps, by the transition algebra of Plambeck and Siegel.
//!
//! The map gives the true outcomes if no move joins two P-elements, and each other sum but the empty one has a move to a
//! P-element. Both depend only on a sum's element and on the elements beside which it has such a move. Those pairs are
//! finitely many, and follow from the pairs of the parts.

use super::monoid::{Monoid, Word, joined};
use crate::base::{Budget, Result};

/// A sum that has a move.
#[derive(Clone)]
pub struct Transition {
    element: usize,
    /// The elements z for which some option, times z, is a P-element; as bits.
    wins_beside: Vec<u64>,
    position: Word,
}

fn bits(count: usize, has: impl Fn(usize) -> bool) -> Vec<u64> {
    let mut words = vec![0; count.div_ceil(64)];
    (0..count).for_each(|z| words[z / 64] |= u64::from(has(z)) << (z % 64));
    words
}

impl Transition {
    /// Of a heap, from the elements of its options. It is not yet known which element the heap has.
    pub fn of(monoid: &Monoid, heap: u32, options: &[usize]) -> Transition {
        let wins_beside =
            bits(monoid.order(), |z| options.iter().any(|&option| monoid.is_lost[monoid.times(option, z)]));
        Transition { element: 0, wins_beside, position: vec![heap] }
    }

    pub fn at(&self, element: usize) -> Transition {
        Transition { element, ..self.clone() }
    }

    fn wins_beside(&self, z: usize) -> bool {
        self.wins_beside[z / 64] >> (z % 64) & 1 == 1
    }

    /// An element beside which this one is a P-element, and yet has a move to one.
    pub fn clash(&self, monoid: &Monoid, element: usize) -> Option<usize> {
        (0..monoid.order()).find(|&z| monoid.is_lost[monoid.times(element, z)] && self.wins_beside(z))
    }

    fn times(&self, other: &Transition, monoid: &Monoid) -> Transition {
        let wins =
            |z| self.wins_beside(monoid.times(other.element, z)) || other.wins_beside(monoid.times(self.element, z));
        let (element, position) = (monoid.times(self.element, other.element), joined(&self.position, &other.position));
        Transition { element, wins_beside: bits(monoid.order(), wins), position }
    }

    fn wins_no_more_than(&self, other: &Transition) -> bool {
        self.wins_beside.iter().zip(&other.wins_beside).all(|(own, others)| own & !others == 0)
    }
}

/// For each element, the sums with the fewest winning moves. If those have one where they must, all have.
#[derive(Clone)]
pub struct Transitions(Vec<Vec<Transition>>);

impl Transitions {
    pub fn new(monoid: &Monoid) -> Transitions {
        Transitions(vec![vec![]; monoid.order()])
    }

    fn covers(&self, sum: &Transition) -> bool {
        self.0[sum.element].iter().any(|known| known.wins_no_more_than(sum))
    }

    /// Takes in every sum with this heap, which must have no clash. If one of them lacks a winning move, gives that and
    /// changes nothing.
    pub fn add(&mut self, heap: &Transition, monoid: &Monoid, budget: &Budget) -> Result<Option<Word>> {
        if self.covers(heap) {
            return Ok(None);
        }
        let mut wider = self.clone();
        let mut open =
            Vec::from_iter(self.0.iter().flatten().map(|known| known.times(heap, monoid)).chain([heap.clone()]));
        while !open.is_empty() {
            open.sort_by_key(|sum| sum.position.len());
            for sum in std::mem::take(&mut open) {
                budget.spend(monoid.order() + wider.0[sum.element].len())?;
                if !monoid.is_lost[sum.element] && !sum.wins_beside(0) {
                    return Ok(Some(sum.position));
                } else if !wider.covers(&sum) {
                    open.push(sum.times(heap, monoid));
                    wider.0[sum.element].retain(|known| !sum.wins_no_more_than(known));
                    wider.0[sum.element].push(sum);
                }
            }
        }
        *self = wider;
        Ok(None)
    }
}
