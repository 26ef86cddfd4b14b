//! The P-positions of a box, at a bit each, to be listed without the table.

use super::{Answers, Cell, Layout, Table};
use crate::base::{self, Budget, Result};
use crate::jit::{Codes, FIRST_VALUE};
use crate::theory::Outcome;

pub struct PPositions {
    /// In lexicographic order, whatever the table's is.
    layout: Layout,
    words: Vec<u64>,
}

fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(place, word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| 64 * place + rest.trailing_zeros() as usize)
    })
}

impl PPositions {
    /// None unless it is a table of outcomes with these sides, and has the whole box.
    pub fn of(table: &dyn Table, sides: &[usize], budget: &Budget) -> Result<Option<PPositions>> {
        let (own, count) = (table.layout(), sides.iter().product::<usize>());
        let layout = Layout::lexicographic(sides).filter(|_| table.len() >= count);
        let (Codes::Bits(lost, exists), Some(layout)) = (table.codes(), layout) else { return Ok(None) };
        let in_box = |place: usize| u64::MAX >> (64 * (place + 1)).saturating_sub(count);
        let word = |place: usize| lost[place] & exists.map_or(u64::MAX, |exists| exists[place]) & in_box(place);
        let found = (0..count.div_ceil(64)).map(word);
        budget.spend(found.len())?;
        budget.reserve::<u64>(found.len())?;
        if own.order.is_sorted() {
            return Ok(Some(PPositions { layout, words: found.collect() }));
        }
        let mut words = vec![0; found.len()];
        for index in members(found).filter_map(|index| layout.index(&own.cell(index))) {
            budget.spend(8)?;
            words[index / 64] |= 1 << (index % 64);
        }
        Ok(Some(PPositions { layout, words }))
    }

    /// Of the box up to the corner. None unless the answers, which are outcomes in rows, have all of it.
    pub fn among(answers: &Answers, corner: &[i64], budget: &Budget) -> Result<Option<PPositions>> {
        let sides: Vec<usize> = corner.iter().map(|&most| base::index(most) + 1).collect();
        let (Some(layout), Codes::Bytes(codes)) = (Layout::lexicographic(&sides), answers.cells.codes()) else {
            return Ok(None);
        };
        let (count, width) = (sides.iter().product::<usize>(), sides[sides.len() - 1]);
        budget.reserve::<u64>(count / 64)?;
        let mut words = vec![0; count.div_ceil(64)];
        for start in (0..count).step_by(width) {
            budget.spend(8 + width / 4)?;
            let row = answers.layout.index(&layout.cell(start)).and_then(|first| codes.get(first..first + width));
            let Some(row) = row.filter(|row| row.iter().all(|&code| u32::from(code) >= FIRST_VALUE)) else {
                return Ok(None);
            };
            for (index, &code) in (start..).zip(row) {
                words[index / 64] |= u64::from(u32::from(code) == FIRST_VALUE + Outcome::P as u32) << (index % 64);
            }
        }
        Ok(Some(PPositions { layout, words }))
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        members(self.words.into_iter()).map(move |index| self.layout.cell(index))
    }
}
