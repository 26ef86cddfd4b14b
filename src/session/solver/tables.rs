//! Decides whether a dense table is worth filling and how large, and runs the rules for it.

use super::Solver;
use crate::base::{Budget, Flow, Result};
use crate::interp::{self, Constraints, Reached};
use crate::ir::{Ending, Expr, Kind, Player};
use crate::shape::{self, Rules};
use crate::solve::search::{Attempt, Halt};
use crate::solve::table::{Cell, CellRules, Constraint, Layout, Plan, Table};
use crate::value::{Atom, Coords, Position, Ruleset, Value};

const MAX_ARITY: usize = 8;
/// A table this small is filled without a second thought.
const SMALL: usize = 1 << 10;
/// A table pays once the search has met one position for this many cells.
const CELLS_A_POSITION: usize = 128;
/// A side jumps to the bound of the running loop when it is at least this fraction of it.
const JUMP: usize = 16;

pub struct Dense {
    plan: Plan,
    rules: Rules,
    /// Whether every move falls in the plan's order.
    pub ends: bool,
    /// Which rules are not made of rays.
    other_rules: Vec<bool>,
    pub table: Option<Table>,
    /// Which sides were taken from a loop's bound. If one is outgrown, the bound moves, and the side doubles instead.
    hinted: Vec<bool>,
    /// How many positions the search has met on this ruleset's behalf.
    searched: usize,
}

impl Dense {
    pub fn plan(ruleset: &Ruleset, rules: Rules) -> Option<Dense> {
        let game = ruleset.rules();
        if rules.arity > MAX_ARITY || game.coordinates.iter().any(|coordinate| coordinate.kind != Kind::Natural) {
            return None;
        }
        let (order, ends) = shape::fill_order(&rules);
        let falls = |direction: &Vec<i64>| order.iter().map(|&axis| direction[axis]).find(|&step| step != 0) > Some(0);
        let (mut rays, mut other_rules) = (vec![], vec![]);
        for rule in &rules.moves {
            let own: Option<Vec<_>> = rule
                .as_ref()
                .ok()
                .and_then(|moves| moves.iter().map(|one| shape::ray(&rules, one).filter(falls)).collect());
            // A ray would run on from a position where play has ended.
            let own = own.filter(|_| game.endings.is_empty());
            other_rules.push(own.is_none());
            rays.extend(own.into_iter().flatten());
        }
        rays.sort();
        rays.dedup();
        let constraint = |clamps: Option<usize>, expr: &Expr| {
            let slots = expr.reads();
            Constraint { clamps, reads: (0..rules.arity).filter(|&axis| slots.contains(&game.slot_of(axis))).collect() }
        };
        let clamps = game.clamps.iter().map(|clamp| constraint(Some(clamp.coordinate), &clamp.bound));
        let constraints =
            clamps.chain(game.requires.iter().map(|require| constraint(None, &require.condition))).collect();
        let plan =
            Plan { order, rays, has_other_moves: other_rules.contains(&true) || !game.endings.is_empty(), constraints };
        Some(Dense { plan, other_rules, table: None, hinted: vec![false; rules.arity], searched: 0, ends, rules })
    }

    /// Whether every cell below a position can be reached from it, as each coordinate can be lowered alone.
    fn fills_its_box(&self) -> bool {
        let is_unit = |ray: &&Vec<i64>| ray.iter().map(|step| step.abs()).sum::<i64>() == 1;
        self.plan.rays.iter().filter(is_unit).count() == self.plan.order.len()
    }

    /// Sides that hold the cell. They double, so that filling again costs a constant factor.
    fn sides_for(&mut self, cell: &[i64], hints: &[Option<usize>]) -> Vec<usize> {
        let side = |axis: usize| {
            let (needed, old) =
                (cell[axis] as usize + 1, self.table.as_ref().map_or(0, |table| table.layout.sides[axis]));
            let hint = hints[axis].map(|bound| bound + 1).filter(|&hint| hint >= needed && hint / JUMP <= needed);
            match hint {
                _ if needed <= old => old,
                Some(hint) if !self.hinted[axis] => hint,
                _ => needed.max(2 * old),
            }
        };
        (0..cell.len()).map(side).collect()
    }

    /// Whether the cell lies just past what is filled, as the next case of a loop does.
    fn is_next(&self, cell: &[i64]) -> bool {
        let Some(table) = &self.table else { return false };
        let reached = |axis: usize| match axis == table.layout.outer() {
            true => table.len().div_ceil(table.layout.strides[axis]),
            false => table.layout.sides[axis],
        };
        (0..cell.len())
            .map(|axis| (cell[axis] as usize + 1).saturating_sub(reached(axis)))
            .fold(0, usize::saturating_add)
            <= 2
    }
}

