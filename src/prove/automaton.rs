//! Finite automata that read tuples of naturals, a digit of each at a step.

mod counting;
mod numbering;
mod subsets;
mod witness;

use std::hash::Hash;

use num_bigint::BigUint;
pub(super) use numbering::Numbering;

use super::digits::{Digits, End, System};
use crate::base::{Budget, Error, Map, Result};

const MOST_LETTERS: usize = 1 << 13;
const MOST_STATES: usize = 500_000;
const MOST_CELLS: usize = 1 << 26;
/// A refinement that is still going on after so many rounds is working along a chain, one state a round.
const ROUNDS_BEFORE_DISTANCES: usize = 16;

/// Complete, starting in state 0, and closed under padding with zeros.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    pub digits: Digits,
    pub tracks: usize,
    /// The radix to the power of the tracks. The digit of track `i` counts radix^i.
    pub letters: usize,
    /// By state, then by letter.
    pub next: Vec<u32>,
    pub accepts: Vec<bool>,
}

impl Automaton {
    /// It accepts every word or none.
    pub fn constant(digits: Digits, tracks: usize, accepts: bool) -> Result<Automaton> {
        let none = Automaton::without_states(digits, tracks)?;
        Ok(Automaton { next: vec![0; none.letters], accepts: vec![accepts], ..none })
    }

    pub fn states(&self) -> usize {
        self.accepts.len()
    }

    pub fn has(&self, tuple: &[BigUint]) -> bool {
        let mut letters = self.digits.system.spelled(tuple);
        if self.digits.first == End::Highest {
            letters.reverse();
        }
        self.accepts[letters.into_iter().fold(0, |state, letter| self.row(state)[letter] as usize)]
    }

    /// The reachable states only, numbered breadth-first, so that equal sets give equal automata.
    pub fn minimised(&self, budget: &Budget) -> Result<Automaton> {
        let classes = self.classes(budget)?;
        let mut numbers = vec![u32::MAX; self.states()];
        numbers[classes[0] as usize] = 0;
        let mut members = vec![0];
        let mut minimal = Automaton::without_states(self.digits, self.tracks)?;
        while let Some(&state) = members.get(minimal.states()) {
            minimal.add_state(self.accepts[state], budget)?;
            for &target in self.row(state) {
                let number = &mut numbers[classes[target as usize] as usize];
                if *number == u32::MAX {
                    *number = members.len() as u32;
                    members.push(target as usize);
                }
                minimal.next.push(*number);
            }
        }
        Ok(minimal)
    }

    /// Moore's refinement: two states get one number exactly when they accept the same words.
    fn classes(&self, budget: &Budget) -> Result<Vec<u32>> {
        let mut classes: Vec<u32> = self.accepts.iter().map(|&accepts| accepts.into()).collect();
        let mut refined = classes.clone();
        let (mut signatures, mut signature, mut count) = (Numbering::default(), vec![], 0);
        for round in 0.. {
            // States that accept the same words are equally far from acceptance.
            let distances = if round == ROUNDS_BEFORE_DISTANCES { self.distances(budget)? } else { vec![] };
            for (state, class) in refined.iter_mut().enumerate() {
                budget.spend(self.letters)?;
                signature.clear();
                signature.push(classes[state]);
                signature.extend(distances.get(state));
                signature.extend(self.row(state).iter().map(|&target| classes[target as usize]));
                *class = signatures.number(&signature);
            }
            if signatures.count() == count || signatures.count() == self.states() {
                break;
            }
            count = signatures.count();
            signatures.clear();
            std::mem::swap(&mut classes, &mut refined);
        }
        Ok(refined)
    }

    /// The start of a construction, which then calls `add_state` before it appends each row.
    pub(super) fn without_states(digits: Digits, tracks: usize) -> Result<Automaton> {
        let letters = digits.system.radix().saturating_pow(tracks as u32);
        if letters > MOST_LETTERS {
            return Err(Error::too_large(format!("an automaton would need more than {MOST_LETTERS} letters")));
        }
        Ok(Automaton { digits, tracks, letters, next: vec![], accepts: vec![] })
    }

    /// The automaton whose states are the lists to which steps lead from the start; not minimal.
    pub(super) fn explored<T: Copy + Default + Eq + Hash>(
        digits: Digits,
        tracks: usize,
        start: &[T],
        mut step: impl FnMut(&mut Vec<T>, usize),
        mut accepts: impl FnMut(&[T]) -> bool,
        budget: &Budget,
    ) -> Result<Automaton> {
        let (mut automaton, mut states) = (Automaton::without_states(digits, tracks)?, Numbering::default());
        states.number(start);
        let (mut state, mut next) = (vec![], vec![]);
        while automaton.states() < states.count() {
            states.slice(automaton.states()).clone_into(&mut state);
            automaton.add_state(accepts(&state), budget)?;
            for letter in 0..automaton.letters {
                next.clone_from(&state);
                step(&mut next, letter);
                automaton.next.push(states.number(&next));
            }
            // States are counted as they are met, since a large coefficient makes each one lead to many more.
            automaton.has_room_for(states.count())?;
        }
        Ok(automaton)
    }

    fn add_state(&mut self, accepts: bool, budget: &Budget) -> Result<()> {
        self.has_room_for(self.states() + 1)?;
        self.accepts.push(accepts);
        budget.spend(self.letters)
    }

    fn has_room_for(&self, states: usize) -> Result<()> {
        let most = MOST_STATES.min(MOST_CELLS / self.letters);
        if states > most {
            return Err(Error::too_large(format!("an automaton would need more than {most} states")));
        }
        Ok(())
    }

