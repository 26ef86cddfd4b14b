//! Decides how a scan's table grows when play leaves it.

use super::sizing::Job;
use crate::algorithms::search::{Attempt, Halt};
use crate::algorithms::table::Answers;
use crate::base::{self, Flow};
use crate::interp::{self, Reached};
use crate::solver::native::{cell_coords, tolerated};
use crate::solver::request::Request;
use crate::solver::state::Solver;
use crate::theory::Player;

/// A table may grow to this many times the cells that are asked about.
const REACH: usize = 64;
/// It may always have this many, as where moves double a heap up to a bound.
const FEW_CELLS: usize = 1 << 26;
/// The same in an eager run, in which no search has had its turn before.
const FEW_CELLS_IF_EAGER: usize = 1 << 14;
/// So many cells are cleared in a step.
const CELLS_A_STEP: usize = 4;
pub const LEAVES: &str = "as play goes far beyond it";
const ENDLESS: Halt = Halt::Declined(LEAVES);

pub enum Growth {
    /// It needs so many cells, in the same layout.
    Cells(usize),
    Sides(Vec<usize>),
    /// The code is stuck for another reason.
    None,
}

/// What the table needs for the options of the cell with this key. `bounds` are those of the scan.
pub fn growth(solver: &mut Solver, job: &Job, answers: &Answers, key: u64, bounds: &[usize]) -> Attempt<Growth> {
    let (layout, length) = (&answers.layout, answers.cells.len());
    let corner = corner_of_options(solver, job.request, &layout.cell(key as usize))?;
    let side = |(&most, &side): (&usize, &usize)| side.max(most.saturating_add(1)).checked_next_power_of_two();
    let sides = corner.iter().zip(&layout.sides).map(side).collect::<Option<Vec<usize>>>().ok_or(ENDLESS)?;
    let asked = base::index(job.cell[0]);
    let cells = |slabs: usize, sides: &[usize]| sides[1..].iter().fold(slabs, |all, &side| all.saturating_mul(side));
    let few = solver.budget.threshold(FEW_CELLS).max(FEW_CELLS_IF_EAGER);
    let most = cells(asked + 1, bounds).saturating_mul(REACH).max(few);
    let needed = cells(corner[0].max(asked).saturating_add(1), &sides);
    if sides[1..] == layout.sides[1..] && cells(corner[0].saturating_add(1), &sides) <= length {
        Ok(Growth::None)
    } else if needed > most || !solver.budget.has_room(needed.saturating_mul(8)) {
        Err(ENDLESS)
    } else if let Err(error) = solver.budget.spend(needed.saturating_sub(length) / CELLS_A_STEP) {
        Err(error.into())
    } else if sides[1..] == layout.sides[1..] {
        let slabs = corner[0] + 1;
        Ok(Growth::Cells(cells(slabs + slabs / 8, &sides)))
    } else {
        Ok(Growth::Sides(sides))
    }
}

/// The greatest value of each coordinate among the options of a cell, as far as the rules give them without an error.
fn corner_of_options(solver: &mut Solver, request: &Request, cell: &[i64]) -> Attempt<Vec<usize>> {
    let (ruleset, coords, mut corner) = (&request.position().ruleset, cell_coords(cell), vec![0; cell.len()]);
    for player in Player::BOTH.into_iter().take(1 + usize::from(ruleset.rules().is_partizan)) {
        tolerated(interp::moves(solver, ruleset, &coords, player, &|_| true, &mut |_, reached| {
            if let Reached::Own(option) = reached {
                for (most, coord) in corner.iter_mut().zip(option) {
                    *most = coord.small().map_or(usize::MAX, base::index).max(*most);
                }
            }
            Ok(Flow::Continue)
        }))?;
    }
    Ok(corner)
}
