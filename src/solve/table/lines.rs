//! For each line along a ray, the set of the values seen on it so far. A cell's mex is then an OR of a few bitsets.

use super::cells::{ABSENT, FIRST_VALUE, UNKNOWN};
use super::{Layout, Marks};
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

    #[inline]
    pub fn advance(&mut self) {
        self.line = if self.line + 1 == self.end { self.first } else { self.line + 1 };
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
    /// A line is a head, the number of its leading words that are full, and then its words.
    stride: usize,
    data: Vec<u64>,
}

impl Lines {
    pub fn new(directions: &[Vec<i64>], layout: &Layout, budget: &Budget) -> Result<Lines> {
        let (rays, count) = Ray::all(directions, layout);
        budget.reserve::<[u64; 2]>(count)?;
        Ok(Lines { rays, stride: 2, data: vec![0; 2 * count] })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.data[..])
    }

    pub fn enter(&mut self, layout: &Layout, cell: &[i64], length: usize, escapes: &mut [bool]) -> Vec<Cursor> {
        let Lines { rays, stride, data } = self;
        let mut start = |line: usize, is_beyond: bool| {
            data[line * *stride..][..*stride].fill(0);
            data[line * *stride] = if is_beyond { TAINTED } else { 0 };
        };
        rays.iter().map(|ray| ray.enter(layout, cell, length, escapes, &mut start)).collect()
    }

    /// Keeps the last word of every line empty, so that a search for the mex ends.
    pub fn make_room_for(&mut self, code: u32, budget: &Budget) -> Result<()> {
        let needed = code as usize / 64 + 3;
        if needed > self.stride {
            let (stride, count) = (needed + needed / 4, self.data.len() / self.stride);
            budget.reserve::<u64>(count * stride)?;
            let mut data = vec![0; count * stride];
            for (new, old) in data.chunks_mut(stride).zip(self.data.chunks(self.stride)) {
                new[..old.len()].copy_from_slice(old);
            }
            (self.stride, self.data) = (stride, data);
        }
        Ok(())
    }

    /// The least value that is on none of the lines and whose code is not marked. None if a line is tainted.
    #[inline(always)]
    pub fn mex(&self, cursors: &[Cursor], marks: Option<&Marks>) -> Option<u32> {
        let full = cursors.iter().fold(0, |full, cursor| self.data[cursor.line * self.stride].max(full));
        if full == TAINTED {
            return None;
        }
        let mut word = full as usize;
        while !cursors.is_empty() && word + 1 < self.stride {
            let mut free =
                !cursors.iter().fold(0, |seen, cursor| seen | self.data[cursor.line * self.stride + 1 + word]);
            while free != 0 {
                let value = 64 * word as u32 + free.trailing_zeros();
                if marks.is_none_or(|marks| !marks.has(value + FIRST_VALUE)) {
                    return Some(value);
                }
                free &= free - 1;
            }
            word += 1;
        }
        Some(marks.map_or(0, |marks| marks.first_free(64 * word as u32 + FIRST_VALUE) - FIRST_VALUE))
    }

    /// Adds a cell to its lines, and moves on to the next cell of the row.
    #[inline(always)]
    pub fn pass(&mut self, cursors: &mut [Cursor], code: u32) {
        for cursor in cursors {
            let head = cursor.line * self.stride;
            match code {
                ABSENT => {}
                UNKNOWN => self.data[head] = TAINTED,
                _ => {
                    let value = (code - FIRST_VALUE) as usize;
                    let word = &mut self.data[head + 1 + value / 64];
                    *word |= 1 << (value % 64);
                    if *word == u64::MAX {
                        while self.data[head] != TAINTED && self.data[head + 1 + self.data[head] as usize] == u64::MAX {
                            self.data[head] += 1;
                        }
                    }
                }
            }
            cursor.advance();
        }
    }
}
