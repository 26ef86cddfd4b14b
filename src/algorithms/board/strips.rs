//! Grundy values of long rows of one symbol. Where moves only erase, a row falls into shorter rows, as a heap does.

use super::bits::Bits;
use super::region::{Piece, with_region};
use super::rules::Rules;
use crate::base::{Budget, Result};
use crate::theory::nimber;

/// The values by length: of rows, and of columns.
#[derive(Default)]
pub struct Strips([Vec<u32>; 2]);

impl Strips {
    pub fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    pub fn bytes(&self) -> usize {
        size_of::<u32>() * self.len()
    }

    /// None unless the piece is such a row or column, and each pattern that fits it reads all of its own cells.
    pub fn grundy<const N: usize>(&mut self, rules: &Rules, piece: &Piece<N>, budget: &Budget) -> Result<Option<u32>> {
        let (size, count) = with_region!(piece, region => (region.size, region.planes[0].count()));
        let (length, is_column) = (size.cells(), size.rows() > 1);
        if N > 1 || !rules.erasing || !rules.ends || count as usize != length || (is_column && size.columns() > 1) {
            return Ok(None);
        }
        // For each pattern: its length, and the places that it erases.
        let mut moves: Vec<(usize, Vec<usize>)> = vec![];
        for pattern in rules.list.iter().map(|rule| &rule.pattern) {
            let (down, across) = (pattern.last.row, pattern.last.column);
            if (if is_column { across } else { down }) > 0 {
                continue;
            } else if pattern.reads.len() != down + across + 1 {
                return Ok(None);
            }
            moves.push((pattern.reads.len(), pattern.writes.iter().map(|(spot, _)| spot.row + spot.column).collect()));
        }
        let values = &mut self.0[usize::from(is_column)];
        for cells in values.len()..=length {
            let mut options = vec![];
            for (size, erased) in &moves {
                options.extend((0..(cells + 1).saturating_sub(*size)).map(|corner| {
                    let runs = |(sum, start): (u32, usize), place: &usize| {
                        (sum ^ values[corner + place - start], corner + place + 1)
                    };
                    let (sum, start) = erased.iter().fold((0, 0), runs);
                    (sum ^ values[cells - start]) as usize
                }));
            }
            budget.spend(1 + options.len())?;
            values.push(nimber::mex(options.iter().copied(), options.len()) as u32);
        }
        Ok(Some(values[length]))
    }
}
