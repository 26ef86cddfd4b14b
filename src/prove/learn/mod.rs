//! Learns an automaton from a table. What it proposes fits the table; only a proof says more.
//!
//! A state is known by what the table leaves after the shortest word that reaches it. Each transition goes to a state
//! that agrees with the table as far as the table goes, so every choice among such states fits all the points.

mod residuals;
#[cfg(test)]
mod tests;

use residuals::{FULL, Residual, Residuals};

use super::Automaton;
use crate::base::{Budget, Map, Result};

const MOST_TRACKS: usize = 16;
const MOST_TRANSITIONS: usize = 1 << 22;
/// With fewer points for each state, an automaton is only the table in another form.
const POINTS_A_STATE: usize = 16;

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

/// The minimal automaton that the table suggests, or `None` if the table is too small to show one.
/// `points` are exactly the members of the set whose entries are all below `2^bits`.
pub fn learn(tracks: usize, bits: u32, points: &[Vec<u64>], budget: &Budget) -> Result<Option<Automaton>> {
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
    Automaton { tracks, next, accepts: states.accepts }.minimised(budget).map(Some)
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
