//! The P-positions of a box too large for a table, where a row along one coordinate holds at most one.
//!
//! Each P-position takes a line of every ray. A row's own is its first cell on no taken line and with no other winning
//! move, and runs of taken lines are passed at one step.

use crate::algorithms::table::Cell;
use crate::base::{Flow, Map, Result, Set};
use crate::interp::{self, Constraints, Reached};
use crate::prove::Points;
use crate::shape::{Naturals, Step};
use crate::solver::native::cell_coords;
use crate::solver::state::Solver;
use crate::theory::Player;

/// The coordinate along which the rows can run. All the moves that are on no ray must be few.
pub fn row_axis(naturals: &Naturals) -> Option<usize> {
    let Naturals { ruleset, rules, .. } = naturals;
    let others = rules.moves.iter().zip(&naturals.other_rules).filter(|(_, is_other)| **is_other);
    let has_loop = others
        .flat_map(|(rule, _)| rule.iter().flatten())
        .flat_map(|one| &one.steps)
        .any(|step| matches!(step, Step::Range { .. }));
    let is_unit = |ray: &&Vec<i64>| ray.iter().sum::<i64>() == 1;
    let mut axes = naturals.rays.iter().filter(is_unit).filter_map(|ray| ray.iter().position(|&step| step == 1));
    let axis = axes.find(|&axis| !rules.conditions().any(|condition| condition.reads(axis)));
    axis.filter(|_| naturals.is_plain && !has_loop && ruleset.rules().clamps.is_empty())
}

/// The taken lines of one ray. Each is named by a cell that has 0 where the ray first steps across the rows, or nearly.
struct Lines<'a> {
    ray: &'a [i64],
    across: usize,
    /// For a taken line, how many rows' cells further on a free one may be.
    skips: Map<Cell, i64>,
}

impl Lines<'_> {
    fn through(&self, cell: &[i64]) -> Cell {
        let steps = cell[self.across] / self.ray[self.across];
        cell.iter().zip(self.ray).map(|(coord, step)| coord - steps * step).collect()
    }

    /// How far along the row the next cell on a free line is.
    fn distance(&mut self, cell: &[i64], axis: usize) -> i64 {
        let mut line = self.through(cell);
        let start = line[axis];
        while let Some(skip) = self.skips.get(&line) {
            line[axis] += skip;
        }
        let end = std::mem::replace(&mut line[axis], start);
        while let Some(skip) = self.skips.get_mut(&line) {
            line[axis] += std::mem::replace(skip, end - line[axis]);
        }
        end - start
    }
}

/// With each coordinate up to its bound.
pub fn p_positions_by_rows(solver: &mut Solver, naturals: &Naturals, axis: usize, bounds: &[i64]) -> Result<Points> {
    let ruleset = &naturals.ruleset;
    let across = |ray: &[i64]| (0..ray.len()).find(|&other| other != axis && ray[other] != 0);
    let lines = naturals.rays.iter().filter_map(|ray| Some(Lines { ray, across: across(ray)?, skips: Map::default() }));
    let (mut lines, mut constraints) = (Vec::from_iter(lines), Constraints::of(ruleset));
    let (mut lost, mut points) = (Set::<Cell>::default(), Points::new(bounds.len()));
    let mut cell = Cell::from_elem(0, bounds.len());
    loop {
        let exists = constraints.admit(solver, &cell_coords(&cell))?;
        while exists && cell[axis] <= bounds[axis] {
            solver.budget.spend(16)?;
            let distance = lines.iter_mut().map(|lines| lines.distance(&cell, axis)).max().unwrap_or(0);
            if distance == 0 && is_lost_off_rays(solver, naturals, &cell, &lost)? {
                lines.iter_mut().for_each(|lines| _ = lines.skips.insert(lines.through(&cell), 1));
                lost.extend(naturals.other_rules.contains(&true).then(|| cell.clone()));
                points.push(cell.iter().copied());
                break;
            }
            cell[axis] += distance.max(1);
        }
        solver.budget.count(1);
        solver.budget.tick()?;
        cell[axis] = 0;
        let Some(next) = (0..cell.len()).rfind(|&other| other != axis && cell[other] < bounds[other]) else {
            return Ok(points);
        };
        cell[next] += 1;
        cell[next + 1..].fill(0);
    }
}

fn is_lost_off_rays(solver: &mut Solver, naturals: &Naturals, cell: &[i64], lost: &Set<Cell>) -> Result<bool> {
    let (ruleset, coords) = (&naturals.ruleset, cell_coords(cell));
    let mut finds = |wanted: &dyn Fn(usize) -> bool, test: &dyn Fn(Reached) -> bool| {
        let flow = interp::moves(solver, ruleset, &coords, Player::Left, wanted, &mut |_, option| {
            Ok(Flow::stop_if(test(option)))
        });
        flow.map(|flow| flow == Flow::Stop)
    };
    let is_lost = |option: Reached| matches!(option, Reached::Own(coords) if coords.iter().map(|coord| coord.small()).collect::<Option<Cell>>().is_some_and(|cell| lost.contains(&cell)));
    Ok(!finds(&|rule| naturals.other_rules[rule], &is_lost)? && (!ruleset.is_misere() || finds(&|_| true, &|_| true)?))
}