    pub(super) fn row(&self, state: usize) -> &[u32] {
        &self.next[state * self.letters..][..self.letters]
    }

    /// The verdict of each state that no letter leaves.
    pub(super) fn sinks(&self) -> Vec<Option<bool>> {
        let stays = |state| self.row(state).iter().all(|&target| target as usize == state);
        (0..self.states()).map(|state| stays(state).then_some(self.accepts[state])).collect()
    }

    /// The finite set of these tuples; not minimal.
    pub(super) fn listing(
        digits: Digits,
        tracks: usize,
        tuples: &[Vec<BigUint>],
        budget: &Budget,
    ) -> Result<Automaton> {
        const DEAD: u32 = 1;
        const DONE: u32 = 2;
        let mut trie = Automaton::without_states(digits.system.from(End::Lowest), tracks)?;
        let grow = |trie: &mut Automaton, accepts| {
            trie.add_state(accepts, budget)?;
            trie.next.resize(trie.states() * trie.letters, DEAD);
            Ok::<_, Error>(trie.states() as u32 - 1)
        };
        for accepts in [false, false, true] {
            grow(&mut trie, accepts)?;
        }
        trie.next[DONE as usize * trie.letters] = DONE;
        let words: Vec<_> = tuples.iter().map(|tuple| digits.system.spelled(tuple)).collect();
        let places = words.iter().map(Vec::len).max().unwrap_or(0);
        for word in words {
            let mut state = 0;
            for place in 0..=places {
                trie.accepts[state] |= place >= word.len();
                let cell = state * trie.letters + word.get(place).unwrap_or(&0);
                if trie.next[cell] == DEAD {
                    trie.next[cell] = if place == places { DONE } else { grow(&mut trie, false)? };
                }
                state = trie.next[cell] as usize;
            }
        }
        trie.reading(digits.first, budget)
    }

    /// An automaton on `tracks` tracks that feeds its track `sources[i]`, or else zeros, to this one's track `i`.
    pub(super) fn rewired(&self, tracks: usize, sources: &[Option<usize>], budget: &Budget) -> Result<Automaton> {
        let mut rewired = Automaton::without_states(self.digits, tracks)?;
        let letters = translation(self.digits.system, tracks, sources);
        for state in 0..self.states() {
            rewired.add_state(self.accepts[state], budget)?;
            let row = self.row(state);
            rewired.next.extend(letters.iter().map(|&letter| row[letter]));
        }
        Ok(rewired)
    }

    /// Whether the digits of a track ever change the next state.
    pub(super) fn reads(&self, track: usize) -> bool {
        let radix = self.digits.system.radix();
        let unit = radix.pow(track as u32);
        self.next.chunks(unit * radix).any(|targets| targets[unit..] != targets[..targets.len() - unit])
    }

    /// Runs two automata side by side, each wired as in `rewired`; not minimal.
    pub(super) fn product(
        tracks: usize,
        sides: [(&Automaton, &[Option<usize>]); 2],
        verdict: fn(bool, bool) -> bool,
        budget: &Budget,
    ) -> Result<Automaton> {
        let [a, b] = sides.map(|(automaton, _)| automaton);
        assert_eq!(a.digits, b.digits, "both read the same words");
        let mut product = Automaton::without_states(a.digits, tracks)?;
        let [a_letters, b_letters] = sides.map(|(_, sources)| translation(a.digits.system, tracks, sources));
        // All the pairs in which one side has settled the verdict for good are one state.
        let settled = |side: &Automaton, verdict: &dyn Fn(bool, bool) -> bool| -> Vec<Option<bool>> {
            let settles = |own| (verdict(own, false) == verdict(own, true)).then(|| verdict(own, true));
            side.sinks().into_iter().map(|sink| sink.and_then(settles)).collect()
        };
        let (a_settled, b_settled) = (settled(a, &verdict), settled(b, &|own, other| verdict(other, own)));
        let mut sinks = [None; 2];
        let mut pairs = vec![(0, 0)];
        let mut numbers = Map::from_iter([((0, 0), 0)]);
        while let Some(&(p, q)) = pairs.get(product.states()) {
            product.add_state(verdict(a.accepts[p as usize], b.accepts[q as usize]), budget)?;
            let (a_row, b_row) = (a.row(p as usize), b.row(q as usize));
            for (&a_letter, &b_letter) in a_letters.iter().zip(&b_letters) {
                let pair = (a_row[a_letter], b_row[b_letter]);
                let add = || {
                    pairs.push(pair);
                    pairs.len() as u32 - 1
                };
                product.next.push(match a_settled[pair.0 as usize].or(b_settled[pair.1 as usize]) {
                    Some(truth) => *sinks[usize::from(truth)].get_or_insert_with(add),
                    None => *numbers.entry(pair).or_insert_with(add),
                });
            }
        }
        Ok(product)
    }
}

/// For each letter on `tracks` tracks, the letter whose digit `i` is its digit `sources[i]`.
fn translation(system: System, tracks: usize, sources: &[Option<usize>]) -> Vec<usize> {
    let (radix, mut letters) = (system.radix(), vec![0]);
    for track in 0..tracks {
        let unit = sources.iter().rev().fold(0, |unit, source| unit * radix + usize::from(*source == Some(track)));
        letters = (0..radix).flat_map(|digit| letters.iter().map(move |letter| letter + digit * unit)).collect();
    }
    letters
}
