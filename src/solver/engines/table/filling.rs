//! A dense table of Grundy values or of outcomes, for a game on a few natural numbers.

use super::cells::{Compiled, Runner};
use super::listing::Listing;
use super::sizing::{is_next, sides_for};
use crate::algorithms::search::{Attempt, Halt};
use crate::algorithms::table::{Constraint, Grundies, Layout, Outcomes, PPositions, Plan, Table};
use crate::base::{self, Result, words};
use crate::ir::Expr;
use crate::jit::View;
use crate::shape::{self, Naturals, Shape};
use crate::solver::report::on_threads;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::Convention;

/// A table this small is filled without a second thought.
const SMALL: usize = 1 << 10;
/// Even an eager run searches first where a table would be larger, as for one huge position.
const SMALL_IF_EAGER: usize = 1 << 16;
/// A table pays once the search has met one position for this many cells.
const CELLS_A_POSITION: usize = 128;
/// The same where the table makes each move, as the search does.
const CELLS_A_POSITION_MOVE_BY_MOVE: usize = 16;
/// A loop that walks off the end of a table has this fraction more filled, so that it seldom does.
const AHEAD: usize = 32;
/// A table that play has widened may be much larger than the loop's box, so it must earn more cells than these at once.
const LARGE: usize = 1 << 20;
const MOSTLY_UNREACHABLE: Halt = Halt::Declined("as most of it would be unreachable");
const TOO_LARGE: Halt = Halt::Declined("as it would be too large");

/// It holds Grundy values, or else a bit for each outcome.
#[derive(Default)]
pub struct DenseTable<const HAS_VALUES: bool> {
    table: Option<Box<dyn Table>>,
    /// The axes whose sides were taken from a loop's bound.
    hinted: Vec<usize>,
    /// Whether a side has grown because moves left the table.
    has_escapes: bool,
    compiled: Compiled,
    listing: Listing,
    rays: usize,
    has_other_moves: bool,
    is_cumulative: bool,
}

impl<const HAS_VALUES: bool> Results for DenseTable<HAS_VALUES> {
    fn known(&self, want: Want, cell: &[i64]) -> Option<u64> {
        self.table_for(want)?.get(cell).map(|value| want.known_from(value.into()))
    }

    fn view(&self, want: Want) -> Option<View<'_>> {
        let (table, layout) = self.table_for(want).map(|table| (table, table.layout()))?;
        Some(View {
            codes: table.codes(),
            filled: table.len(),
            sides: &layout.sides,
            strides: &layout.strides,
            origin: &[],
            has_outcomes: false,
        })
    }

    fn bytes(&self) -> usize {
        self.table.as_ref().map_or(0, |table| table.bytes())
    }

    fn work(&self) -> Option<(String, usize)> {
        let (table, kind) = (self.table.as_ref()?, if HAS_VALUES { "Grundy values" } else { "outcomes" });
        let rays = (self.rays > 0).then(|| words::plural(self.rays, "ray"));
        let others = self
            .has_other_moves
            .then(|| if self.compiled.is_native() { "native moves" } else { "interpreted moves" }.to_owned());
        let others = others.map(|moves| if self.is_cumulative { format!("{moves}, each once a row") } else { moves });
        let others =
            others.map(|moves| if self.listing.rules.is_some() { format!("{moves}, filtered once") } else { moves });
        let lanes =
            if table.threads() == 0 { String::new() } else { format!(" in lanes{}", on_threads(table.threads())) };
        Some((
            format!("table of {kind} ({}){lanes}", words::join(rays.into_iter().chain(others), " and ")),
            table.len(),
        ))
    }
}

