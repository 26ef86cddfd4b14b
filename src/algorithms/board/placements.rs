//! The places on a board where a rule's pattern fits.

use smallvec::SmallVec;

use super::bits::Bits;
use super::region::Size;
use super::rules::{Rule, Rules};

/// Placements of one rule, each named by the cell under its top left corner.
pub struct Placements<'a, B> {
    pub rule: &'a Rule,
    pub corners: B,
}

impl<B: Bits> Placements<'_, B> {
    /// The corners of those that match.
    #[inline]
    pub fn matching(&self, planes: &[B], columns: usize) -> B {
        let reads = self.rule.pattern.reads.iter();
        reads.fold(self.corners.clone(), |corners, &(spot, plane)| {
            corners.and(&planes[plane].down(spot.offset(columns)))
        })
    }
}

/// Every placement that lies wholly in a rectangle. As no other is ever made, no shift wraps round a row's end.
pub fn placements<B: Bits>(rules: &Rules, size: Size) -> SmallVec<[Placements<'_, B>; 8]> {
    let mut all = SmallVec::new();
    for rule in &rules.list {
        let last = rule.pattern.last;
        if last.row < size.rows() && last.column < size.columns() {
            let mut corners = B::default();
            for row in 0..size.rows() - last.row {
                corners.fill(row * size.columns(), size.columns() - last.column);
            }
            all.push(Placements { rule, corners });
        }
    }
    all
}
