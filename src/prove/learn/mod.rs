//! Learns an automaton from a table. What it proposes fits the table; only a proof says more.
//!
//! A state is known by what the table leaves after the shortest word that reaches it. Each transition goes to a state
//! that agrees with the table as far as the table goes, so every choice among such states fits all the points.

mod residuals;
#[cfg(test)]
mod tests;

use residuals::{EMPTY, FULL, Residual, Residuals};

use super::digits::{Digits, End};
use super::{Automaton, Proof};
use crate::base::{Budget, Map, Result};

const MOST_TRANSITIONS: usize = 1 << 22;
/// With fewer points for each state, an automaton is only the table in another form.
const POINTS_A_STATE: usize = 16;
const MOST_OPENINGS: usize = 32;

/// Tuples of one length.
pub struct Points {
    tracks: usize,
    entries: Vec<u32>,
}

impl Points {
    pub fn new(tracks: usize) -> Points {
        Points { tracks, entries: vec![] }
    }

    pub fn push(&mut self, point: impl IntoIterator<Item = i64>) {
        self.entries.extend(point.into_iter().map(|entry| entry as u32));
    }

    pub fn len(&self) -> usize {
        self.entries.len() / self.tracks
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.entries.chunks(self.tracks)
    }

    fn side(&self) -> u64 {
        self.entries.iter().max().map_or(0, |&most| u64::from(most) + 1)
    }
}

/// What the table shows of a state: its residual at each height, as far as the table goes.
type Profile = Vec<Residual>;

/// The states found so far, breadth-first.
#[derive(Default)]
struct States {
    profiles: Vec<Profile>,
    /// The states whose profiles start so, oldest first.
    alike: Map<Profile, Vec<u32>>,
}

impl States {
    fn add(&mut self, profile: &[Residual]) {
        for length in 2..=profile.len() {
            self.alike.entry(profile[..length].to_vec()).or_default().push(self.profiles.len() as u32);
        }
        self.profiles.push(profile.to_vec());
    }
}

/// What a table shows in some digits.
pub struct Lesson {
    /// None if the table is too small to show an automaton.
    pub learned: Option<Learned>,
    /// The distinct residuals. In digits that suit the set they grow slowly with the table.
    pub residuals: usize,
}

/// An automaton that fits a table.
#[derive(Clone)]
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

/// The points must have every member of the set whose entries have at most so many places. Others are ignored.
pub fn learn(digits: Digits, places: usize, points: &Points, budget: &Budget) -> Result<Lesson> {
    let shell = Automaton::without_states(digits, points.tracks).ok();
    let residuals = if shell.is_some() { Residuals::of(digits, places, points, budget)? } else { None };
    let Some((shell, (residuals, whole))) = shell.zip(residuals) else {
        return Ok(Lesson { learned: None, residuals: usize::MAX });
    };
    let most = (points.len() / POINTS_A_STATE + 2 * places).min(MOST_TRANSITIONS / shell.letters);
    Ok(Lesson { learned: fit(shell, most, &residuals, &whole, budget)?, residuals: residuals.count() })
}

/// Adds at most so many states to an automaton that has none.
fn fit(
    shell: Automaton,
    most: usize,
    residuals: &Residuals,
    whole: &[Residual],
    budget: &Budget,
) -> Result<Option<Learned>> {
    let (mut states, mut seen) = (States::default(), vec![]);
    states.add(whole);
    while let Some(profile) = states.profiles.get(seen.len() / shell.letters).cloned() {
        // One digit is for the letter, and at least one must be left to tell its target by.
        if profile.len() < 3 || states.profiles.len() > most {
            return Ok(None);
        }
        budget.spend(shell.letters * profile.len())?;
        for letter in 0..shell.letters {
            let target: Profile = profile[1..].iter().map(|&residual| residuals.after(residual, letter)).collect();
            if !states.alike.contains_key(&target) {
                states.add(&target);
            }
            seen.push(target);
        }
    }
    let mut choices: Vec<&[u32]> = seen.iter().map(|target| &states.alike[target][..]).collect();
    if shell.digits.first == End::Highest {
        choices[0] = &[0];
    }
    let next = choose(shell.letters, &choices, budget)?;
    let is_dead = |state: u32| states.profiles[state as usize].iter().all(|&residual| residual == EMPTY);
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
    let accepts = states.profiles.iter().map(|profile| profile[0] == FULL).collect();
    Ok(Some(Learned { automaton: Automaton { next, accepts, ..shell }, openings }))
}

/// Where the table allows several targets, takes the one that the certain transitions on that letter reach most often.
fn choose(letters: usize, choices: &[&[u32]], budget: &Budget) -> Result<Vec<u32>> {
    let mut votes = vec![0u32; choices.len()];
    for (transition, targets) in choices.iter().enumerate() {
        if let [target] = **targets {
            votes[target as usize * letters + transition % letters] += 1;
        }
    }
    let mut next = Vec::with_capacity(choices.len());
    for (transition, targets) in choices.iter().enumerate() {
        budget.spend(targets.len())?;
        let votes = |target: u32| votes[target as usize * letters + transition % letters];
        next.extend(targets.iter().rev().max_by_key(|&&target| votes(target)));
    }
    Ok(next)
}