impl<const HAS_VALUES: bool> Engine for DenseTable<HAS_VALUES> {
    fn solve(&mut self, solver: &mut Solver, request: &Request, shape: &Shape) -> Attempt<Answer> {
        let (Shape::Naturals(naturals), Some(cell)) = (shape, shape::entries(&request.position().coords)) else {
            return Err(TOO_LARGE);
        };
        let (ruleset, wanted) = (&naturals.ruleset, if HAS_VALUES { Want::Grundy } else { Want::Outcome });
        if request.want == Want::PPositions {
            let bounds =
                naturals.rules.clamped(&cell.iter().map(|&bound| Some(base::index(bound))).collect::<Vec<_>>());
            let sides: Vec<usize> = bounds.into_iter().flatten().map(|most| most + 1).collect();
            let layout = Layout::new(&naturals.order, &sides).ok_or(TOO_LARGE)?;
            let count = sides[layout.outer()].saturating_mul(layout.strides[layout.outer()]);
            solver.budget.reserve::<u8>(count / 8)?;
            let listed = PPositions::of(self.fill(solver, naturals, layout, count)?, &sides, &solver.budget)?;
            return listed
                .map(|listed| Answer::PPositions(Box::new(listed)))
                .ok_or(Halt::Declined("as a constraint fails at some cell"));
        }
        let value = match self.known(wanted, &cell).or_else(|| solver.entry(ruleset).known(wanted, &cell)) {
            Some(value) => value,
            None => self.value(solver, request, naturals, &cell)?.into(),
        };
        Ok(if HAS_VALUES { Answer::Grundy(value.into()) } else { Answer::IsLost(value == 0) })
    }
}

impl<const HAS_VALUES: bool> DenseTable<HAS_VALUES> {
    fn table_for(&self, want: Want) -> Option<&dyn Table> {
        self.table.as_deref().filter(|_| want == Want::Outcome || (HAS_VALUES && want == Want::Grundy))
    }

    /// How many cells of this layout are filled already.
    fn filled(&self, layout: &Layout) -> Option<usize> {
        self.table.as_ref().filter(|table| table.layout().sides == layout.sides).map(|table| table.len())
    }

    /// Fills the table as far as the cell, unless a search turns out cheaper.
    fn value(&mut self, solver: &mut Solver, request: &Request, naturals: &Naturals, cell: &[i64]) -> Attempt<u32> {
        let (hints, allowed) = (
            naturals.rules.clamped(&solver.entry(&naturals.ruleset).hints),
            if request.may_search { request.allowance() } else { 0 },
        );
        let mut sides = sides_for(self.table.as_deref(), cell, &hints, &self.hinted);
        let mut is_wanted = naturals.fills_its_box() || is_next(self.table.as_deref(), cell);
        loop {
            let layout = Layout::new(&naturals.order, &sides).ok_or(TOO_LARGE)?;
            // A table fills whole rows.
            let row = if cell.len() > 1 { sides[layout.inner()] } else { 1 };
            let count = (layout.index(cell).ok_or(TOO_LARGE)? + 1).next_multiple_of(row);
            let (filled, outer) = (self.filled(&layout).unwrap_or(0), layout.outer());
            let more = count.saturating_sub(filled);
            let is_past_limit = !naturals.ends && more / CELLS_A_POSITION > allowed.max(SMALL);
            if is_past_limit || !solver.budget.has_room(if HAS_VALUES { more } else { more / 8 }) {
                return Err(TOO_LARGE);
            }
            // A new layout has lines for a whole layer, however little of it is filled.
            let cost = if self.has_escapes && filled == 0 { more.max(layout.strides[outer]) } else { more };
            is_wanted &= !(self.has_escapes && cost > LARGE);
            if !is_wanted && (solver.budget.threshold(true) || cost > SMALL_IF_EAGER) {
                search_first(solver, request, naturals, cost)?;
            }
            let end = hints[outer].map_or(usize::MAX, |bound| (bound + 1).saturating_mul(layout.strides[outer]));
            let ahead = if more > 0 { (filled + filled / AHEAD).min(end) } else { 0 };
            self.hinted.extend(
                (0..cell.len())
                    .filter(|&axis| filled == 0 && hints[axis].is_some_and(|bound| bound + 1 == sides[axis])),
            );
            let table = self.fill(solver, naturals, layout, count.max(ahead))?;
            let escaped: Vec<usize> =
                (0..cell.len()).filter(|&axis| axis != outer && table.escapes().get(axis) == Some(&true)).collect();
            match table.get(cell) {
                None if naturals.ends && !escaped.is_empty() => escaped.into_iter().for_each(|axis| sides[axis] *= 2),
                found => {
                    return found
                        .ok_or(Halt::Declined("as play leaves it, or meets a cycle, a declared ending or an error"));
                }
            }
            (is_wanted, self.has_escapes) = (false, true);
        }
    }

