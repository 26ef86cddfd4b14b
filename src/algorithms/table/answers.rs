//! A box of answers that other engines fill, for loops to read.

use super::cells::{Cells, FIRST_VALUE, Storage};
use super::{Cell, Layout};
use crate::algorithms::search::Verdict;
use crate::jit::{Codes, ScannedCells, ScoreCells, View};
use crate::theory::{Outcome, Player};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Outcome,
    Remoteness,
    /// Small enough for a byte.
    Grundy,
    Scores(ScoreCells),
}

/// A cell whose code is below [`FIRST_VALUE`] has no answer.
pub struct Answers {
    pub layout: Layout,
    /// The coordinates of the first cell, from which the layout counts. None is positive.
    pub origin: Cell,
    pub cells: Cells,
    pub quantity: Quantity,
}

impl Answers {
    pub fn new(sides: &[usize], quantity: Quantity) -> Option<Answers> {
        Some(Answers::with_layout(Layout::lexicographic(sides)?, Cell::from_elem(0, sides.len()), quantity))
    }

    pub fn with_layout(layout: Layout, origin: Cell, quantity: Quantity) -> Answers {
        let mut cells = Cells::default();
        if matches!(quantity, Quantity::Remoteness | Quantity::Scores(_)) {
            *cells.storage() = Storage::Words(vec![]);
        }
        Answers { layout, origin, cells, quantity }
    }

    #[inline]
    pub fn index(&self, cell: &[i64]) -> Option<usize> {
        if self.origin.iter().all(|&low| low == 0) {
            return self.layout.index(cell);
        }
        let offsets: Cell = cell.iter().zip(&self.origin).map(|(coord, &low)| coord.saturating_sub(low)).collect();
        self.layout.index(&offsets).filter(|_| cell.len() == offsets.len())
    }

    pub fn cell(&self, index: usize) -> Cell {
        self.layout.cell(index).iter().zip(&self.origin).map(|(offset, low)| offset + low).collect()
    }

    #[inline]
    pub fn get(&self, cell: &[i64]) -> Option<u32> {
        self.cells.get(self.index(cell).filter(|&index| index < self.cells.len())?).checked_sub(FIRST_VALUE)
    }

    fn words_a_cell(&self) -> usize {
        if let Quantity::Scores(scores) = self.quantity { scores.words() } else { 1 }
    }

    /// How many cells it has room for.
    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len() >> self.words_a_cell().ilog2()
    }

    /// New cells have no answer.
    pub fn resize(&mut self, cells: usize) {
        self.cells.resize(cells * self.words_a_cell());
    }

    /// The lead of the player who starts.
    #[inline]
    pub fn score(&self, cell: &[i64], starter: Player) -> Option<i64> {
        let Quantity::Scores(scores) = self.quantity else { return None };
        let start = self.index(cell).filter(|&index| index < self.len())? * scores.words();
        let code = |at: usize| {
            i64::from(self.cells.get(at)) | if scores.is_wide { i64::from(self.cells.get(at + 1)) << 32 } else { 0 }
        };
        (code(start) >= i64::from(FIRST_VALUE)).then(|| code(start + scores.offset(starter)) - scores.zero())
    }

    /// Gives its scores 64 bits.
    pub fn widen_scores(&mut self) {
        if let (Quantity::Scores(narrow @ ScoreCells { is_wide: false, .. }), Storage::Words(codes)) =
            (self.quantity, self.cells.storage())
        {
            let wide = ScoreCells { is_wide: true, ..narrow };
            let widened =
                |&code: &u32| i64::from(code) + if code < FIRST_VALUE { 0 } else { wide.zero() - narrow.zero() };
            *codes = codes.iter().map(widened).flat_map(|code| [code as u32, (code >> 32) as u32]).collect();
            self.quantity = Quantity::Scores(wide);
        }
    }

    pub fn set(&mut self, index: usize, answer: u32) {
        self.cells.set(index, answer + FIRST_VALUE);
    }

    /// From a verdict with its remoteness. A draw has none.
    #[inline]
    pub fn set_found(&mut self, index: usize, (verdict, remoteness): (Verdict, u32)) {
        let has_outcomes = self.quantity == Quantity::Outcome;
        match verdict {
            Verdict::Loss if has_outcomes => self.set(index, Outcome::P as u32),
            Verdict::Win if has_outcomes => self.set(index, Outcome::N as u32),
            Verdict::Draw if has_outcomes => self.set(index, Outcome::D as u32),
            Verdict::Draw => {}
            _ => self.set(index, remoteness),
        }
    }

    /// Only scores depend on the starter.
    pub fn view(&self, starter: Player) -> View<'_> {
        let Answers { layout: Layout { sides, strides, .. }, origin, cells, quantity } = self;
        View {
            codes: match (cells.codes(), *quantity) {
                (Codes::Words(codes), Quantity::Scores(scores)) => {
                    Codes::Scores(&codes[scores.offset(starter).min(codes.len())..], scores)
                }
                (codes, _) => codes,
            },
            filled: self.len(),
            sides,
            strides,
            origin,
            has_outcomes: *quantity == Quantity::Outcome,
        }
    }

    pub fn for_scan(&mut self) -> ScannedCells<'_> {
        match self.cells.storage() {
            Storage::Bytes(cells) => ScannedCells::Bytes(cells),
            Storage::Words(cells) => ScannedCells::Words(cells),
            Storage::Halves(_) => unreachable!("these cells never widen"),
        }
    }
}
