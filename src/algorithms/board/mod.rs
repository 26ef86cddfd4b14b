//! The engine for games made only of `rewrite` rules, under normal play.
//!
//! A board is a sum of independent regions ([`split`]). Each is held as bit planes ([`region`]), turned to a standard
//! orientation ([`symmetry`]) and solved once ([`memo`]). All of this is derived from the patterns ([`rules`]).
//! Where they show that play ends ([`ending`]), an impartial search skips most options ([`cutoff`]).
//! The [`winner`] of a partizan board is found by a search of the sum of its regions.

mod bands;
mod barriers;
mod bits;
mod claims;
mod cutoff;
mod effort;
mod ending;
mod graph;
mod grundy;
mod known;
mod memo;
mod moves;
mod pairing;
mod path;
mod pattern;
mod placements;
mod region;
mod regions;
mod rules;
mod split;
mod strips;
mod symmetry;
#[cfg(test)]
mod tests;
mod value;
mod wide;
mod winner;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use claims::Claims;
use grundy::GrundySearch;
use known::Known;
use memo::Memo;
use path::Path;
use region::Part;
use rules::Rules;
use strips::Strips;
use value::ValueSearch;
pub use winner::{Board, BoardSearch};

use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::base::{Budget, Fault, Result, Threads};
use crate::shape::Rewrite;
use crate::theory::{Form, Forms};

/// A search gets help from other threads after this many steps.
const STEPS_ALONE: u64 = 2_000_000;

/// One ruleset's engine, with all that it has solved.
///
/// An answer of `Ok(None)` means that the board is not for this engine: a cycle is reachable, or a side is too long.
/// The engine stays usable after that, and after an error.
pub struct Boards(Box<dyn Solver + Send>);

impl Boards {
    /// Rotations must be spelled out, and an impartial game gives the same list twice.
    pub fn new(left: &[Rewrite], right: &[Rewrite]) -> Option<Boards> {
        let rules = Rules::new(left, right)?;
        // Each count of planes is a copy of the engine's code, so there are few.
        Some(Boards(match rules.symbols.len() {
            0..=1 => Engine::<1>::boxed(rules),
            2..=3 => Engine::<3>::boxed(rules),
            4..=8 => Engine::<8>::boxed(rules),
            _ => return None,
        }))
    }

    /// The Grundy value of a board given row by row; none unless the rules are impartial.
    pub fn grundy(
        &mut self,
        columns: usize,
        cells: &[char],
        threads: &Threads,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        unless_declined(self.0.grundy(columns, cells, threads, budget))
    }

    /// The canonical form of a board. Forms are remembered by id, so `forms` must be the same store each time.
    pub fn value(
        &mut self,
        columns: usize,
        cells: &[char],
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Option<Form>> {
        unless_declined(self.0.value(columns, cells, forms, budget))
    }

    /// How many regions are stored.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// The most threads that have shared a search.
    pub fn threads(&self) -> usize {
        self.0.threads()
    }
}

fn unless_declined<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Err(Halt::Error(error)) => Err(error),
        attempt => Ok(attempt.ok()),
    }
}

/// An [`Engine`] with any number of planes.
trait Solver {
    fn grundy(&mut self, columns: usize, cells: &[char], threads: &Threads, budget: &Budget) -> Attempt<u32>;
    fn value(&mut self, columns: usize, cells: &[char], forms: &mut Forms, budget: &Budget) -> Attempt<Form>;
    fn len(&self) -> usize;
    fn bytes(&self) -> usize;
    fn threads(&self) -> usize;
}

struct Engine<const N: usize> {
    rules: Rules,
    nimbers: Memo<Known, N>,
    values: Memo<Form, N>,
    strips: Strips,
    most_threads: usize,
}

impl<const N: usize> Engine<N> {
    fn boxed(rules: Rules) -> Box<dyn Solver + Send> {
        Box::new(Engine::<N> {
            rules,
            nimbers: Memo::new(),
            values: Memo::new(),
            strips: Strips::default(),
            most_threads: 1,
        })
    }

    fn search(&self, parts: &[Part<N>], claims: Option<&Claims>, budget: &Budget) -> Attempt<u32> {
        GrundySearch { rules: &self.rules, memo: &self.nimbers, budget, path: Path::default(), claims }.sum(parts)
    }

    fn search_together(&mut self, parts: &[Part<N>], threads: &Threads, budget: &Budget) -> Attempt<u32> {
        let helpers = if self.rules.ends { threads.helpers(budget) } else { 0 };
        if helpers == 0 {
            return self.search(parts, None, budget);
        }
        if budget.threshold(STEPS_ALONE) > 0 {
            let trial = budget.begin_trial(STEPS_ALONE);
            let alone = self.search(parts, None, budget);
            budget.end_trial(trial)?;
            if !matches!(&alone, Err(Halt::Error(error)) if error.fault == Fault::Allowance) {
                return alone;
            }
        }
        self.most_threads = 1 + helpers;
        let (claims, is_over) = (Claims::new(), Arc::new(AtomicBool::new(false)));
        let lead = || {
            let value = self.search(parts, Some(&claims), budget);
            is_over.store(true, Ordering::Relaxed);
            value
        };
        threads.together(helpers, budget, lead, |budget| {
            drop(self.search(parts, Some(&claims), &budget.for_worker(&is_over)))
        })
    }
}

impl<const N: usize> Solver for Engine<N> {
    fn grundy(&mut self, columns: usize, cells: &[char], threads: &Threads, budget: &Budget) -> Attempt<u32> {
        if !self.rules.impartial {
            return Err(Refusal::Partizan.into());
        }
        let (mut parts, mut sum) = (vec![], 0);
        for part in moves::parts_of_board(&self.rules, columns, cells, budget)? {
            match self.strips.grundy(&self.rules, &part.piece, budget)? {
                Some(value) => sum ^= value,
                None => parts.push(part),
            }
        }
        Ok(sum ^ self.search_together(&parts, threads, budget)?)
    }

    fn value(&mut self, columns: usize, cells: &[char], forms: &mut Forms, budget: &Budget) -> Attempt<Form> {
        if self.rules.impartial {
            return Ok(forms.nimber(self.grundy(columns, cells, &Threads::default(), budget)?.into()));
        }
        let parts = moves::parts_of_board(&self.rules, columns, cells, budget)?;
        ValueSearch { rules: &self.rules, memo: &self.values, forms, budget, path: Path::default() }.sum(&parts)
    }

    fn len(&self) -> usize {
        self.nimbers.len() + self.values.len() + self.strips.len()
    }

    fn bytes(&self) -> usize {
        self.nimbers.bytes() + self.values.bytes() + self.strips.bytes()
    }

    fn threads(&self) -> usize {
        self.most_threads
    }
}
