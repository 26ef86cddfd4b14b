//! Decides how large a dense table is to be.

use crate::algorithms::table::Table;
use crate::base;

/// A side jumps to the bound of the running loop when it is at least this fraction of it.
const JUMP: usize = 16;

/// Sides that hold the cell. They double, so that filling again costs a constant factor. `hinted` has the axes whose
/// sides were taken from a loop's bound before. If one is outgrown, the bound moves, and the side doubles instead.
pub fn sides_for(table: Option<&dyn Table>, cell: &[i64], hints: &[Option<usize>], hinted: &[usize]) -> Vec<usize> {
    let side = |axis: usize| {
        let (needed, old) = (base::index(cell[axis]) + 1, table.map_or(0, |table| table.layout().sides[axis]));
        match hints[axis].map(|bound| bound + 1).filter(|&hint| hint >= needed && hint / JUMP <= needed) {
            _ if needed <= old => old,
            Some(hint) if !hinted.contains(&axis) => hint,
            _ => needed.max(2 * old),
        }
    };
    (0..cell.len()).map(side).collect()
}

/// Whether the cell lies just past what is filled, as the next case of a loop does.
pub fn is_next(table: Option<&dyn Table>, cell: &[i64]) -> bool {
    let Some((layout, filled)) = table.map(|table| (table.layout(), table.len())) else {
        return false;
    };
    let reached = |axis: usize| {
        if axis == layout.outer() { filled.div_ceil(layout.strides[axis]) } else { layout.sides[axis] }
    };
    (0..cell.len())
        .map(|axis| (base::index(cell[axis]) + 1).saturating_sub(reached(axis)))
        .fold(0, usize::saturating_add)
        <= 2
}
