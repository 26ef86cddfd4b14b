//! Decides which cells a scan fills, and lays them out so that the index of each is its packed key.

use std::ops::Range;

use crate::algorithms::table::{Answers, Layout, Quantity};
use crate::base;
use crate::ir::{Coordinate, Kind};
use crate::jit::ScoreCells;
use crate::shape::packing::Packing;
use crate::solver::request::Request;
use crate::value::Ruleset;

/// A side jumps to the bound of the running loop when it is at least this fraction of it.
const JUMP: usize = 64;
/// A shorter side counts as this long, as each new layout takes new code.
const LEAST_SIDE: usize = 8;
/// A key is an index, so it must fit one.
pub const KEY_BITS: u32 = if usize::BITS == 64 { 40 } else { 30 };

/// A request, with the ruleset that keeps its results, and the entries of its position.
pub struct Job<'a> {
    pub request: &'a Request<'a>,
    pub ruleset: &'a Ruleset,
    pub cell: &'a [i64],
    pub has_few_moves: bool,
    pub has_wide_scores: bool,
}

impl Job<'_> {
    pub fn quantity(&self) -> Quantity {
        let (rules, is_wide) = (self.ruleset.rules(), self.has_wide_scores);
        if rules.is_scoring {
            Quantity::Scores(ScoreCells { is_partizan: rules.is_partizan, is_wide })
        } else {
            self.request.want.quantity()
        }
    }

    pub fn bytes_a_cell(&self) -> usize {
        match self.quantity() {
            Quantity::Outcome | Quantity::Grundy => 1,
            Quantity::Remoteness => 4,
            Quantity::Scores(scores) => 4 * scores.words(),
        }
    }
}

/// The values of one entry within a box. It starts at 0, or below for an `int` coordinate.
pub type Extent = Range<i64>;

pub fn holding(extent: &Extent, entry: i64) -> Extent {
    extent.start.min(entry)..extent.end.max(entry.saturating_add(1))
}

/// The number of its values, or more than any table has.
pub fn side(extent: &Extent) -> usize {
    base::index(extent.end.saturating_sub(extent.start))
}

/// The start of an extent that holds the entry. It at least doubles, as each change starts the table anew.
pub fn lowered(start: i64, entry: i64) -> i64 {
    if entry < start { entry.min(start.saturating_mul(2)) } else { start }
}

/// Bounds that hold the cell, and are at least the old ones.
pub fn bounds_for(old: &[Extent], Job { ruleset, cell, .. }: &Job, hints: &[Option<usize>]) -> Option<Vec<Extent>> {
    let bound = |axis: usize| {
        let Extent { start, end: old } = old.get(axis).cloned().unwrap_or(0..2);
        let (start, needed, old) = (lowered(start, cell[axis]), base::index(cell[axis].max(0)) + 1, base::index(old));
        let reach = needed.max(base::index(start.saturating_neg())).max(LEAST_SIDE);
        let end = match hints[axis].map(|bound| bound + 1).filter(|&hint| hint / JUMP <= reach) {
            // A bound that grows takes the whole side, or loops that grow one by one would each start the table anew.
            Some(hint) if needed <= hint && (hint <= old || hint >= 2 * old) => hint.max(old),
            hint => needed.max(old).max(hint.unwrap_or(0)).checked_next_power_of_two()?,
        };
        Some(start..i64::try_from(end).ok()?)
    };
    let mut bounds = (0..cell.len()).map(bound).collect::<Option<Vec<Extent>>>()?;
    // A list seldom has hints, and moves between its entries would leave a narrower box.
    for (_, axes) in coordinates(ruleset).into_iter().filter(|(kind, _)| *kind == Kind::List) {
        level(&mut bounds[axes]);
    }
    // The table is filled only as far as it is asked about, so the first entry of a tuple may take its whole side.
    if let Some((Kind::Any, axes)) = coordinates(ruleset).into_iter().next() {
        let widest = bounds[axes].iter().map(side).max()?;
        bounds[0].end = i64::try_from(widest.checked_next_power_of_two()?).ok()?;
    }
    Some(bounds)
}

fn level(extents: &mut [Extent]) {
    let widest = extents.iter().map(|extent| extent.end).max().unwrap_or(0);
    extents.fill(0..widest);
}

/// The kind and the axes of each coordinate.
fn coordinates(ruleset: &Ruleset) -> Vec<(Kind, Range<usize>)> {
    let mut end = 0;
    let axes = |(index, coordinate): (usize, &Coordinate)| {
        let start = end;
        end += ruleset.lengths().get(index).unwrap_or(&1);
        (coordinate.kind, start..end)
    };
    ruleset.rules().coordinates.iter().enumerate().map(axes).collect()
}

/// Whether the table grows along the first axis without a new layout.
pub fn has_endless_side(ruleset: &Ruleset) -> bool {
    ruleset.lengths().first().is_none_or(|&length| length == 1)
}

/// The least box round this one in which the entries of a list or a tuple share one side, as they do in a key.
pub fn levelled(ruleset: &Ruleset, extents: &[Extent]) -> Vec<Extent> {
    let mut extents = extents.to_vec();
    for (_, axes) in coordinates(ruleset).into_iter().filter(|(_, axes)| axes.len() > 1) {
        level(&mut extents[axes]);
    }
    extents
}

/// An empty table for at least this box, with powers of two as sides. A list's last entry is its most significant.
pub fn laid_out(job @ Job { ruleset, .. }: &Job, extents: &[Extent]) -> Option<(Answers, Packing)> {
    let (extents, mut order) = (levelled(ruleset, extents), vec![]);
    for (kind, axes) in coordinates(ruleset) {
        if kind == Kind::List { order.extend(axes.rev()) } else { order.extend(axes) }
    }
    let mut sides =
        extents.iter().map(|extent| side(extent).checked_next_power_of_two()).collect::<Option<Vec<_>>>()?;
    let layout = Layout::new(&order, &sides)?;
    if has_endless_side(ruleset) {
        sides[0] = usize::try_from((1 << KEY_BITS) / layout.strides[0] as u64).ok()?;
    }
    let corner = sides.iter().map(|&side| i64::try_from(side).ok()?.checked_sub(1)).collect::<Option<Vec<i64>>>()?;
    let mut packing = Packing::default().widened(&ruleset.coords_at(&corner))?;
    for (column, (_, axes)) in packing.columns.iter_mut().zip(coordinates(ruleset)) {
        column.item.low += extents[axes].first().map_or(0, |extent| extent.start);
    }
    let answers = Answers::with_layout(layout, extents.iter().map(|extent| extent.start).collect(), job.quantity());
    let is_near = extents.iter().all(|extent| extent.start >= -(1 << KEY_BITS));
    (is_near && packing.words == 1 && packing.bits <= KEY_BITS).then_some((answers, packing))
}
