//! The subset construction, for "there exists" and for reading from the other end.

use super::{Automaton, MOST_CELLS, Numbering, translation};
use crate::base::{Budget, Error, Result};
use crate::prove::digits::End;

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

/// A nondeterministic automaton.
struct Guesser {
    starts: Vec<u32>,
    accepts: Vec<bool>,
    /// The targets of each state on each letter, one after another, and where each list ends.
    targets: Vec<u32>,
    ends: Vec<u32>,
    /// A state that accepts every word.
    everything: Option<usize>,
    may_simulate: bool,
}

impl Guesser {
    /// Adds the subsets to an automaton without states.
    fn determinised(&self, mut result: Automaton, budget: &Budget) -> Result<Automaton> {
        let (states, letters) = (self.accepts.len(), result.letters);
        let moves = |state: usize, letter: usize| {
            let cell = state * letters + letter;
            &self.targets[self.ends[cell] as usize..self.ends[cell + 1] as usize]
        };
        let mut simulation: Option<Simulation> = None;
        let mut subsets = Numbering::<u32>::default();
        subsets.number(&self.starts);
        let (mut set, mut is_in_set) = (vec![], vec![false; states]);
        while result.states() < subsets.count() {
            let number = result.states();
            if self.may_simulate && number == FEW_SUBSETS.max(2 * states) && states <= MOST_SIMULATED {
                simulation = Some(Simulation::of(&self.accepts, letters, &moves, budget)?);
            }
            result.add_state(subsets.slice(number).iter().any(|&state| self.accepts[state as usize]), budget)?;
            for letter in 0..letters {
                set.clear();
                for &state in subsets.slice(number) {
                    for &target in moves(state as usize, letter) {
                        if !std::mem::replace(&mut is_in_set[target as usize], true) {
                            set.push(target);
                        }
                    }
                }
                budget.spend(set.len())?;
                let absorbing = self.everything.filter(|&state| is_in_set[state]);
                set.iter().for_each(|&state| is_in_set[state as usize] = false);
                result.next.push(match absorbing {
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
        Ok(result)
    }
}

impl Automaton {
    /// The tuples on the tracks `kept` that some values of the other tracks complete to a member; not minimal.
    /// It is closed under padding, even if this one is not.
    pub(in crate::prove) fn projected(&self, kept: &[usize], budget: &Budget) -> Result<Automaton> {
        let projected = Automaton::without_states(self.digits, kept.len())?;
        let mut groups = vec![vec![]; projected.letters];
        let sources: Vec<_> = kept.iter().copied().map(Some).collect();
        for (letter, seen) in translation(self.digits.system, self.tracks, &sources).into_iter().enumerate() {
            groups[seen].push(letter);
        }
        // A witness may be longer than the tuple that it completes.
        let (starts, accepts) = match self.digits.first {
            End::Lowest => (vec![0], self.reaching(self.accepts.clone(), &groups[0], budget)?),
            End::Highest => (self.reached(&groups[0]), self.accepts.clone()),
        };
        let sinks = self.sinks();
        let (mut targets, mut ends, mut set) = (vec![], vec![0], vec![]);
        for state in 0..self.states() {
            budget.spend(self.letters)?;
            for group in &groups {
                set.clear();
                set.extend(group.iter().map(|&letter| self.row(state)[letter]));
                set.retain(|&target| sinks[target as usize] != Some(false));
                set.sort_unstable();
                set.dedup();
                targets.extend_from_slice(&set);
                ends.push(targets.len() as u32);
            }
        }
        let everything = sinks.iter().position(|&sink| sink == Some(true));
        Guesser { starts, accepts, targets, ends, everything, may_simulate: true }.determinised(projected, budget)
    }

    /// The same set, read from this end.
    pub fn reading(self, first: End, budget: &Budget) -> Result<Automaton> {
        if first == self.digits.first {
            return Ok(self);
        }
        let own = self.minimised(budget)?;
        let (sinks, mut arrows) = (own.sinks(), vec![]);
        for (cell, &target) in own.next.iter().enumerate().filter(|(_, target)| sinks[**target as usize] != Some(false))
        {
            arrows.push((target * own.letters as u32 + (cell % own.letters) as u32, (cell / own.letters) as u32));
        }
        arrows.sort_unstable();
        let guesser = Guesser {
            starts: (0..own.states() as u32).filter(|&state| own.accepts[state as usize]).collect(),
            accepts: (0..own.states()).map(|state| state == 0).collect(),
            ends: (0..=own.next.len() as u32).map(|cell| arrows.partition_point(|its| its.0 < cell) as u32).collect(),
            targets: arrows.into_iter().map(|(_, source)| source).collect(),
            everything: None,
            // By Brzozowski's theorem the subsets are minimal as they are.
            may_simulate: false,
        };
        guesser.determinised(Automaton::without_states(own.digits.reversed(), own.tracks)?, budget)
    }

    /// The states to which words of these letters lead from the start, ascending.
    fn reached(&self, letters: &[usize]) -> Vec<u32> {
        let (mut is_reached, mut open) = (vec![false; self.states()], vec![0]);
        while let Some(state) = open.pop() {
            if !std::mem::replace(&mut is_reached[state], true) {
                open.extend(letters.iter().map(|&letter| self.row(state)[letter] as usize));
            }
        }
        (0..self.states() as u32).filter(|&state| is_reached[state as usize]).collect()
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
