//! A search with its table and its threads' walkers, which it keeps from one turn and one question to the next.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use super::table::{Dimensions, Table, hash};
use super::team::{Tally, Team, Trail};
use super::tree::{Bounds, Helper, LOSS, MOST_POINTS, Score, Tree, WIN, WithBudget};
use super::walk::{Walk, Walker};
use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::base::{Budget, Fault, Result, Threads};

const FIRST_BUCKETS: usize = 16;
/// A smaller table grows fourfold at a time, and a larger one doubles.
const SMALL_BYTES: usize = 4 << 20;

/// An eager run keeps a table of a few dozen entries for so many positions.
const POSITIONS_IF_EAGER: u64 = 5_000;

#[derive(Default)]
pub struct Search {
    table: Option<Table>,
    tally: Tally,
    walkers: Vec<Walker>,
    trails: Vec<Trail>,
    /// The root and the target that the walkers are at.
    question: Option<(Vec<u64>, Score)>,
}

/// A small table grows when it is half full. A large one costs more to grow and to reach than its easiest results do to
/// find again, so it first replaces some.
fn most_filled(dimensions: Dimensions) -> usize {
    dimensions.entries() / 16 * if dimensions.bytes() <= SMALL_BYTES { 8 } else { 15 }
}

impl Search {
    pub fn positions(&self) -> usize {
        self.tally.positions.load(Relaxed) as usize
    }

    pub fn bytes(&self) -> usize {
        self.table.as_ref().map_or(0, |table| table.dimensions().bytes())
    }

    /// The most threads that have shared it.
    pub fn threads(&self) -> usize {
        self.walkers.len()
    }

    /// How the game goes for the player to move. After the end of a turn, the same question goes on
    /// from where it was. Each helper is a copy of the tree, and gets a thread.
    pub fn verdict(
        &mut self,
        root: &[u64],
        tree: &mut dyn Tree,
        (helpers, threads): (&mut [&mut dyn Helper], &Threads),
    ) -> Attempt<Verdict> {
        let is_draw_asked = self.question.as_ref().is_some_and(|(its, target)| its == root && *target < WIN);
        let score = if is_draw_asked { 0 } else { self.test(root, WIN, tree, (helpers, threads))? };
        Ok(match score {
            WIN.. => Verdict::Win,
            ..=LOSS => Verdict::Loss,
            _ if self.test(root, 0, tree, (helpers, threads))? < 0 => Verdict::Loss,
            _ => Verdict::Draw,
        })
    }

    /// The score itself, by tests that close in on it (Plaat's MTD). They start at the guess, and take ever longer steps
    /// until it lies between two. Each target follows from the bounds so far, so a later turn goes on with the same test.
    pub fn score(
        &mut self,
        root: &[u64],
        guess: Score,
        tree: &mut dyn Tree,
        (helpers, threads): (&mut [&mut dyn Helper], &Threads),
    ) -> Attempt<Score> {
        let mut known = self.table.as_ref().map_or(Bounds::UNKNOWN, |table| table.get(root, hash(root)));
        while known.lower < known.upper {
            let target = match (known.lower > Bounds::UNKNOWN.lower, known.upper < Bounds::UNKNOWN.upper) {
                (true, true) => known.lower + (known.upper - known.lower + 1) / 2,
                (true, false) => known.lower + 1 + (known.lower - guess).max(0) / 2,
                (false, true) => known.upper - (guess - known.upper).max(0) / 2,
                (false, false) => guess,
            };
            if target.abs() > MOST_POINTS {
                return Err(Refusal::PointsNotSmall.into());
            }
            let bound = self.test(root, target, tree, (helpers, threads))?;
            *if bound >= target { &mut known.lower } else { &mut known.upper } = bound;
        }
        // A larger one may be a bound that the table has cut.
        if known.lower.abs() > MOST_POINTS { Err(Refusal::PointsNotSmall.into()) } else { Ok(known.lower) }
    }

