//! A quick way to the options where each rule erases some of the two cells that it reads.
//!
//! The placements that match are then the edges of a graph, a move deletes vertices, and the regions of
//! [`split`](super::split) are the components.

use std::array;

use super::bits::Bits;
use super::placements::Placements;
use super::region::{Parts, Region};
use super::rules::Rules;
use super::split::cut_out;

/// One rule along the rows and one across are the common case, and a fixed count keeps the edges in registers.
const RULES: usize = 2;

/// The edges of each rule: how far apart their ends are, and the lower ends.
pub struct Graph([(usize, u64); RULES]);

impl Graph {
    /// None unless the rules are of that kind, and few enough of them fit.
    #[inline]
    pub fn new(rules: &Rules, all: &[Placements<u64>], columns: usize) -> Option<Self> {
        (rules.pairwise && all.len() <= RULES).then(|| {
            Graph(array::from_fn(|index| {
                all.get(index).map_or((0, 0), |Placements { rule, corners }| {
                    let [low, high] = [0, 1].map(|end| rule.pattern.reads[end].0.offset(columns));
                    (high - low, corners << low)
                })
            }))
        })
    }

    /// Adds to `parts` the regions of a board of the graph's size.
    #[inline]
    pub fn split<const N: usize>(&self, board: &Region<u64, N>, rules: &Rules, parts: &mut Parts<N>) {
        let held = board.planes[0];
        let edges = self.0.map(|(length, ends)| (length, ends & held & held >> length));
        let mut live = edges.iter().fold(0, |live, (length, ends)| live | ends | ends << length);
        while live != 0 {
            let (mut cells, mut before) = (u64::single(live.lowest()), 0);
            while cells != before && cells != live {
                before = cells;
                for (length, ends) in edges {
                    cells |= (cells & ends) << length | cells >> length & ends;
                }
            }
            live &= !cells;
            let moves = edges.iter().map(|(_, ends)| (ends & cells).count()).sum();
            parts.push(cut_out(&Region { size: board.size, planes: [cells; N] }, &cells, moves, &rules.symmetries));
        }
    }
}
