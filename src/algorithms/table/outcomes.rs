//! A table of outcomes alone, a bit a cell, for games whose moves raise no coordinate and split no position.

use super::constraints::{Constraints, Standing};
use super::lines::{Cursor, Ray};
use super::{CellRules, Layout, Plan, RUN, Table};
use crate::base::{Budget, Result};
use crate::jit::{Codes, Exit, Marking};
use crate::theory::Convention;

pub struct Outcomes {
    layout: Layout,
    /// A cell that breaks a clamp has the bit of the cell that it drops to.
    lost: Vec<u64>,
    /// Only where there are constraints.
    exists: Option<Vec<u64>>,
    filled: usize,
    /// Set for good at the first cell that it cannot decide.
    is_stuck: bool,
    rays: Vec<Ray>,
    /// For each line, 1 once it has met a P-position. Bytes, so that a row of them is ORed as vectors.
    lines: Vec<u8>,
    constraints: Constraints,
    has_other_moves: bool,
    convention: Convention,
}

fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

fn set(words: &mut [u64], index: usize) {
    words[index / 64] |= 1 << (index % 64);
}

impl Outcomes {
    pub fn new(plan: &Plan, layout: Layout, budget: &Budget) -> Result<Outcomes> {
        let (rays, count) = Ray::all(&plan.rays, &layout);
        budget.reserve::<u8>(count)?;
        Ok(Outcomes {
            lost: vec![],
            exists: (!plan.constraints.is_empty()).then(Vec::new),
            filled: 0,
            is_stuck: false,
            rays,
            lines: vec![0; count],
            constraints: Constraints::new(&plan.constraints, &layout),
            has_other_moves: plan.has_other_moves,
            convention: plan.convention,
            layout,
        })
    }

    fn fill_run(&mut self, wanted: usize, rules: &mut dyn CellRules, standings: &mut Vec<Standing>) -> Result<()> {
        let (start, inner, mut cell) = (self.filled, self.layout.inner(), self.layout.cell(self.filled));
        let (first, length) = (cell[inner], self.layout.run_from(&cell, wanted).min(RUN));
        for words in [Some(&mut self.lost), self.exists.as_mut()].into_iter().flatten() {
            words.resize((start + length).div_ceil(64), 0);
        }
        let mut cursors: Vec<Cursor> = vec![];
        for ray in &self.rays {
            cursors.push(ray.enter(&self.layout, &cell, length, &mut [], |line, _| self.lines[line] = 0));
        }
        // The lines that cross the row are read for all its cells at once. Those along it change on the way.
        let (mut won, mut along) = ([0u8; RUN], vec![]);
        for (ray, cursor) in self.rays.iter().zip(&cursors) {
            if ray.runs_along_rows(&self.layout) {
                along.push(*cursor);
                continue;
            }
            let [before, after] = cursor.spans(length);
            let (front, back) = won.split_at_mut(before.len());
            for (flags, lines) in [(front, before), (back, after)] {
                flags.iter_mut().zip(&self.lines[lines]).for_each(|(flag, line)| *flag |= line);
            }
        }
        let is_bare = self.exists.is_none();
        if !is_bare {
            self.constraints.classify(&self.layout, &mut cell, length, rules, standings)?;
        }
        let unsettled = self.sift(standings, &mut won);
        let mut from = 0;
        while let Some(step) = memchr::memchr(0, &won[from..length]).map(|skipped| from + skipped) {
            let index = start + step;
            (from, cell[inner]) = (step + 1, first + step as i64);
            let is_lost = match if is_bare { Standing(index) } else { standings[step] } {
                Standing::ABSENT => Some(false),
                Standing::UNKNOWN => None,
                Standing(other) if other != index => Some(bit(&self.lost, other)),
                _ if along.iter().any(|cursor| self.lines[cursor.after(step)] != 0) => Some(false),
                _ => match self.has_no_winning_move(&cell, index, rules)? {
                    Some(true) if self.convention == Convention::Misere => rules.has_move(&cell)?,
                    is_lost => is_lost,
                },
            };
            match is_lost {
                Some(true) => {
                    set(&mut self.lost, index);
                    cursors.iter().for_each(|cursor| self.lines[cursor.after(step)] = 1);
                    // With a line that takes in the whole row, the rest of it is won.
                    if along.iter().any(Cursor::is_fixed) {
                        won[from..length].fill(1);
                        unsettled.iter().for_each(|&step| won[step] = 0);
                    }
                }
                Some(false) => {}
                None => {
                    self.is_stuck = true;
                    return Ok(());
                }
            }
        }
        self.filled += length;
        rules.budget().count(length);
        rules.budget().spend(16 + length / 2)
    }

