//! The subset construction with multiplicities, for "there are at least so many".

use super::{Automaton, MOST_CELLS, Numbering, translation};
use crate::base::{Budget, Error, Result};
use crate::prove::digits::End;

impl Automaton {
    /// For each n in `1..=cap`, the tuples that at least n values of the last track complete to a member; not minimal.
    /// This automaton must be minimal, and accept one word of each length for a member.
    pub(in crate::prove) fn counted(&self, cap: u32, budget: &Budget) -> Result<Vec<Automaton>> {
        let mut result = Automaton::without_states(self.digits, self.tracks - 1)?;
        let (mut groups, sinks) = (vec![vec![]; result.letters], self.sinks());
        let sources = Vec::from_iter((0..result.tracks).map(Some));
        for (letter, seen) in translation(self.digits.system, self.tracks, &sources).into_iter().enumerate() {
            groups[seen].push(letter);
        }
        // A multiset is its states in ascending order, each followed by how many runs end there, up to the cap.
        let mut runs = vec![0; self.states()];
        let mut after = |multiset: &[u32], letters: &[usize]| {
            let mut reached = vec![];
            for (pair, &letter) in multiset.chunks(2).flat_map(|pair| letters.iter().map(move |it| (pair, it))) {
                let target = self.row(pair[0] as usize)[letter];
                if sinks[target as usize] != Some(false) {
                    reached.extend((runs[target as usize] == 0).then_some(target));
                    runs[target as usize] = cap.min(runs[target as usize] + pair[1]);
                }
            }
            reached.sort_unstable();
            Vec::from_iter(reached.into_iter().flat_map(|state| [state, std::mem::take(&mut runs[state as usize])]))
        };
        // A value may be longer than the tuple. Each padding zero admits more values, until the counts stand still.
        let (mut start, mut weights) = (vec![0, 1], Vec::from_iter(self.accepts.iter().map(|&it| u32::from(it))));
        loop {
            budget.spend(self.states() * groups[0].len())?;
            let weight =
                |state| groups[0].iter().map(|&it| weights[self.row(state)[it] as usize]).sum::<u32>().min(cap);
            let padded = match self.digits.first {
                End::Highest => (after(&start, &groups[0]), weights.clone()),
                End::Lowest => (start.clone(), (0..self.states()).map(weight).collect()),
            };
            if (&padded.0, &padded.1) == (&start, &weights) {
                break;
            }
            (start, weights) = padded;
        }
        let (mut multisets, mut counts) = (Numbering::<u32>::default(), vec![]);
        multisets.number(&start);
        while result.states() < multisets.count() {
            let multiset = multisets.slice(result.states()).to_vec();
            counts.push(multiset.chunks(2).map(|pair| pair[1] * weights[pair[0] as usize]).sum::<u32>());
            result.add_state(false, budget)?;
            budget.spend(multiset.len() * self.letters)?;
            result.next.extend(groups.iter().map(|letters| multisets.number(&after(&multiset, letters))));
            if multisets.cells() > MOST_CELLS {
                return Err(Error::too_large("an automaton would need too many counts of states"));
            }
        }
        let at_least =
            |least| Automaton { accepts: counts.iter().map(|&count| count >= least).collect(), ..result.clone() };
        Ok((1..=cap).map(at_least).collect())
    }
}
