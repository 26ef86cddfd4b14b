//! The colours of a heat map, and how it shrinks to fewer cells.

use std::ops::Range;

use super::ruler::Ruler;
use crate::render::drawing::Place;
use crate::render::drawing::palette::{CATEGORIES, Colour, GREY, PAPER, RED, gradient};
use crate::value::{Heat, Plot};

/// With more numbers than this, a colour bar replaces the list of them.
const MOST_NUMBERS_LISTED: usize = 8;
/// Where there are more values than colours, each cell shows one of these.
const LETTERS: &str = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";

pub struct Map<'a> {
    pub heat: &'a Heat,
    /// By the code of a cell.
    pub colours: Vec<Colour>,
    /// The code of the P-positions.
    pub p: Option<u32>,
    pub bar: Option<Ruler>,
    /// Without a bar: the commonest levels other than that of the P-positions, ascending. The rest are grey.
    pub listed: Vec<usize>,
}

impl Map<'_> {
    pub fn of(heat: &Heat, has_room_for_letters: bool) -> Map<'_> {
        let count = heat.levels.len();
        let numbers: Option<Vec<f64>> = heat.levels.iter().map(|level| Plot::real(level).ok()).collect();
        let p_level = heat.p_level;
        let (mut bar, mut listed, mut colours) = (None, vec![], vec![GREY; count]);
        match numbers {
            Some(numbers) if count > MOST_NUMBERS_LISTED => {
                let bar = bar.insert(Ruler::over(&heat.quantity, numbers.iter().copied()));
                colours = numbers.iter().map(|number| gradient(bar.share(*number))).collect();
            }
            _ => {
                let mut cells = vec![0usize; count + 1];
                heat.cells.iter().for_each(|&code| cells[code as usize] += 1);
                listed.extend((0..count).filter(|&level| Some(level) != p_level));
                listed.sort_by_key(|&level| std::cmp::Reverse(cells[level + 1]));
                listed.truncate(if has_room_for_letters { LETTERS.len() } else { CATEGORIES.len() });
                listed.sort_unstable();
                for (index, &level) in listed.iter().enumerate() {
                    let shade = gradient(index as f64 / (listed.len() - 1).max(1) as f64);
                    colours[level] =
                        if numbers.is_some() || listed.len() > CATEGORIES.len() { shade } else { CATEGORIES[index] };
                }
            }
        }
        if let Some(level) = p_level {
            colours[level] = RED;
        }
        colours.insert(0, PAPER);
        Map { heat, colours, p: p_level.map(|level| level as u32 + 1), bar, listed }
    }

    /// What the cells with this code show, where their colour is not enough to find them in the legend.
    pub fn letter(&self, code: u32) -> Option<char> {
        let index = self.listed.binary_search(&(code as usize).checked_sub(1)?).ok()?;
        LETTERS.chars().nth(index).filter(|_| self.listed.len() > CATEGORIES.len())
    }

    /// The legend's line for the grey cells.
    pub fn others(&self) -> Option<String> {
        let count = self.heat.levels.len() - self.listed.len() - usize::from(self.p.is_some());
        (self.bar.is_none() && count > 0).then(|| crate::base::words::plural(count, "rarer value"))
    }

    /// A code for each block, row by row from the top. A P-position is never lost by shrinking.
    pub fn sample(&self, size: [usize; 2]) -> Vec<u32> {
        let code = |block: Block| match self.p {
            Some(p) if self.codes(&block).any(|code| code == p) => p,
            _ => self.heat.code(block.columns.start, block.rows.start),
        };
        self.blocks(size).map(code).collect()
    }

    /// The mean colour of each block, row by row from the top.
    pub fn blend(&self, size: [usize; 2]) -> Vec<Colour> {
        let mean = |block: Block| {
            let mut sums = [0; 3];
            for code in self.codes(&block) {
                for (sum, part) in sums.iter_mut().zip(self.colours[code as usize]) {
                    *sum += usize::from(part);
                }
            }
            sums.map(|sum| (sum / (block.columns.len() * block.rows.len())) as u8)
        };
        self.blocks(size).map(mean).collect()
    }

    /// The middle of one P-position in each block that has any.
    pub fn p_places(&self, size: [usize; 2]) -> Vec<Place> {
        let [columns, rows] = self.heat.size();
        let find = |block: Block| {
            let index = self.codes(&block).position(|code| Some(code) == self.p)?;
            let column = block.columns.start + index / block.rows.len();
            let row = block.rows.start + index % block.rows.len();
            Some([(column as f64 + 0.5) / columns as f64, (row as f64 + 0.5) / rows as f64])
        };
        self.blocks(size).filter_map(find).collect()
    }

    /// Cuts the map into this many blocks each way, which may not be more than it has cells.
    fn blocks(&self, [width, height]: [usize; 2]) -> impl Iterator<Item = Block> {
        let [columns, rows] = self.heat.size();
        let part = |index: usize, parts: usize, cells: usize| index * cells / parts..(index + 1) * cells / parts;
        let row =
            move |y| (0..width).map(move |x| Block { columns: part(x, width, columns), rows: part(y, height, rows) });
        (0..height).rev().flat_map(row)
    }

    /// Column by column.
    fn codes(&self, block: &Block) -> impl Iterator<Item = u32> {
        block.columns.clone().flat_map(move |column| block.rows.clone().map(move |row| self.heat.code(column, row)))
    }
}

struct Block {
    columns: Range<usize>,
    rows: Range<usize>,
}
