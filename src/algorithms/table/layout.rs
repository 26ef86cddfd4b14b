//! Where each cell of a box lies in a table.

use smallvec::SmallVec;

pub type Cell = SmallVec<[i64; 4]>;

/// The side of the most significant coordinate. The table grows along it without being filled again.
const ENDLESS: usize = if usize::BITS == 64 { 1 << (usize::BITS - 24) } else { MAX_CELLS };
const MAX_SLAB: usize = ENDLESS >> 4;
/// No index overflows.
const MAX_CELLS: usize = 1 << (usize::BITS - usize::BITS / 16);

#[derive(Clone)]
pub struct Layout {
    /// The coordinates, most significant first.
    pub order: Vec<usize>,
    /// By coordinate, as are the strides.
    pub sides: Vec<usize>,
    pub strides: Vec<usize>,
}

impl Layout {
    /// The side given for the most significant coordinate does not matter. None if the box is beyond all reason.
    pub fn new(order: &[usize], sides: &[usize]) -> Option<Layout> {
        let (mut sides, mut strides) = (sides.to_vec(), vec![1usize; sides.len()]);
        for pair in order.windows(2).rev() {
            strides[pair[0]] = strides[pair[1]].checked_mul(sides[pair[1]]).filter(|&stride| stride <= MAX_SLAB)?;
        }
        sides[order[0]] = ENDLESS.min(MAX_CELLS / strides[order[0]]);
        Some(Layout { order: order.to_vec(), sides, strides })
    }

    pub fn lexicographic(sides: &[usize]) -> Option<Layout> {
        Layout::new(&Vec::from_iter(0..sides.len()), sides)
    }

    pub fn outer(&self) -> usize {
        self.order[0]
    }

    /// The coordinate that runs along a row.
    #[inline]
    pub fn inner(&self) -> usize {
        self.order[self.order.len() - 1]
    }

    #[inline]
    pub fn index(&self, cell: &[i64]) -> Option<usize> {
        let mut index = 0;
        for ((&coord, &side), &stride) in cell.iter().zip(&self.sides).zip(&self.strides) {
            if coord as u64 >= side as u64 {
                return None;
            }
            index += coord as usize * stride;
        }
        (cell.len() == self.sides.len()).then_some(index)
    }

    pub fn cell(&self, index: usize) -> Cell {
        self.sides.iter().zip(&self.strides).map(|(side, stride)| (index / stride % side) as i64).collect()
    }

    /// How many cells to fill from this one on: the rest of its row, or about `wanted` where the row has no end.
    pub fn run_from(&self, cell: &[i64], wanted: usize) -> usize {
        if self.order.len() == 1 { wanted } else { self.sides[self.inner()] - cell[self.inner()] as usize }
    }

    /// Flags the coordinates in which the cell is beyond the box. It has no index.
    pub fn note_escapes(&self, cell: &[i64], escapes: &mut [bool]) -> Option<usize> {
        for ((&coord, &side), escape) in cell.iter().zip(&self.sides).zip(escapes) {
            *escape |= coord >= side as i64;
        }
        None
    }
}
