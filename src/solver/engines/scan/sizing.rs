//! Decides which cells a scan fills, and lays them out so that the index of each is its packed key.

use std::ops::Range;

use crate::algorithms::table::Layout;
use crate::base;
use crate::shape::packing::Packing;
use crate::solver::request::Request;
use crate::value::Ruleset;

/// A side jumps to the bound of the running loop when it is at least this fraction of it.
const JUMP: usize = 64;
/// A shorter side counts as this long, as each new layout takes new code.
const LEAST_SIDE: usize = 8;
pub const KEY_BITS: u32 = 40;

/// A request, with the ruleset that keeps its results, and the entries of its position.
pub struct Job<'a> {
    pub request: &'a Request<'a>,
    pub ruleset: &'a Ruleset,
    pub cell: &'a [i64],
    pub has_few_moves: bool,
}

/// Bounds that hold the cell, and are at least the old ones.
pub fn bounds_for(old: &[usize], Job { ruleset, cell, .. }: &Job, hints: &[Option<usize>]) -> Option<Vec<usize>> {
    let bound = |axis: usize| {
        let (needed, old) = (base::index(cell[axis]) + 1, old.get(axis).copied().unwrap_or(2));
        match hints[axis].map(|bound| bound + 1).filter(|&hint| hint / JUMP <= needed.max(LEAST_SIDE)) {
            // A bound that grows takes the whole side, or loops that grow one by one would each start the table anew.
            Some(hint) if needed <= hint && (hint <= old || hint >= 2 * old) => Some(hint.max(old)),
            hint => needed.max(old).max(hint.unwrap_or(0)).checked_next_power_of_two(),
        }
    };
    let mut bounds = (0..cell.len()).map(bound).collect::<Option<Vec<usize>>>()?;
    for entries in coordinates(ruleset, cell.len()) {
        let widest = bounds[entries.clone()].iter().copied().max().unwrap_or(0);
        bounds[entries].fill(widest);
    }
    Some(bounds)
}

/// The axes of each coordinate. Those of a list share one width.
fn coordinates(ruleset: &Ruleset, axes: usize) -> Vec<Range<usize>> {
    let lengths = if ruleset.lengths().is_empty() { &vec![1; axes][..] } else { ruleset.lengths() };
    lengths.iter().scan(0, |start, length| Some(std::mem::replace(start, *start + length)..*start)).collect()
}

/// Whether the table grows along the first axis without a new layout.
pub fn has_endless_side(ruleset: &Ruleset) -> bool {
    ruleset.lengths().first().is_none_or(|&length| length == 1)
}

/// For at least these sides, each a power of two. In a key, a list's last entry is its most significant.
pub fn laid_out(ruleset: &Ruleset, least_sides: &[usize]) -> Option<(Layout, Packing)> {
    let order: Vec<usize> = coordinates(ruleset, least_sides.len()).into_iter().flat_map(Iterator::rev).collect();
    let mut sides = least_sides.iter().map(|side| side.checked_next_power_of_two()).collect::<Option<Vec<_>>>()?;
    let layout = Layout::new(&order, &sides)?;
    if has_endless_side(ruleset) {
        sides[0] = usize::try_from((1 << KEY_BITS) / layout.strides[0] as u64).ok()?;
    }
    let corner = sides.iter().map(|&side| i64::try_from(side).ok()?.checked_sub(1)).collect::<Option<Vec<i64>>>()?;
    let packing = Packing::default().widened(&ruleset.coords_at(&corner))?;
    (packing.words == 1 && packing.bits <= KEY_BITS).then_some((layout, packing))
}
