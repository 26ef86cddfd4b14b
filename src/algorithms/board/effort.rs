//! A guess at which option is quickest to show to have a given value. It orders the search and decides no answer.
//!
//! The weights were fitted on boards of several sizes.

use super::bits::Bits;
use super::known::Known;
use super::region::{Piece, Region, with_region};

/// Options of low effort are tried first.
pub fn effort<const N: usize>(piece: &Piece<N>, moves: u32, known: Known, wanted: Option<u32>) -> i64 {
    // A region that was searched before has much of its proof in the memo.
    let seen = known != Known::default();
    let lesser = wanted.map_or(0, |wanted| known.open_below(wanted));
    let shape = with_region!(piece, region => bulk(region) - balance(region, wanted));
    shape + 10 * i64::from(moves) + 16 * i64::from(lesser) - 30 * i64::from(seen)
}

/// A region soon falls apart if its middle is empty, and shrinks fast if it has solid blocks and loose ends.
#[inline]
fn bulk<B: Bits, const N: usize>(region: &Region<B, N>) -> i64 {
    let (rows, columns) = (region.size.rows(), region.size.columns());
    let held = region.held();
    let (mut first_column, mut depth) = (B::default(), 0);
    for row in 0..rows {
        first_column.put(row * columns, 1);
        let mut line = B::default();
        line.paste(0, &held, row * columns, columns);
        depth += row.min(rows - 1 - row) as i64 * i64::from(line.count());
    }
    for column in 1..columns - 1 {
        depth += column.min(columns - 1 - column) as i64 * i64::from(held.down(column).and(&first_column).count());
    }
    let east = held.and(&held.without(&first_column).down(1));
    // A single row may be as long as the type is wide, which is too far to shift.
    let below = |cells: &B| if rows == 1 { B::default() } else { cells.and(&cells.down(columns)) };
    let (south, blocks) = (below(&held), below(&east).count());
    let (west, north) = (east.up(1), if rows == 1 { B::default() } else { south.up(columns) });
    let joined = east.and(&west).or(&south.and(&north)).or(&east.or(&west).and(&south.or(&north)));
    let loose = held.without(&joined).count();
    4 * i64::from(held.count()) + 3 * depth - 7 * i64::from(blocks) - 3 * i64::from(loose)
}

/// A symmetric region has half as many different options, and copying moves often gives it the value 0 or 1.
#[inline]
fn balance<B: Bits, const N: usize>(region: &Region<B, N>, wanted: Option<u32>) -> i64 {
    let half_turned = region.half_turned();
    if half_turned == *region {
        return if wanted.is_some_and(|wanted| wanted <= 1) { 200 } else { 0 };
    }
    let upside_down = region.upside_down();
    if upside_down == *region || upside_down == half_turned { 30 } else { 0 }
}
