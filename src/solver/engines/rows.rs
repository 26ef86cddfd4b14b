//! The P-positions of a box too large for a table, where a row along one coordinate holds at most one.
//!
//! Each P-position takes a line of every ray. A row's own is its first cell on no taken line and with no other winning
//! move, and runs of taken lines are passed at one step.

use crate::algorithms::search::{Attempt, Refusal};
use crate::algorithms::table::Cell;
use crate::base::{Flow, Map, Result, Set};
use crate::interp::{self, Constraints, Host, Reached};
use crate::prove::Points;
use crate::shape::{Naturals, Shape};
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::native::cell_coords;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::theory::Player;

#[derive(Default)]
pub struct Rows;

impl Results for Rows {}

impl Engine for Rows {
    fn applies(request: &Request, shape: &Shape) -> std::result::Result<(), Refusal> {
        only_if(
            matches!(shape, Shape::Naturals(its) if its.row_axis().map(Want::PPositionsOfRows) == Some(request.want)),
        )
    }

    fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        let (Shape::Naturals(naturals), Want::PPositionsOfRows(axis), Some(bounds)) =
            (shape, request.want, request.position().cell())
        else {
            return Err(Refusal::Unsuited.into());
        };
        Ok(Some(Answer::Points(p_positions(context.host(), naturals, axis, &bounds)?.into())))
    }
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
fn p_positions(host: &mut dyn Host, naturals: &Naturals, axis: usize, bounds: &[i64]) -> Result<Points> {
    let ruleset = &naturals.ruleset;
    let across = |ray: &[i64]| (0..ray.len()).find(|&other| other != axis && ray[other] != 0);
    let lines = naturals.rays.iter().filter_map(|ray| Some(Lines { ray, across: across(ray)?, skips: Map::default() }));
    let (mut lines, mut constraints) = (Vec::from_iter(lines), Constraints::of(ruleset));
    let (mut lost, mut points) = (Set::<Cell>::default(), Points::new(bounds.len()));
    let mut cell = Cell::from_elem(0, bounds.len());
    loop {
        let exists = constraints.admit(host, &cell_coords(&cell))?;
        while exists && cell[axis] <= bounds[axis] {
            host.budget().spend(16)?;
            let distance = lines.iter_mut().map(|lines| lines.distance(&cell, axis)).max().unwrap_or(0);
            if distance == 0 && is_lost_off_rays(host, naturals, &cell, &lost)? {
                lines.iter_mut().for_each(|lines| _ = lines.skips.insert(lines.through(&cell), 1));
                lost.extend(naturals.other_rules.contains(&true).then(|| cell.clone()));
                points.push(cell.iter().copied());
                break;
            }
            cell[axis] += distance.max(1);
        }
        host.budget().count(1);
        host.budget().tick()?;
        cell[axis] = 0;
        let Some(next) = (0..cell.len()).rfind(|&other| other != axis && cell[other] < bounds[other]) else {
            return Ok(points);
        };
        cell[next] += 1;
        cell[next + 1..].fill(0);
    }
}

fn is_lost_off_rays(host: &mut dyn Host, naturals: &Naturals, cell: &[i64], lost: &Set<Cell>) -> Result<bool> {
    let (ruleset, coords) = (&naturals.ruleset, cell_coords(cell));
    let mut finds = |wanted: &dyn Fn(usize) -> bool, test: &dyn Fn(Reached) -> bool| {
        let flow = interp::moves(host, ruleset, &coords, Player::Left, wanted, &mut |_, option, _| {
            Ok(Flow::stop_if(test(option)))
        });
        flow.map(|flow| flow == Flow::Stop)
    };
    let is_lost = |option: Reached| matches!(option, Reached::Own(coords) if coords.iter().map(|coord| coord.small()).collect::<Option<Cell>>().is_some_and(|cell| lost.contains(&cell)));
    Ok(!finds(&|rule| naturals.other_rules[rule], &is_lost)? && (!ruleset.is_misere() || finds(&|_| true, &|_| true)?))
}
