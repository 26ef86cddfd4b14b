//! The P-positions of a box, at a bit each, to be listed without the table.

use super::{Cell, Layout, Table};
use crate::base::{Budget, Result};
use crate::jit::Codes;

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
        let layout = Layout::new(&(0..sides.len()).collect::<Vec<usize>>(), sides).filter(|_| table.len() >= count);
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

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        members(self.words.into_iter()).map(move |index| self.layout.cell(index))
    }
}
