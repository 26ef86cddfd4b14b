//! Existential quantification, by the subset construction.

use super::{Automaton, MOST_CELLS, Numbering, translation};
use crate::base::{Budget, Error, Result};

/// With no more subsets than this, finding a simulation would cost more than it saves.
const FEW_SUBSETS: usize = 500;
const MOST_SIMULATED: usize = 12_000;

/// For each state, the set of those that can match its every move. They accept whatever it does, so beside one of
/// them it adds nothing to a subset.
struct Simulation {
    words: usize,
    above: Vec<u64>,
}

impl Simulation {
    fn of<'a>(
        accepts: &[bool],
        letters: usize,
        moves: &impl Fn(usize, usize) -> &'a [u32],
        budget: &Budget,
    ) -> Result<Simulation> {
        let (states, words) = (accepts.len(), accepts.len().div_ceil(64));
        let mut own = Simulation { words, above: vec![0; states * words] };
        for (state, other) in (0..states).flat_map(|state| (0..states).map(move |other| (state, other))) {
            own.above[state * words + other / 64] |= u64::from(accepts[other] || !accepts[state]) << (other % 64);
        }
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            for state in (0..states).rev() {
                for word in 0..words {
                    let mut rest = own.above[state * words + word];
                    budget.spend(1 + letters * rest.count_ones() as usize)?;
                    while rest != 0 {
                        let (bit, other) = (rest & rest.wrapping_neg(), 64 * word + rest.trailing_zeros() as usize);
                        let matches = |letter| own.are_below(moves(state, letter), moves(other, letter));
                        if !(0..letters).all(matches) {
                            own.above[state * words + word] ^= bit;
                            has_shrunk = true;
                        }
                        rest ^= bit;
                    }
                }
            }
        }
        Ok(own)
    }

    fn is_below(&self, state: u32, other: u32) -> bool {
        self.above[state as usize * self.words + other as usize / 64] >> (other % 64) & 1 == 1
    }

    fn are_below(&self, states: &[u32], others: &[u32]) -> bool {
        states.iter().all(|&state| others.iter().any(|&other| self.is_below(state, other)))
    }

    /// Of states that match each other, the first stays. A state that is dropped has one above it that is kept, so
    /// only those are compared with.
    fn prune(&self, set: &mut Vec<u32>) {
        let mut kept = 0;
        for next in 0..set.len() {
            let state = set[next];
            if set[..kept].iter().any(|&other| self.is_below(state, other)) {
                continue;
            }
            for earlier in 0..std::mem::take(&mut kept) {
                if !self.is_below(set[earlier], state) {
                    set[kept] = set[earlier];
                    kept += 1;
                }
            }
            set[kept] = state;
            kept += 1;
        }
        set.truncate(kept);
    }
}

impl Automaton {
    /// The tuples on the tracks `kept` that some values of the other tracks complete to a member; not minimal.
    pub(in crate::prove) fn projected(&self, kept: &[usize], budget: &Budget) -> Result<Automaton> {
        let mut groups = vec![vec![]; 1 << kept.len()];
        let sources: Vec<_> = kept.iter().copied().map(Some).collect();
        for (letter, seen) in translation(self.tracks, &sources).into_iter().enumerate() {
            groups[seen].push(letter);
        }
        // A witness may be longer than the tuple that it completes.
        let accepts = self.reaching(self.accepts.clone(), &groups[0], budget)?;
        let sinks = self.sinks();
        let everything = sinks.iter().position(|&sink| sink == Some(true));

        // The live targets of each state on each letter that is left.
        let (mut targets, mut starts, mut set) = (vec![], vec![0], vec![]);
        for state in 0..self.states() {
            budget.spend(self.letters())?;
            for group in &groups {
                set.clear();
                set.extend(group.iter().map(|&letter| self.row(state)[letter]));
                set.retain(|&target| sinks[target as usize] != Some(false));
                set.sort_unstable();
                set.dedup();
                targets.extend_from_slice(&set);
                starts.push(targets.len() as u32);
            }
        }

        let moves = |state: usize, letter: usize| {
            let cell = state << kept.len() | letter;
            &targets[starts[cell] as usize..starts[cell + 1] as usize]
        };
        let mut simulation: Option<Simulation> = None;
        let mut projected = Automaton::without_states(kept.len())?;
        let mut subsets = Numbering::<u32>::default();
        subsets.number(&[0]);
        let mut is_in_set = vec![false; self.states()];
        while projected.states() < subsets.count() {
            let number = projected.states();
            if number == FEW_SUBSETS.max(2 * self.states()) && self.states() <= MOST_SIMULATED {
                simulation = Some(Simulation::of(&accepts, groups.len(), &moves, budget)?);
            }
            projected.add_state(subsets.slice(number).iter().any(|&state| accepts[state as usize]), budget)?;
            for letter in 0..groups.len() {
                set.clear();
                for &state in subsets.slice(number) {
                    for &target in moves(state as usize, letter) {
                        if !std::mem::replace(&mut is_in_set[target as usize], true) {
                            set.push(target);
                        }
                    }
                }
                budget.spend(set.len())?;
                let absorbing = everything.filter(|&state| is_in_set[state]);
                set.iter().for_each(|&state| is_in_set[state as usize] = false);
                projected.next.push(match absorbing {
                    Some(state) => subsets.number(&[state as u32]),
                    None => {
                        set.sort_unstable();
                        if let Some(simulation) = &simulation {
                            simulation.prune(&mut set);
                        }
                        subsets.number(&set)
                    }
                });
                if subsets.cells() > MOST_CELLS {
                    return Err(Error::too_large("an automaton would need too many sets of states"));
                }
            }
        }
        Ok(projected)
    }

    /// Also marks each state from which a word of these letters leads to a marked one.
    pub(super) fn reaching(&self, mut marked: Vec<bool>, letters: &[usize], budget: &Budget) -> Result<Vec<bool>> {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            budget.spend(self.states() * letters.len())?;
            for state in (0..self.states()).rev() {
                if !marked[state] && letters.iter().any(|&letter| marked[self.row(state)[letter] as usize]) {
                    marked[state] = true;
                    has_grown = true;
                }
            }
        }
        Ok(marked)
    }
}
