//! A rectangle of cells as bit planes.

use std::array;

use smallvec::SmallVec;

use super::bits::Bits;
use super::wide::Wide;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    rows: u16,
    columns: u16,
}

impl Size {
    pub fn new(rows: usize, columns: usize) -> Option<Size> {
        Some(Size { rows: rows.try_into().ok()?, columns: columns.try_into().ok()? })
    }

    pub fn rows(self) -> usize {
        self.rows.into()
    }

    pub fn columns(self) -> usize {
        self.columns.into()
    }

    pub fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    /// The cost of one operation on a plane, in the budget's steps.
    pub fn words(self) -> usize {
        self.cells().div_ceil(64)
    }

    pub fn transposed(self) -> Size {
        Size { rows: self.columns, columns: self.rows }
    }

    /// Division is much quicker in 32 bits, which hold every index.
    #[inline]
    fn row_of(self, index: usize) -> usize {
        (index as u32 / u32::from(self.columns)) as usize
    }

    /// The least rectangle round `cells`, which is not empty: the index of its first cell, and its size.
    #[inline]
    pub fn bounds<B: Bits>(self, cells: &B) -> (usize, Size) {
        let columns = self.columns();
        let (top, bottom) = (self.row_of(cells.lowest()), self.row_of(cells.highest()));
        let mut shadow = B::default();
        for row in top..bottom + 1 {
            shadow.paste(0, cells, row * columns, columns);
        }
        let (left, right) = (shadow.lowest(), shadow.highest());
        (top * columns + left, Size { rows: (bottom - top + 1) as u16, columns: (right - left + 1) as u16 })
    }
}

/// Plane `p` has bit `row * columns + column` set where the cell holds symbol `p`; rows are not padded.
/// A cell that is in no plane is inert: only `?` matches it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region<B, const N: usize> {
    pub size: Size,
    pub planes: [B; N],
}

impl<B: Bits, const N: usize> Region<B, N> {
    pub fn blank(size: Size) -> Self {
        Region { size, planes: array::from_fn(|_| B::default()) }
    }

    /// The cells that are not inert.
    #[inline]
    pub fn held(&self) -> B {
        self.planes.iter().fold(B::default(), |held, plane| held.or(plane))
    }

    /// The rectangle of the given size whose first cell has the index `corner`.
    #[inline]
    pub fn cropped<T: Bits>(&self, corner: usize, size: Size) -> Region<T, N> {
        if size.columns() == self.size.columns() {
            let mut region = Region::<T, N>::blank(size);
            for (plane, source) in region.planes.iter_mut().zip(&self.planes) {
                plane.paste(0, source, corner, size.cells());
            }
            return region;
        }
        self.with_rows(size, |row| corner + row * self.size.columns())
    }

    #[inline]
    pub fn upside_down(&self) -> Self {
        self.with_rows(self.size, |row| (self.size.rows() - 1 - row) * self.size.columns())
    }

    #[inline]
    fn with_rows<T: Bits>(&self, size: Size, start_of: impl Fn(usize) -> usize) -> Region<T, N> {
        let mut region = Region::<T, N>::blank(size);
        for row in 0..size.rows() {
            for (plane, source) in region.planes.iter_mut().zip(&self.planes) {
                plane.paste(row * size.columns(), source, start_of(row), size.columns());
            }
        }
        region
    }

    #[inline]
    pub fn half_turned(&self) -> Self {
        Region { size: self.size, planes: array::from_fn(|p| self.planes[p].reversed(self.size.cells())) }
    }

    pub fn transposed(&self) -> Self {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let mut region = Self::blank(self.size.transposed());
        for (plane, source) in region.planes.iter_mut().zip(&self.planes) {
            for row in 0..rows {
                for column in 0..columns {
                    plane.put(column * rows + row, source.word(row * columns + column) & 1);
                }
            }
        }
        region
    }
}

/// A region in its standard orientation, in the narrowest type that holds it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece<const N: usize> {
    Single(Region<u64, N>),
    Double(Region<u128, N>),
    Wide(Box<Region<Wide, N>>),
}

/// Evaluates an expression on the region of a piece, whatever its type.
macro_rules! with_region {
    ($piece:expr, $region:ident => $work:expr) => {
        match $piece {
            Piece::Single($region) => $work,
            Piece::Double($region) => $work,
            Piece::Wide($region) => $work,
        }
    };
}
pub(super) use with_region;

impl<const N: usize> Piece<N> {
    pub fn size(&self) -> Size {
        with_region!(self, region => region.size)
    }

    pub fn is_centrally_symmetric(&self) -> bool {
        with_region!(self, region => region.half_turned().planes == region.planes)
    }
}

/// One term of the sum that a board is equal to.
pub struct Part<const N: usize> {
    pub piece: Piece<N>,
    pub negated: bool,
    /// How many placements could ever be played in it.
    pub moves: u32,
}

pub type Parts<const N: usize> = SmallVec<[Part<N>; 3]>;
