//! Tells the moves that copy the other player's, turned half round (Tweedledum and Tweedledee).
//!
//! Where that strategy wins, its proof has about the square root of the positions. It only orders the search, so the
//! rules need not be proved symmetric.

use crate::shape::packing::{Packing, Place};

/// The opposite cells of a board, in a packed key.
#[derive(Clone)]
pub struct HalfTurn {
    pairs: Vec<[Place; 2]>,
    mask: u64,
}

/// A board with more symbols is not looked at.
const SYMBOLS: usize = 8;

impl HalfTurn {
    /// None unless the position is one grid.
    pub fn of(packing: &Packing) -> Option<HalfTurn> {
        let [board] = &packing.columns[..] else { return None };
        let (cells, mask) = (board.grid_size().map(|(rows, columns)| rows * columns)?, board.item.mask());
        let pairs = (0..cells / 2).map(|cell| [board.place(cell), board.place(cells - 1 - cell)]).collect();
        (mask < SYMBOLS as u64).then_some(HalfTurn { pairs, mask })
    }

    /// Whether the half turn gives the same board but for its centre, and for some symbols that change places in pairs.
    #[inline]
    pub fn keeps(&self, key: &[u64]) -> bool {
        let mut partners = [u8::MAX; SYMBOLS];
        self.pairs.iter().all(|pair| {
            let [a, b] = pair.map(|Place { word, shift }| (key[word] >> shift & self.mask) as usize % SYMBOLS);
            let were_free = partners[a] == u8::MAX && partners[b] == u8::MAX;
            let fits = were_free || usize::from(partners[a]) == b;
            (partners[a], partners[b]) = (b as u8, a as u8);
            fits
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{Grid, Value};

    #[test]
    fn colours_may_change_places() {
        let strip = |text: &'static str| [Value::from(Grid::new(1, 7, |_, column| text.as_bytes()[column].into()))];
        let packing = Packing::default().widened(&strip(".xo....")).unwrap();
        let keeps = |text| HalfTurn::of(&packing).unwrap().keeps(&packing.pack(&strip(text)).unwrap());
        assert_eq!(
            ["...x...", "x.oxx.o", "x.o.o.x", "x......", "xx...xo"].map(keeps),
            [true, true, true, false, false]
        );
    }
}
