//! Marks the options of a block of cells before any of them has a value: several cells at once, on every thread.
//!
//! Meanwhile each cell of the block holds a code of its own, above those of all values. Where such a stand-in gets
//! marked, that cell is an option, and its value is put in once it is known. The rest of the work needs no order.

use std::ops::Range;
use std::sync::Mutex;

use super::cells::{ABSENT, Cells, FIRST_VALUE};
use super::constraints::{Constraints, Standing};
use super::marks::Marked;
use super::{Cell, CellRules, Layout};
use crate::base::{Budget, Result};
use crate::jit::{Codes, Exit, Kernel, Marking, Storage, Unaided};

const LANES: usize = 8;
/// A cell with fewer moves is not worth a row of stamps.
const LEAST_COST: u64 = 32;
/// About what compiling for several lanes costs, in steps.
const STEPS_BEFORE_LANES: u64 = 3_000_000;
/// The block that threads share. A longer one would leave too many options to be put in by one thread.
const SHARED_BLOCK: usize = 512;
/// A thread is woken for no fewer steps.
const STEPS_A_THREAD: u64 = 500_000;
const STAMP: u8 = 1;

/// Neighbours in a row, one for each lane.
struct Group {
    cell: Cell,
    index: usize,
    /// The steps that it took, if it was marked.
    cost: Option<u64>,
}

#[derive(Default)]
pub struct BlockMarking {
    block: Range<usize>,
    groups: Vec<Group>,
    /// The code that stood in for the block's first cell.
    stand_in: usize,
    /// A row for each lane of each group.
    stamps: Vec<u8>,
    pitch: usize,
    /// The steps that a cell has taken lately, and those that all have.
    cost: u64,
    spent: u64,
    /// The most threads that shared a block; 0 before the first block.
    pub threads: usize,
}

/// The table, as far as it is filled.
pub struct Filled<'a> {
    pub layout: &'a Layout,
    pub cells: &'a mut Cells,
    pub constraints: &'a mut Constraints,
}

impl BlockMarking {
    /// Frees what only a fill needs, as a session may keep thousands of tables.
    pub fn release(&mut self) {
        (self.groups, self.stamps) = (vec![], vec![]);
    }

    /// Takes note of the steps that some cells took.
    #[inline]
    pub fn note(&mut self, steps: u64, cells: usize) {
        self.cost = (3 * self.cost + steps / cells as u64) / 4;
        self.spent += steps;
    }

    /// Whether a block should start at this cell.
    #[inline]
    pub fn is_due(&self, here: usize, largest: u32, budget: &Budget) -> bool {
        here >= self.block.end
            && self.spent >= budget.threshold(STEPS_BEFORE_LANES)
            && self.cost >= budget.threshold(LEAST_COST + u64::from(largest) / 32)
    }

    /// Marks a block at the start of `wanted`, or such of its cells as native code can do.
    pub fn mark_block(&mut self, wanted: Range<usize>, table: Filled, rules: &mut dyn CellRules) -> Result<()> {
        let Filled { layout, cells, constraints } = table;
        let helpers = self.helpers(wanted.len(), cells, rules);
        let length = if helpers > 0 { SHARED_BLOCK } else { LANES };
        self.block = wanted.start..wanted.end.min(wanted.start + length);
        self.stand_in = cells.largest().max(FIRST_VALUE) as usize + 1;
        self.form_groups(layout, constraints, rules)?;
        if self.groups.is_empty() {
            return Ok(());
        }
        let codes = self.stand_in + self.block.len();
        cells.widen_for(codes as u32, rules.budget())?;
        let width = cells.codes().raw().0;
        // With room for any narrow code the kernel masks none. Stamps that are never touched take no memory.
        let room = if width <= 2 { 1 << (8 * width) } else { codes.next_power_of_two() };
        let storage = Storage { width, lanes: LANES, room };
        let Some(kernel) = rules.kernel(layout, storage) else {
            self.groups.clear();
            self.block.end = usize::MAX;
            return Ok(());
        };
        self.pitch = storage.pitch();
        let size = self.groups.len() * LANES * self.pitch;
        if size > self.stamps.len() {
            rules.budget().reserve::<u8>(length * codes)?;
            self.stamps = vec![0; length * self.pitch];
        }

        let filled = cells.len();
        cells.resize(filled.max(self.block.end + 1));
        self.block.clone().zip(self.stand_in as u32..).for_each(|(index, code)| cells.set(index, code));
        let marked = self.mark(&kernel, cells.codes(), helpers, rules);
        self.block.clone().for_each(|index| cells.set(index, ABSENT));
        cells.resize(filled);
        marked
    }

