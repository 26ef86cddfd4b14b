//! For each line along a ray, the set of the values seen on it so far. A cell's mex is then an OR of a few bitsets.

use super::Layout;
use super::cells::{ABSENT, FIRST_VALUE};
use super::marks::Marked;
use crate::base::{Budget, Result};

/// The head of a line that passes an unknown cell, or comes from beyond the box.
const TAINTED: u64 = u64::MAX;

/// Numbers the lines of one direction. Only those that cross the cells being filled are kept, so a number is used
/// again by a later line.
pub struct Ray {
    direction: Vec<i64>,
    /// The place in the order of the most significant coordinate that changes.
    lead: usize,
    first_line: usize,
}

/// The line through the current cell. Along a row, line numbers count up and wrap round.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub line: usize,
    first: usize,
    end: usize,
}

impl Cursor {
    /// The line of the cell this many steps further along the row.
    #[inline]
    pub fn after(&self, steps: usize) -> usize {
        if self.line + steps < self.end {
            self.line + steps
        } else {
            self.first + (self.line + steps - self.first) % (self.end - self.first)
        }
    }

    /// Whether the whole row lies on its line.
    pub fn is_fixed(&self) -> bool {
        self.end - self.first == 1
    }

    /// The lines of the next cells of a row that crosses them, before and after the numbers wrap round.
    pub fn spans(&self, length: usize) -> [std::ops::Range<usize>; 2] {
        let before = length.min(self.end - self.line);
        [self.line..self.line + before, self.first..self.first + length - before]
    }

    pub fn advance(&mut self, steps: usize) {
        self.line = self.after(steps);
    }

    /// How many cells come before the numbers wrap round.
    pub fn room(&self) -> usize {
        if self.is_fixed() { usize::MAX } else { self.end - self.line }
    }
}

impl Ray {
    /// The rays, and the number of their lines.
    pub fn all(directions: &[Vec<i64>], layout: &Layout) -> (Vec<Ray>, usize) {
        let mut count = 0;
        let ray = |direction: &Vec<i64>| {
            let lead = layout.order.iter().position(|&axis| direction[axis] != 0).expect("a ray has a direction");
            let (axis, first_line) = (layout.order[lead], count);
            count += direction[axis] as usize * layout.strides[axis];
            Ray { direction: direction.clone(), lead, first_line }
        };
        (directions.iter().map(ray).collect(), count)
    }

    pub fn runs_along_rows(&self, layout: &Layout) -> bool {
        self.lead + 1 == layout.order.len()
    }

    /// The cursor at the first of `length` cells of a row. `start` is called for each line that begins among them,
    /// with whether it comes from beyond the box.
    pub fn enter(
        &self,
        layout: &Layout,
        cell: &[i64],
        length: usize,
        escapes: &mut [bool],
        mut start: impl FnMut(usize, bool),
    ) -> Cursor {
        let (lead, inner) = (layout.order[self.lead], layout.inner());
        let (turns, phase) = (cell[lead] / self.direction[lead], (cell[lead] % self.direction[lead]) as usize);
        let shifted =
            |axis: usize| (cell[axis] - turns * self.direction[axis]).rem_euclid(layout.sides[axis] as i64) as usize;
        let within =
            layout.order[self.lead + 1..].iter().map(|&axis| shifted(axis) * layout.strides[axis]).sum::<usize>();
        let line = self.first_line + phase * layout.strides[lead] + within;
        let (first, count) = if lead == inner {
            (self.first_line, self.direction[lead] as usize)
        } else {
            (line - shifted(inner), layout.sides[inner])
        };
        let cursor = Cursor { line, first, end: first + count };

        let behind = |axis: usize| cell[axis] - self.direction[axis];
        let across = || (0..cell.len()).filter(|&axis| axis != inner);
        let is_beyond = |axis: usize| behind(axis) >= layout.sides[axis] as i64;
        let (row_is_new, row_is_beyond) = (across().any(|axis| behind(axis) < 0), across().any(is_beyond));
        // The cells before `low` and from `high` on have no predecessor in their row of the box.
        let low = if row_is_new { length } else { (-behind(inner)).clamp(0, length as i64) as usize };
        let high = if row_is_beyond {
            low
        } else {
            (layout.sides[inner] as i64 - behind(inner)).clamp(low as i64, length as i64) as usize
        };
        for step in (0..low).chain(high..length) {
            start(cursor.after(step), step >= low);
        }
        if high < length {
            across().for_each(|axis| escapes[axis] |= is_beyond(axis));
            escapes[inner] |= behind(inner) + length as i64 > layout.sides[inner] as i64;
        }
        cursor
    }
}

