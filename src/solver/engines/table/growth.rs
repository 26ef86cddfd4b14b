//! Decides how a scan's table grows when play leaves it.

use super::extents::{Extent, Job, has_endless_side, holding, levelled, lowered, side};
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::algorithms::table::Answers;
use crate::base::Flow;
use crate::interp::{self, Reached};
use crate::shape;
use crate::solver::context::Context;
use crate::solver::native::tolerated;
use crate::theory::Player;

/// A table may grow to this many times the cells that are asked about.
const REACH: usize = 64;
/// It may always have this many, as where moves double a heap up to a bound.
const FEW_CELLS: usize = 1 << 26;
/// The same in an eager run, in which no search has had its turn before.
const FEW_CELLS_IF_EAGER: usize = 1 << 14;
/// So many cells are cleared in a step.
const CELLS_A_STEP: usize = 4;
const ENDLESS: Halt = Halt::Declined(Refusal::LeavesTable);

pub enum Growth {
    /// It needs so many cells, in the same layout.
    Cells(usize),
    /// It must start again, with this one.
    Box(Vec<Extent>),
    /// The code is stuck for another reason.
    None,
}

/// What the table needs for the options of the cell with this index. `bounds` are those of the scan.
pub fn growth(context: &mut Context, job: &Job, answers: &Answers, index: u64, bounds: &[Extent]) -> Attempt<Growth> {
    let (Answers { layout, origin, .. }, length) = (answers, answers.len());
    let mut extents = box_of_options(context, job, &answers.cell(index as usize), origin)?;
    let mut is_same = true;
    for (axis, extent) in extents.iter_mut().enumerate() {
        let (low, old_side) = (origin[axis], layout.sides[axis] as i64);
        // A side that grows at least doubles, and the new half goes where play does.
        let start =
            if axis > 0 && extent.start < low { extent.start.min(low - old_side) } else { lowered(low, extent.start) };
        is_same &= start == low && extent.end <= low + old_side;
        *extent = start..if axis == 0 { extent.end } else { extent.end.max(low + old_side) };
    }
    // The first entry of a tuple has the side of the second.
    is_same &= has_endless_side(job.ruleset) || side(&extents[0]) <= layout.sides[1];
    let slab = |extents: &[Extent], round: fn(usize) -> usize| {
        extents[1..].iter().fold(1usize, |all, extent| all.saturating_mul(round(side(extent))))
    };
    let (slabs, stride) = (
        side(&extents[0]),
        slab(&levelled(job.ruleset, &extents), |side| side.checked_next_power_of_two().unwrap_or(side)),
    );
    extents[0] = holding(&extents[0], job.cell[0]);
    let asked = side(&holding(&(bounds[0].start..0), job.cell[0])).saturating_mul(slab(bounds, |side| side));
    let few = context.budget().threshold(FEW_CELLS).max(FEW_CELLS_IF_EAGER);
    let needed = side(&extents[0]).saturating_mul(stride);
    if is_same && slabs.saturating_mul(stride) <= length {
        Ok(Growth::None)
    } else if needed > asked.saturating_mul(REACH).max(few)
        || !context.budget().has_room(needed.saturating_mul(4 + job.bytes_a_cell().max(4)))
    {
        Err(ENDLESS)
    } else if let Err(error) = context.budget().spend(needed.saturating_sub(length) / CELLS_A_STEP) {
        Err(error.into())
    } else if is_same {
        Ok(Growth::Cells((slabs + slabs / 8) * stride))
    } else {
        Ok(Growth::Box(extents))
    }
}

/// The least box with the origin and the options of a cell, as far as the rules give them without an error.
fn box_of_options(context: &mut Context, job: &Job, cell: &[i64], origin: &[i64]) -> Attempt<Vec<Extent>> {
    let (ruleset, coords) = (&job.request.position().ruleset, job.ruleset.coords_at(cell));
    let (mut extents, mut fits) = (Vec::from_iter(origin.iter().map(|&low| low..low + 1)), true);
    for player in Player::BOTH.into_iter().take(1 + usize::from(ruleset.rules().is_partizan)) {
        tolerated(interp::moves(context.host(), ruleset, &coords, player, &|_| true, &mut |_, reached, _| {
            if let Reached::Own(option) = reached {
                let entries = shape::entries(option);
                fits &= entries.is_some();
                extents
                    .iter_mut()
                    .zip(entries.unwrap_or_default())
                    .for_each(|(extent, entry)| *extent = holding(extent, entry));
            }
            Ok(Flow::Continue)
        }))?;
    }
    fits.then_some(extents).ok_or(ENDLESS)
}
