//! Members of the set that an automaton accepts.

use num_bigint::BigUint;

use super::Automaton;
use crate::base::{Budget, Map, Result};
use crate::prove::digits::End;

type Tuple = Vec<BigUint>;
/// The transitions that shortest members take at one place: the state on the lower side, the letter, and the other.
type Place = Vec<(usize, usize, usize)>;

impl Automaton {
    /// The member with the least largest entry, and of those the first lexicographically.
    pub fn least(&self, budget: &Budget) -> Result<Option<Tuple>> {
        if self.accepts[0] {
            return Ok(Some(vec![BigUint::ZERO; self.tracks]));
        }
        let distances = self.distances(budget)?;
        if distances[0] == u32::MAX {
            return Ok(None);
        }
        let (mut places, mut states) = (vec![], vec![0]);
        for left in (0..distances[0]).rev() {
            budget.spend(states.len() * self.letters)?;
            let mut place: Place = vec![];
            for &state in &states {
                let onward = self.row(state).iter().enumerate().filter(|(_, to)| distances[**to as usize] == left);
                place.extend(onward.map(|(letter, &target)| (state, letter, target as usize)));
            }
            states = place.iter().map(|arrow| arrow.2).collect();
            states.sort_unstable();
            states.dedup();
            places.push(place);
        }
        if self.digits.first == End::Highest {
            places.reverse();
            places.iter_mut().flatten().for_each(|arrow| *arrow = (arrow.2, arrow.1, arrow.0));
        }
        places.iter_mut().for_each(|place| place.sort_unstable());
        let mut candidates = vec![];
        for top in 0..self.tracks {
            candidates.extend(self.least_led_by(top, &places, budget)?);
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
    fn least_led_by(&self, top: usize, places: &[Place], budget: &Budget) -> Result<Option<(BigUint, Tuple)>> {
        let (system, zero) = (self.digits.system, vec![BigUint::ZERO; self.tracks]);
        let mut best: Map<_, _> = places[0].iter().map(|arrow| ((arrow.0, 0usize), zero.clone())).collect();
        for (place, weight) in places.iter().zip(system.weights()) {
            for ((state, before), low) in std::mem::take(&mut best) {
                let own = place[place.partition_point(|arrow| arrow.0 < state)..].iter();
                for &(_, letter, target) in own.take_while(|arrow| arrow.0 == state) {
                    budget.spend(self.tracks)?;
                    let is_above = |track: &usize| {
                        (system.digit(letter, *track), before >> track & 1) > (system.digit(letter, top), 0)
                    };
                    let above = (0..self.tracks).filter(is_above).map(|track| 1 << track).sum();
                    let mut tuple = low.clone();
                    system.add(&mut tuple, letter, &weight);
                    let kept = best.entry((target, above)).or_insert_with(|| tuple.clone());
                    if (&tuple[top], &tuple) < (&kept[top], &*kept) {
                        *kept = tuple;
                    }
                }
            }
        }
        Ok(best.into_iter().filter(|((_, above), _)| *above == 0).map(|(_, tuple)| (tuple[top].clone(), tuple)).min())
    }

    /// All the members in lexicographic order, unless there are more than `most`.
    pub fn members(&self, most: usize, budget: &Budget) -> Result<Option<Vec<Tuple>>> {
        let is_lowest = self.digits.first == End::Lowest;
        let mut goes_on = self.reaching(self.accepts.clone(), &Vec::from_iter(0..self.letters), budget)?;
        if is_lowest {
            // Zeros at the end make no new member.
            let has_digit = |state| self.row(state)[1..].iter().any(|&target| goes_on[target as usize]);
            goes_on = self.reaching((0..self.states()).map(has_digit).collect(), &[0], budget)?;
        }
        let mut words = Vec::from_iter(self.accepts[0].then(Vec::new));
        // Each of these starts a member of its own.
        let mut open = vec![(0, vec![])];
        while !open.is_empty() {
            for (state, word) in std::mem::take(&mut open) {
                budget.spend(self.letters + word.len())?;
                let letters = self.row(state).iter().enumerate().skip(usize::from(!is_lowest && word.is_empty()));
                for (letter, &target) in letters {
                    let longer = || [&word[..], &[letter]].concat();
                    if (letter != 0 || !is_lowest) && self.accepts[target as usize] {
                        words.push(longer());
                    }
                    if goes_on[target as usize] {
                        open.push((target as usize, longer()));
                    }
                }
                if words.len().max(open.len()) > most {
                    return Ok(None);
                }
            }
        }
        words.iter_mut().filter(|_| !is_lowest).for_each(|word| word.reverse());
        let mut members: Vec<_> = words.into_iter().map(|word| self.digits.system.read(self.tracks, word)).collect();
        members.sort_unstable();
        Ok(Some(members))
    }
}
