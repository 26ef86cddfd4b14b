//! Learns an automaton from a table. What it proposes fits the table; only a proof says more.
//!
//! A state is known by what the table leaves after the shortest word that reaches it. Each transition goes to a state
//! that agrees with the table as far as the table goes, so every choice among such states fits all the points.

mod residuals;
#[cfg(test)]
mod tests;

use residuals::{EMPTY, FULL, Residual, Residuals};

use super::{Automaton, Proof};
use crate::base::{Budget, Map, Result};

const MOST_TRACKS: usize = 16;
const MOST_TRANSITIONS: usize = 1 << 22;
/// With fewer points for each state, an automaton is only the table in another form.
const POINTS_A_STATE: usize = 16;
const MOST_OPENINGS: usize = 32;

/// The states found so far, breadth-first.
#[derive(Default)]
struct States {
    /// What the table shows of each, and to how many digits.
    known: Vec<(Residual, u32)>,
    accepts: Vec<bool>,
    /// The states that look like a residual of some height, oldest first.
    alike: Map<(Residual, u32), Vec<u32>>,
}

impl States {
    fn add(&mut self, mut residual: Residual, height: u32, residuals: &Residuals) {
        let state = self.known.len() as u32;
        self.known.push((residual, height));
        for height in (1..=height).rev() {
            self.alike.entry((residual, height)).or_default().push(state);
            residual = residuals.shortened(residual);
        }
        self.accepts.push(residual == FULL);
    }
}

/// An automaton that fits a table.
pub struct Learned {
    automaton: Automaton,
    /// The transitions after which the table shows no member, each with a live target that would fit as well.
    openings: Vec<(usize, u32)>,
}

impl Learned {
    pub fn minimal(&self, budget: &Budget) -> Result<Automaton> {
        self.automaton.minimised(budget)
    }

    /// Takes each opening that leaves the set `is_allowed`.
    pub fn widen(&mut self, mut is_allowed: impl FnMut(&Automaton) -> Proof<bool>) -> Proof<()> {
        for (transition, target) in std::mem::take(&mut self.openings) {
            let before = std::mem::replace(&mut self.automaton.next[transition], target);
            if !is_allowed(&self.automaton)? {
                self.automaton.next[transition] = before;
            }
        }
        Ok(())
    }
}

/// What the table suggests, or `None` if it is too small to show an automaton.
/// `points` are exactly the members of the set whose entries are all below `2^bits`.
pub fn learn(tracks: usize, bits: u32, points: &[Vec<u64>], budget: &Budget) -> Result<Option<Learned>> {
    if tracks > MOST_TRACKS || bits > u64::BITS || tracks as u32 * bits > u128::BITS {
        return Ok(None);
    }
    let (residuals, whole) = Residuals::of(tracks, bits, points, budget)?;
    let most = (points.len() / POINTS_A_STATE + 2 * bits as usize).min(MOST_TRANSITIONS >> tracks);
    let mut states = States::default();
    states.add(whole, bits, &residuals);
    let mut seen = vec![];
    while let Some(&(residual, height)) = states.known.get(seen.len() >> tracks) {
        // One digit is for the letter, and at least one must be left to tell its target by.
        if height < 2 || states.known.len() > most {
            return Ok(None);
        }
        budget.spend(1 << tracks)?;
        for letter in 0..1 << tracks {
            let target = (residuals.after(residual, letter), height - 1);
            if !states.alike.contains_key(&target) {
                states.add(target.0, target.1, &residuals);
            }
            seen.push(target);
        }
    }
    let choices: Vec<&[u32]> = seen.iter().map(|target| &states.alike[target][..]).collect();
    let next = choose(tracks, &choices, budget)?;
    let is_dead = |state: u32| states.known[state as usize].0 == EMPTY;
    let mut openings = vec![];
    for (transition, targets) in choices.iter().enumerate().filter(|(transition, _)| is_dead(next[*transition])) {
        let live = targets.iter().filter(|&&target| !is_dead(target));
        openings.extend(live.map(|&target| (transition, target)));
        // So many show only that the table is too small.
        if openings.len() > MOST_OPENINGS {
            openings.clear();
            break;
        }
    }
    Ok(Some(Learned { automaton: Automaton { tracks, next, accepts: states.accepts }, openings }))
}

/// Where the table allows several targets, takes the one that the certain transitions on that letter reach most often.
fn choose(tracks: usize, choices: &[&[u32]], budget: &Budget) -> Result<Vec<u32>> {
    let letters = 1 << tracks;
    let mut votes = vec![0u32; choices.len()];
    for (transition, targets) in choices.iter().enumerate() {
        if let [target] = **targets {
            votes[(target as usize) << tracks | (transition % letters)] += 1;
        }
    }
    let mut next = Vec::with_capacity(choices.len());
    for (transition, targets) in choices.iter().enumerate() {
        budget.spend(targets.len())?;
        let votes = |target: u32| votes[(target as usize) << tracks | (transition % letters)];
        next.extend(targets.iter().rev().max_by_key(|&&target| votes(target)));
    }
    Ok(next)
}