    /// Notes which cells of a run are positions. Of the others, those that cannot stand for a P-position are flagged
    /// as if won, which makes the fill skip them; it gives the steps of the rest.
    fn sift(&mut self, standings: &[Standing], won: &mut [u8]) -> Vec<usize> {
        let (Some(exists), start, mut unsettled) = (&mut self.exists, self.filled, vec![]) else { return vec![] };
        let mut step = 0;
        while step < standings.len() {
            let own = standings[step..]
                .iter()
                .zip(start + step..)
                .take_while(|(standing, index)| standing.0 == *index)
                .count();
            let (mut index, end) = (start + step, start + step + own);
            while index < end {
                let count = (end - index).min(64 - index % 64);
                exists[index / 64] |= u64::MAX >> (64 - count) << (index % 64);
                index += count;
            }
            step += own;
            for (&standing, flag) in standings[step..].iter().zip(&mut won[step..]) {
                if standing.0 == start + step {
                    break;
                }
                let is_settled =
                    if standing.0 < start { !bit(&self.lost, standing.0) } else { standing == Standing::ABSENT };
                *flag = is_settled.into();
                if !is_settled {
                    unsettled.push(step);
                }
                step += 1;
            }
        }
        unsettled
    }

    /// Among the moves that are on no ray.
    fn has_no_winning_move(&self, cell: &[i64], here: usize, rules: &mut dyn CellRules) -> Result<Option<bool>> {
        if !self.has_other_moves {
            return Ok(Some(true));
        }
        let marking = Marking { codes: self.codes(), end: here, stamps: &mut [], stamp: 0 };
        match rules.natively(cell, &self.layout, marking)?.0 {
            Exit::GaveUp => {}
            exit => return Ok((exit != Exit::Escaped).then_some(exit == Exit::Done)),
        }
        let (mut is_lost, mut is_known) = (true, true);
        let finished =
            rules.options(cell, &mut |option| match self.layout.index(option).filter(|&index| index < here) {
                Some(index) => is_lost &= !bit(&self.lost, index),
                None => is_known = false,
            })?;
        Ok((finished && is_known).then_some(is_lost))
    }
}

impl Table for Outcomes {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn len(&self) -> usize {
        self.filled
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.lost[..]) * (1 + usize::from(self.exists.is_some())) + self.lines.len()
    }

    fn codes(&self) -> Codes<'_> {
        Codes::Bits(&self.lost, self.exists.as_deref())
    }

    /// 0 for P and 1 for N.
    fn get(&self, cell: &[i64]) -> Option<u32> {
        let index = self.layout.index(cell).filter(|&index| index < self.filled)?;
        self.exists.as_ref().is_none_or(|exists| bit(exists, index)).then(|| (!bit(&self.lost, index)).into())
    }

    fn fill(&mut self, count: usize, rules: &mut dyn CellRules) -> Result<()> {
        let mut standings = vec![];
        while self.filled < count && !self.is_stuck {
            self.fill_run(count - self.filled, rules, &mut standings)?;
        }
        Ok(())
    }

    fn escapes(&self) -> &[bool] {
        &[]
    }
}
