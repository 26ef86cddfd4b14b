//! Members of the set that an automaton accepts.

use num_bigint::BigUint;

use super::Automaton;
use crate::base::{Budget, Map, Result};

type Tuple = Vec<BigUint>;

impl Automaton {
    /// The member with the least largest entry, and of those the first lexicographically.
    pub(in crate::prove) fn least(&self, budget: &Budget) -> Result<Option<Tuple>> {
        if self.accepts[0] {
            return Ok(Some(vec![BigUint::ZERO; self.tracks]));
        }
        let distances = self.distances(budget)?;
        if distances[0] == u32::MAX {
            return Ok(None);
        }
        let mut candidates = vec![];
        for top in 0..self.tracks {
            candidates.extend(self.least_led_by(top, &distances, budget)?);
        }
        Ok(candidates.into_iter().min().map(|(_, tuple)| tuple))
    }

    /// The fewest letters from each state to acceptance, or `u32::MAX`. Sweeping backwards settles a chain at once.
    pub(super) fn distances(&self, budget: &Budget) -> Result<Vec<u32>> {
        let mut distances: Vec<_> = self.accepts.iter().map(|&accepts| if accepts { 0 } else { u32::MAX }).collect();
        let mut has_fallen = true;
        while std::mem::take(&mut has_fallen) {
            budget.spend(self.next.len())?;
            for state in (0..self.states()).rev() {
                let nearest = self.row(state).iter().map(|&target| distances[target as usize]).fold(u32::MAX, u32::min);
                if nearest.saturating_add(1) < distances[state] {
                    distances[state] = nearest + 1;
                    has_fallen = true;
                }
            }
        }
        Ok(distances)
    }

    /// Of the shortest members whose largest entry is on track `top`, the least, after that entry.
    ///
    /// Tuples with the same high digits compare as their low digits do. So it is enough to keep the best low digits
    /// for each state and each set of tracks that are so far above `top`.
    fn least_led_by(&self, top: usize, distances: &[u32], budget: &Budget) -> Result<Option<(BigUint, Tuple)>> {
        let mut best = Map::from_iter([((0, 0), vec![BigUint::ZERO; self.tracks])]);
        for (place, left) in (0..distances[0]).rev().enumerate() {
            for ((state, above), low) in std::mem::take(&mut best) {
                budget.spend(self.letters())?;
                for (letter, &target) in self.row(state).iter().enumerate() {
                    if distances[target as usize] == left {
                        let above = if letter >> top & 1 == 1 { above & letter } else { above | letter };
                        let tuple = extended(&low, place, letter);
                        let kept = best.entry((target as usize, above)).or_insert_with(|| tuple.clone());
                        if (&tuple[top], &tuple) < (&kept[top], &*kept) {
                            *kept = tuple;
                        }
                    }
                }
            }
        }
        Ok(best.into_iter().filter(|((_, above), _)| *above == 0).map(|(_, tuple)| (tuple[top].clone(), tuple)).min())
    }

    /// All the members in lexicographic order, unless there are more than `most`.
    pub(in crate::prove) fn members(&self, most: usize, budget: &Budget) -> Result<Option<Vec<Tuple>>> {
        let live = self.reaching(self.accepts.clone(), &Vec::from_iter(0..self.letters()), budget)?;
        let goes_on = |state| self.row(state)[1..].iter().any(|&target| live[target as usize]);
        let has_longer = self.reaching((0..self.states()).map(goes_on).collect(), &[0], budget)?;
        let zero = vec![BigUint::ZERO; self.tracks];
        let mut members = Vec::from_iter(self.accepts[0].then(|| zero.clone()));
        // Each of these is the low digits of a further member.
        let mut open = vec![(0, zero)];
        let mut place = 0;
        while !open.is_empty() {
            for (state, low) in std::mem::take(&mut open) {
                budget.spend(self.letters())?;
                for (letter, &target) in self.row(state).iter().enumerate() {
                    if letter != 0 && self.accepts[target as usize] {
                        members.push(extended(&low, place, letter));
                    }
                    if has_longer[target as usize] {
                        open.push((target as usize, extended(&low, place, letter)));
                    }
                }
                if members.len() + open.len() > most {
                    return Ok(None);
                }
            }
            place += 1;
        }
        members.sort();
        Ok(Some(members))
    }
}

fn extended(low: &[BigUint], place: usize, letter: usize) -> Tuple {
    let mut tuple = low.to_vec();
    for (track, entry) in tuple.iter_mut().enumerate() {
        entry.set_bit(place as u64, letter >> track & 1 == 1);
    }
    tuple
}