pub struct Lines {
    rays: Vec<Ray>,
    count: usize,
    /// First each line's head, the number of its leading words that are full; then each line's first word; and so on.
    /// The cells of a row lie on neighbouring lines and have like values, so they share what the cache holds.
    data: Vec<u64>,
}

impl Lines {
    pub fn new(directions: &[Vec<i64>], layout: &Layout, budget: &Budget) -> Result<Lines> {
        let (rays, count) = Ray::all(directions, layout);
        budget.reserve::<[u64; 2]>(count)?;
        Ok(Lines { rays, count, data: vec![0; 2 * count] })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.data[..])
    }

    pub fn enter(&mut self, layout: &Layout, cell: &[i64], length: usize, escapes: &mut [bool]) -> Vec<Cursor> {
        let Lines { rays, count, data } = self;
        let mut start = |line: usize, is_beyond: bool| {
            data[line..].iter_mut().step_by(*count).for_each(|word| *word = 0);
            data[line] = if is_beyond { TAINTED } else { 0 };
        };
        rays.iter().map(|ray| ray.enter(layout, cell, length, escapes, &mut start)).collect()
    }

    /// Keeps the last word of every line empty, so that a search for the mex ends.
    pub fn make_room_for(&mut self, code: u32, budget: &Budget) -> Result<()> {
        let needed = (code as usize / 64 + 3) * self.count;
        let more = needed.saturating_sub(self.data.len());
        budget.reserve::<u64>(more)?;
        // In a long, thin table this is most of the work.
        budget.spend(more / 4)?;
        self.data.resize(needed.max(self.data.len()), 0);
        Ok(())
    }

    #[inline]
    pub fn sets(&mut self) -> Sets<'_> {
        Sets { count: self.count, data: &mut self.data }
    }
}

/// The lines' sets, borrowed for a run of cells.
pub struct Sets<'a> {
    count: usize,
    data: &'a mut [u64],
}

impl Sets<'_> {
    /// Adds a cell's code to the lines through it.
    #[inline(always)]
    pub fn add(&mut self, lines: &[usize], code: u32) {
        if code >= FIRST_VALUE {
            let value = (code - FIRST_VALUE) as usize;
            let (start, bit) = ((1 + value / 64) * self.count, 1 << (value % 64));
            for &line in lines {
                let word = &mut self.data[start + line];
                let before = std::mem::replace(word, *word | bit);
                if before == !bit {
                    skip_full_words(&mut self.data[line..], self.count);
                }
            }
        } else if code != ABSENT {
            lines.iter().for_each(|&line| self.data[line] = TAINTED);
        }
    }

    /// The least value that is on none of the lines and whose code is not marked. None if a line is tainted.
    #[inline(always)]
    pub fn mex(&self, lines: &[usize], marks: Option<Marked>) -> Option<u32> {
        let full = lines.iter().fold(0, |full, &line| self.data[line].max(full));
        if full == TAINTED {
            return None;
        }
        let (mut least, mut start) = (64 * full as u32, (full as usize + 1) * self.count);
        while start < self.data.len() {
            let mut free = !lines.iter().fold(0, |seen, line| seen | self.data[start + line]);
            while free != 0 {
                let value = least + free.trailing_zeros();
                if marks.is_none_or(|marks| !marks.has(value + FIRST_VALUE)) {
                    return Some(value);
                }
                free &= free - 1;
            }
            (least, start) = (least + 64, start + self.count);
        }
        Some(marks.map_or(0, |marks| marks.first_free(least + FIRST_VALUE) - FIRST_VALUE))
    }
}

#[cold]
fn skip_full_words(line: &mut [u64], stride: usize) {
    while line[0] != TAINTED && line[(1 + line[0] as usize) * stride] == u64::MAX {
        line[0] += 1;
    }
}