    fn helpers(&self, wanted: usize, cells: &Cells, rules: &dyn CellRules) -> usize {
        let steps = self.cost * wanted.min(SHARED_BLOCK) as u64;
        let worthwhile = steps.checked_div(rules.budget().threshold(STEPS_A_THREAD)).unwrap_or(u64::MAX);
        let helpers = rules.threads().helpers(rules.budget()).min(worthwhile.saturating_sub(1) as usize);
        // The stand-ins of a long block need cells of two bytes. That must not be what fills the memory.
        let may_widen = || cells.bytes() > cells.len() || 8 * cells.len() < rules.budget().max_memory();
        if helpers > 0 && may_widen() { helpers } else { 0 }
    }

    /// Leaves out the cells at the end of a row that fill no group, and groups with few positions.
    fn form_groups(&mut self, layout: &Layout, constraints: &mut Constraints, rules: &mut dyn CellRules) -> Result<()> {
        let (mut start, mut standings) = (self.block.start, vec![]);
        self.groups.clear();
        while start < self.block.end {
            let (mut cell, left) = (layout.cell(start), self.block.end - start);
            let length = layout.run_from(&cell, left).min(left);
            constraints.classify(layout, &mut cell, length, rules, &mut standings)?;
            for (lanes, index) in standings.chunks_exact(LANES).zip((start..).step_by(LANES)) {
                let positions = lanes.iter().zip(index..).filter(|&(its, index)| *its == Standing(index)).count();
                if 2 * positions > LANES {
                    self.groups.push(Group { cell: cell.clone(), index, cost: None });
                }
                cell[layout.inner()] += LANES as i64;
            }
            // The next block takes up a group that this one would cut.
            if length == left && start > self.block.start {
                self.block.end -= length % LANES;
            }
            start += length;
        }
        Ok(())
    }

    fn mark(&mut self, kernel: &Kernel, codes: Codes, helpers: usize, rules: &dyn CellRules) -> Result<()> {
        let (end, pitch, used) = (self.block.end, self.pitch, self.stand_in + self.block.len());
        let jobs = Mutex::new(self.groups.iter_mut().zip(self.stamps.chunks_exact_mut(LANES * pitch)));
        // Neighbouring groups read the same lines of the cache, so the helpers start from the other end.
        let work = |budget: &Budget, is_helper: bool| {
            let next = || jobs.lock().ok().and_then(|mut jobs| if is_helper { jobs.next_back() } else { jobs.next() });
            while let Some((group, stamps)) = next() {
                stamps.chunks_exact_mut(pitch).for_each(|row| row[..used].fill(0));
                let (before, marking) = (budget.steps(), Marking { codes, end, stamps, stamp: STAMP });
                let (exit, _) = kernel.run(&group.cell, marking, &mut Unaided(budget))?;
                group.cost = (exit == Exit::Done).then(|| budget.steps() - before);
            }
            Ok(())
        };
        // A limit that stops a helper stops this thread too.
        rules.threads().together(
            helpers,
            rules.budget(),
            || work(rules.budget(), false),
            |budget| drop(work(budget, true)),
        )?;
        self.threads = self.threads.max(helpers + 1);
        let steps = self.groups.iter().filter_map(|group| group.cost).sum();
        self.note(steps, self.groups.len() * LANES);
        Ok(())
    }

    /// The codes of a cell's options, once the cells before it have theirs. None if it must be marked on its own.
    pub fn marked(&mut self, here: usize, cells: &Cells) -> Option<Marked<'_>> {
        let place = self.groups.partition_point(|group| group.index + LANES <= here);
        let group = self.groups.get(place).filter(|group| group.index <= here && group.cost.is_some())?;
        let row = &mut self.stamps[(place * LANES + here - group.index) * self.pitch..];
        let (row, length) = (&mut row[..self.stand_in + self.block.len()], self.block.len());
        let mut near = [0; SHARED_BLOCK];
        near[..length].copy_from_slice(&row[self.stand_in..]);
        row[self.stand_in..].fill(0);
        let (earlier, later) = near[..length].split_at(here - self.block.start);
        if memchr::memchr(STAMP, later).is_some() {
            return None;
        }
        cells.stamp(self.block.start, earlier, row);
        Some(Marked { stamps: row, stamp: STAMP })
    }
}