    fn fill(&mut self, solver: &mut Solver, naturals: &Naturals, layout: Layout, count: usize) -> Result<&dyn Table> {
        let increments = naturals.increments.as_ref().filter(|_| HAS_VALUES);
        let rules = increments.unwrap_or(&naturals.rules);
        if self.filled(&layout).is_none() {
            self.listing = Listing::default();
        }
        if self.listing.cover(solver, rules, &layout, count)? {
            self.compiled.forget_kernels();
        }
        // An error leaves the table half way through a row, so it is out of its place meanwhile.
        let mut table = match self.filled(&layout).and(self.table.take()) {
            Some(table) => table,
            None => {
                let plan = plan(naturals, increments.is_some());
                (self.rays, self.has_other_moves) = (plan.rays.len(), plan.has_other_moves);
                self.is_cumulative = plan.is_cumulative;
                self.compiled.forget_kernels();
                match HAS_VALUES {
                    true => Box::new(Grundies::new(&plan, layout, &solver.budget)?) as Box<dyn Table>,
                    false => Box::new(Outcomes::new(&plan, layout, &solver.budget)?),
                }
            }
        };
        let written = naturals.ruleset.flattened(vec![]).under(Convention::Normal);
        table.fill(
            count,
            &mut Runner::new(
                solver,
                &written,
                naturals,
                self.listing.rules.as_ref().unwrap_or(rules),
                &mut self.compiled,
            ),
        )?;
        Ok(&**self.table.insert(table))
    }
}

/// Gives a search its share of the work before `cells` more are filled. If that is enough the table declines, and the
/// search, which comes later in the plan, has the answer ready.
fn search_first(solver: &mut Solver, request: &Request, naturals: &Naturals, cells: usize) -> Attempt<()> {
    let (met, before) = (solver.entry(&naturals.ruleset).search.met_for_tables, solver.budget.positions());
    let skips_moves = !naturals.rays.is_empty() || naturals.increments.is_some() || request.want == Want::Outcome;
    let ratio = if skips_moves { CELLS_A_POSITION } else { CELLS_A_POSITION_MOVE_BY_MOVE };
    if cells <= SMALL.max(met * ratio) {
        return Ok(());
    }
    let search = Request { may_tabulate: false, ..Request::new(Want::Grundy, request.game, Some(cells / ratio - met)) };
    let attempt = request.may_search.then(|| solver.request(search));
    solver.entry(&naturals.ruleset).search.met_for_tables += (solver.budget.positions() - before).max(1) as usize;
    match attempt {
        Some(Err(Halt::Spent)) => Ok(()),
        Some(Err(halt)) => Err(halt),
        _ => Err(MOSTLY_UNREACHABLE),
    }
}

fn plan(naturals: &Naturals, is_cumulative: bool) -> Plan {
    let (ruleset, game) = (&naturals.ruleset, naturals.ruleset.rules());
    let length = |coordinate: usize| ruleset.lengths().get(coordinate).copied().unwrap_or(1);
    let slots_by_axis =
        || (0..ruleset.arity()).flat_map(|index| std::iter::repeat_n(game.slot_of(index), length(index)));
    let exprs = naturals.rules.constraints.iter().enumerate().map(|(index, constraint)| match constraint.clamps {
        Some(_) => game.bound(index),
        None => &game.requires[index - game.clamps.len()].condition,
    });
    let constraints =
        naturals.rules.constraints.iter().zip(exprs.map(Expr::reads)).map(|(constraint, slots)| Constraint {
            clamps: constraint.clamps,
            reads: slots_by_axis().enumerate().filter(|(_, slot)| slots.contains(slot)).map(|(axis, _)| axis).collect(),
        });
    let (order, rays, has_other_moves) = (naturals.order.clone(), naturals.rays.clone(), !naturals.has_only_rays());
    Plan {
        order,
        rays,
        has_other_moves,
        is_cumulative,
        convention: ruleset.convention(),
        constraints: constraints.collect(),
    }
}