    /// A lower bound on the score that reaches the target, or else an upper bound that does not.
    pub fn test(
        &mut self,
        root: &[u64],
        target: Score,
        tree: &mut dyn Tree,
        (helpers, threads): (&mut [&mut dyn Helper], &Threads),
    ) -> Attempt<Score> {
        let is_same = self.question.as_ref().is_some_and(|its| (&its.0[..], its.1) == (root, target));
        let started = if is_same { self.walkers.len() } else { 0 };
        self.walkers.resize_with(self.walkers.len().max(helpers.len() + 1), Walker::default);
        self.walkers[started..].iter_mut().for_each(|walker| walker.start(root));
        let first = Dimensions { width: root.len(), buckets: tree.budget().threshold(FIRST_BUCKETS).max(1) };
        let most = most_filled(self.table.get_or_insert_with(|| Table::new(first)).dimensions());
        if !is_same {
            // Memory may have been freed since the table last tried to grow.
            (self.question, self.tally.most_filled) = (Some((root.to_vec(), target)), most);
            self.trails.clear();
        }
        self.trails.resize_with(if helpers.is_empty() { 0 } else { helpers.len() + 1 }, Trail::default);
        loop {
            self.fit_table((helpers.len(), threads), tree.budget())?;
            let Some(reply) = self.walk(target, tree, helpers, threads).transpose() else { continue };
            if !matches!(&reply, Err(Halt::Error(error)) if error.fault == Fault::Allowance) {
                self.question = None;
                tree.budget().show_first_moves(None);
            }
            return reply;
        }
    }

    /// Widens the table where keys are too long, and enlarges it where it is crowded and there is memory.
    fn fit_table(&mut self, (helpers, threads): (usize, &Threads), budget: &Budget) -> Result<()> {
        let Search { table: Some(table), tally, .. } = self else { return Ok(()) };
        let (old, mut wanted) = (table.dimensions(), table.dimensions());
        if tally.needs_width() {
            wanted.width = old.width.max(*tally.wanted_width.get_mut());
        }
        tally.held_until = POSITIONS_IF_EAGER - budget.threshold(POSITIONS_IF_EAGER);
        if tally.is_crowded() {
            wanted.buckets *= if old.bytes() < SMALL_BYTES { 4 } else { 2 };
        }
        let mut is_full = false;
        if wanted != old && wanted.bytes() > SMALL_BYTES / 4 {
            let bytes = old.bytes()
                + budget.measured_room().saturating_sub(budget.spare_memory().max(2 * table.bytes_in_transit(helpers)));
            let fitting = (bytes / Dimensions { buckets: 1, ..wanted }.bytes()).max(1);
            is_full = fitting < wanted.buckets;
            // A small gain is not worth a rebuilding.
            let gains = wanted.width > old.width || fitting > old.buckets + old.buckets / 4;
            wanted.buckets = if gains { wanted.buckets.min(fitting) } else { old.buckets };
        }
        if wanted != old {
            (tally.filled, tally.too_long) = (table.rebuild(wanted, (helpers, threads), budget)?.into(), 0.into());
        }
        if is_full || wanted != old {
            tally.most_filled = if is_full { usize::MAX } else { most_filled(wanted) };
        }
        Ok(())
    }

    /// Runs all threads until one has the answer, or the table must be rebuilt.
    fn walk(
        &mut self,
        target: Score,
        tree: &mut dyn Tree,
        helpers: &mut [&mut dyn Helper],
        threads: &Threads,
    ) -> Attempt<Option<Score>> {
        let (Some(table), Some((own, others))) = (&self.table, self.walkers.split_first_mut()) else { return Ok(None) };
        let (pause, answer, count) = (Arc::new(AtomicBool::new(false)), OnceLock::new(), helpers.len());
        let team = &Team { table, trails: &self.trails, pause: &pause, tally: &self.tally };
        let waiting = Mutex::new(others.iter_mut().zip(helpers).zip(1..));
        let help = |budget: &Budget| {
            let Some(((own, helper), thread)) = waiting.lock().ok().and_then(|mut all| all.next()) else { return };
            let tree = &mut WithBudget(&mut **helper, &budget.for_worker(&pause).outside_trials());
            // A helper that halts leaves the rest to the others, one of which meets the same halt if it matters.
            if let Ok(Some(score)) = (Walk { own, tree, team, thread }).run(target) {
                answer.get_or_init(|| score);
                pause.store(true, Relaxed);
            }
        };
        let budget = (count > 0).then(|| tree.budget().clone());
        let mut first = || {
            let found = Walk { own, tree, team, thread: 0 }.run(target);
            pause.store(true, Relaxed);
            found
        };
        let found = match budget {
            Some(budget) => threads.together(count, &budget, first, help),
            None => first(),
        };
        answer.get().map_or(found, |&score| Ok(Some(score)))
    }
}
