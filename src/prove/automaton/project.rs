//! Existential quantification, by the subset construction.

use super::{Automaton, MOST_CELLS, Numbering, translation};
use crate::base::{Budget, Error, Result};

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

        let mut projected = Automaton::without_states(kept.len())?;
        let mut subsets = Numbering::<u32>::default();
        subsets.number(&[0]);
        let mut is_in_set = vec![false; self.states()];
        while projected.states() < subsets.count() {
            let number = projected.states();
            projected.add_state(subsets.slice(number).iter().any(|&state| accepts[state as usize]), budget)?;
            for letter in 0..groups.len() {
                set.clear();
                for &state in subsets.slice(number) {
                    let cell = (state as usize) << kept.len() | letter;
                    for &target in &targets[starts[cell] as usize..starts[cell + 1] as usize] {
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
