//! Decides when a game with an `int` coordinate gets a table.
//!
//! Nothing tells in which direction its play goes, so one position is left to the searches. A loop shows a box.

use super::extents::{Extent, holding};
use crate::base::Budget;

/// A question that a search answers costs about as much as filling so many cells.
const CELLS_A_QUESTION: u64 = 256;
const FEW_QUESTIONS: u64 = 16;

/// Those that have been left to the searches.
#[derive(Default)]
pub struct Questions {
    count: u64,
    /// The least box with their cells and the origin.
    hull: Vec<Extent>,
}

impl Questions {
    /// Takes note of one more, and gives their box once that would have been cheaper.
    pub fn box_once_due(&mut self, cell: &[i64], budget: &Budget) -> Option<Vec<Extent>> {
        self.hull.resize(cell.len(), 0..2);
        self.hull.iter_mut().zip(cell).for_each(|(extent, &coord)| *extent = holding(extent, coord));
        self.count += 1;
        let cells =
            self.hull.iter().fold(1u64, |cells, extent| cells.saturating_mul(extent.end.abs_diff(extent.start)));
        (self.count > budget.threshold(FEW_QUESTIONS.max(cells / CELLS_A_QUESTION))).then(|| self.hull.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    #[test]
    fn only_questions_that_fill_a_box_get_one() {
        let (budget, mut near, mut far) = (Budget::new(Limits::default()), Questions::default(), Questions::default());
        assert_eq!((-20..20).find_map(|y| near.box_once_due(&[3, y], &budget)), Some(vec![0..4, -20..2]));
        assert_eq!((0..1000).find_map(|n| far.box_once_due(&[1000 * n, -n], &budget)), None);
    }
}