impl Solver {
    /// The Grundy value from a table, or from a search that turns out cheaper. None if neither gave it.
    /// The search may meet `allowed` new positions.
    pub(super) fn by_table(
        &mut self,
        index: usize,
        dense: &mut Dense,
        position: &Position,
        allowed: usize,
    ) -> Attempt<Option<u32>> {
        let Some(cell) = position.cell() else { return Ok(None) };
        let hints = dense.rules.clamped(&self.engines[index].hints);
        let mut sides = dense.sides_for(&cell, &hints);
        let mut is_wanted = dense.fills_its_box() || dense.is_next(&cell);
        loop {
            let Some((count, layout)) =
                Layout::new(&dense.plan.order, &sides).and_then(|layout| Some((layout.index(&cell)? + 1, layout)))
            else {
                return Ok(None);
            };
            let kept = dense.table.as_ref().filter(|table| table.layout.sides == layout.sides).map(Table::len);
            let more = count.saturating_sub(kept.unwrap_or(0));
            if !self.budget.has_room(more) || (!dense.ends && more / CELLS_A_POSITION > allowed.max(SMALL)) {
                return Ok(None);
            }
            if !is_wanted && more > SMALL.max(dense.searched * CELLS_A_POSITION) {
                if allowed == 0 {
                    dense.searched += 1;
                    return Ok(None);
                }
                let before = self.space.len();
                let attempt = self.search_grundy(position, more / CELLS_A_POSITION - dense.searched);
                dense.searched += self.space.len().saturating_sub(before);
                if !matches!(attempt, Err(Halt::Spent)) {
                    return attempt.map(Some);
                }
            }
            let mut table = match dense.table.take().filter(|_| kept.is_some()) {
                Some(table) => table,
                None => Table::new(&dense.plan, layout, &self.budget)?,
            };
            let ruleset = &position.ruleset;
            let mut rules = Interpreted {
                solver: self,
                ruleset,
                other_rules: &dense.other_rules,
                constraints: Constraints::of(ruleset),
            };
            table.fill(count, &mut rules)?;
            for (axis, hinted) in dense.hinted.iter_mut().enumerate() {
                *hinted |= hints[axis].is_some_and(|bound| bound + 1 == sides[axis]);
            }
            let table = dense.table.insert(table);
            let outer = table.layout.outer();
            let escaped: Vec<usize> = (0..cell.len()).filter(|&axis| axis != outer && table.escapes[axis]).collect();
            match table.get(&cell) {
                None if dense.ends && !escaped.is_empty() => escaped.into_iter().for_each(|axis| sides[axis] *= 2),
                found => return Ok(found),
            }
            is_wanted = false;
        }
    }
}

struct Interpreted<'a> {
    solver: &'a mut Solver,
    ruleset: &'a Ruleset,
    other_rules: &'a [bool],
    constraints: Constraints<'a>,
}

/// An error at a cell only makes that cell unknown: perhaps nobody asks for it.
fn tolerated<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if error.ends_the_run() { Err(error) } else { Ok(None) })
}

impl CellRules for Interpreted<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn constraint(&mut self, index: usize, cell: &[i64]) -> Result<Option<i64>> {
        let coords: Coords = cell.iter().copied().map(Value::Int).collect();
        tolerated(match index.checked_sub(self.ruleset.rules().clamps.len()) {
            Some(index) => self.constraints.meets(self.solver, index, &coords).map(i64::from),
            None => self.constraints.bound(self.solver, index, &coords).map(|bound| match bound {
                Value::Int(bound) => bound,
                _ if bound.is_negative() => -1,
                _ => i64::MAX,
            }),
        })
    }

    fn options(&mut self, cell: &[i64], visit: &mut dyn FnMut(&[i64])) -> Result<bool> {
        let coords: Coords = cell.iter().copied().map(Value::Int).collect();
        if let Some(ending) = tolerated(self.constraints.ending(self.solver, &coords))?.unwrap_or(Some(Ending::Draw)) {
            return Ok(ending == Ending::Lose);
        }
        let (ruleset, mut parts) = (self.ruleset, Cell::new());
        let flow = interp::moves(
            self.solver,
            ruleset,
            &coords,
            Player::Left,
            &|rule| self.other_rules[rule],
            &mut |_, reached| {
                parts.clear();
                let mut push = |coords: &[Value]| {
                    coords.iter().all(|coord| matches!(coord, Value::Int(n) if { parts.push(*n); true }))
                };
                let fits = match reached {
                Reached::Own(coords) => push(coords),
                Reached::Game(game) => game.terms().iter().all(|term| matches!(&term.atom, Atom::Position(position) if position.ruleset == *ruleset && push(&position.coords))),
            };
                if fits {
                    visit(&parts);
                }
                Ok(Flow::stop_if(!fits))
            },
        );
        Ok(tolerated(flow)? == Some(Flow::Continue))
    }
}
