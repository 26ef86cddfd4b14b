//! Fills a table of Grundy values or of outcomes by marking each cell's options, for a game on a few natural numbers.

use super::cells::{Compiled, Runner};
use super::listing::Listing;
use super::sizing::{is_next, sides_for};
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::algorithms::table::{Constraint, Grundies, Layout, Outcomes, PPositions, Plan, Table};
use crate::base::{self, Result, words};
use crate::ir::Expr;
use crate::jit::View;
use crate::shape::{self, Naturals, Shape};
use crate::solver::context::Context;
use crate::solver::engine::Schedule;
use crate::solver::engines::heap_sequence::AHEAD;
use crate::solver::report::on_threads;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::theory::Convention;

/// A table this small is filled without a second thought.
const SMALL: usize = 1 << 10;
/// Even an eager run searches first where a table would be larger, as for one huge position.
const SMALL_IF_EAGER: usize = 1 << 16;
/// A table pays once the search has met one position for this many cells.
const CELLS_A_POSITION: usize = 128;
/// The same where the table makes each move, as the search does.
const CELLS_A_POSITION_MOVE_BY_MOVE: usize = 16;
/// A table that play has widened may be much larger than the loop's box, so it must earn more cells than these at once.
const LARGE: usize = 1 << 20;
const TOO_LARGE: Halt = Halt::Declined(Refusal::TooLarge);

#[derive(Default)]
pub struct Marking {
    table: Option<Box<dyn Table>>,
    /// Whether it holds Grundy values, or else a bit for each outcome.
    has_values: bool,
    /// The cell in hand, with the sides that it needs since moves have left the table.
    widened: Option<(Vec<i64>, Vec<usize>)>,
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

impl Results for Marking {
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
        let (table, kind) = (self.table.as_ref()?, if self.has_values { "Grundy values" } else { "outcomes" });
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

/// What is to be filled for one request.
struct Target {
    layout: Layout,
    /// The cells as far as the one in hand, and how many of them are filled already.
    count: usize,
    filled: usize,
    hints: Vec<Option<usize>>,
}

fn naturals_and_cell<'s>(request: &Request, shape: &'s Shape) -> Attempt<(&'s Naturals, Vec<i64>)> {
    match (shape, shape::entries(&request.position().coords)) {
        (Shape::Naturals(naturals), Some(cell)) => Ok((naturals, cell)),
        _ => Err(TOO_LARGE),
    }
}

impl Marking {
    /// Where play may reach little of the table, a search first gets its share of the work.
    pub fn schedule(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Schedule> {
        let (naturals, cell) = naturals_and_cell(request, shape)?;
        self.has_values = request.want == Want::Grundy;
        self.widened.take_if(|(its, _)| *its != cell);
        if request.want == Want::PPositions || self.known_anywhere(context, request, naturals, &cell).is_some() {
            return Ok(Schedule::Alone);
        }
        let Target { layout, count, filled, .. } = self.target(context, naturals, &cell)?;
        let (more, allowed) = (count.saturating_sub(filled), if request.may_search { request.allowance() } else { 0 });
        let is_past_limit = !naturals.ends && more / CELLS_A_POSITION > allowed.max(SMALL);
        if is_past_limit || !context.budget().has_room(if self.has_values { more } else { more / 8 }) {
            self.widened = None;
            return Err(TOO_LARGE);
        }
        // A new layout has lines for a whole layer, however little of it is filled.
        let cost = if self.has_escapes && filled == 0 { more.max(layout.strides[layout.outer()]) } else { more };
        let is_wanted = (naturals.fills_its_box() || is_next(self.table.as_deref(), &cell))
            && self.widened.is_none()
            && !(self.has_escapes && cost > LARGE);
        let skips_moves = !naturals.rays.is_empty() || naturals.increments.is_some() || !self.has_values;
        let due = cost / if skips_moves { CELLS_A_POSITION } else { CELLS_A_POSITION_MOVE_BY_MOVE };
        let small = if context.budget().threshold(true) { SMALL } else { SMALL_IF_EAGER };
        Ok(match due.saturating_sub(context.turn.waited.positions) {
            left if left > 0 && !is_wanted && cost > small => Schedule::Search(left),
            _ => Schedule::Alone,
        })
    }

    /// A step ends when moves leave the table, which must then widen.
    pub fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>> {
        let (naturals, cell) = naturals_and_cell(request, shape)?;
        if request.want == Want::PPositions {
            return self.p_positions(context, naturals, &cell).map(Some);
        }
        let value = match self.known_anywhere(context, request, naturals, &cell) {
            None => self.value(context, naturals, cell)?.map(u64::from),
            known => known,
        };
        Ok(value.map(|value| if self.has_values { Answer::Grundy(value.into()) } else { Answer::IsLost(value == 0) }))
    }

    fn known_anywhere(
        &self,
        context: &mut Context,
        request: &Request,
        naturals: &Naturals,
        cell: &[i64],
    ) -> Option<u64> {
        self.known(request.want, cell).or_else(|| context.known(&naturals.ruleset, request.want, cell))
    }

    fn p_positions(&mut self, context: &mut Context, naturals: &Naturals, corner: &[i64]) -> Attempt<Answer> {
        let bounds = naturals.rules.clamped(&Vec::from_iter(corner.iter().map(|&bound| Some(base::index(bound)))));
        let sides: Vec<usize> = bounds.into_iter().flatten().map(|most| most + 1).collect();
        let layout = Layout::new(&naturals.order, &sides).ok_or(TOO_LARGE)?;
        let count = sides[layout.outer()].saturating_mul(layout.strides[layout.outer()]);
        context.budget().reserve::<u8>(count / 8)?;
        let listed = PPositions::of(self.fill(context, naturals, layout, count)?, &sides, context.budget())?;
        Ok(Answer::PPositions(Box::new(listed.ok_or(Refusal::UnknownCell)?)))
    }

    fn table_for(&self, want: Want) -> Option<&dyn Table> {
        self.table.as_deref().filter(|_| want == Want::Outcome || (self.has_values && want == Want::Grundy))
    }

    /// How many cells of this layout are filled already.
    fn filled(&self, layout: &Layout) -> Option<usize> {
        self.table.as_ref().filter(|table| table.layout().sides == layout.sides).map(|table| table.len())
    }

    fn target(&self, context: &mut Context, naturals: &Naturals, cell: &[i64]) -> Attempt<Target> {
        let hints = naturals.rules.clamped(context.hints(&naturals.ruleset));
        let layout = match &self.widened {
            Some((_, sides)) => Layout::new(&naturals.order, sides),
            None => Layout::new(&naturals.order, &sides_for(self.table.as_deref(), cell, &hints, &self.hinted)),
        };
        let layout = layout.ok_or(TOO_LARGE)?;
        // A table fills whole rows.
        let row = if cell.len() > 1 { layout.sides[layout.inner()] } else { 1 };
        let count = (layout.index(cell).ok_or(TOO_LARGE)? + 1).next_multiple_of(row);
        Ok(Target { filled: self.filled(&layout).unwrap_or(0), layout, count, hints })
    }

    /// Fills the table as far as the cell. None if it must widen first.
    fn value(&mut self, context: &mut Context, naturals: &Naturals, cell: Vec<i64>) -> Attempt<Option<u32>> {
        let Target { layout, count, filled, hints } = self.target(context, naturals, &cell)?;
        let (mut sides, outer) = (layout.sides.to_vec(), layout.outer());
        // A bound that the cell is past belongs to an earlier loop.
        let end = hints[outer].map(|bound| (bound + 1).saturating_mul(layout.strides[outer]));
        let end = end.filter(|&end| end >= count).unwrap_or(usize::MAX);
        let ahead = if count > filled { (filled + filled / AHEAD).min(end) } else { 0 };
        let is_hinted = |&axis: &usize| filled == 0 && hints[axis].is_some_and(|bound| bound + 1 == sides[axis]);
        self.hinted.extend((0..cell.len()).filter(is_hinted));
        self.widened = None;
        let table = self.fill(context, naturals, layout, count.max(ahead))?;
        let escaped: Vec<usize> =
            (0..cell.len()).filter(|&axis| axis != outer && table.escapes().get(axis) == Some(&true)).collect();
        match table.get(&cell) {
            None if naturals.ends && !escaped.is_empty() => escaped.into_iter().for_each(|axis| sides[axis] *= 2),
            found => return Ok(Some(found.ok_or(Refusal::UnknownCell)?)),
        }
        (self.widened, self.has_escapes) = (Some((cell, sides)), true);
        Ok(None)
    }

    fn fill(&mut self, context: &mut Context, naturals: &Naturals, layout: Layout, count: usize) -> Result<&dyn Table> {
        let increments = naturals.increments.as_ref().filter(|_| self.has_values);
        let rules = increments.unwrap_or(&naturals.rules);
        if self.filled(&layout).is_none() {
            self.listing = Listing::default();
        }
        if self.listing.cover(context, rules, &layout, count)? {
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
                match self.has_values {
                    true => Box::new(Grundies::new(&plan, layout, context.budget())?) as Box<dyn Table>,
                    false => Box::new(Outcomes::new(&plan, layout, context.budget())?),
                }
            }
        };
        let written = naturals.ruleset.flattened(vec![]).under(Convention::Normal);
        table.fill(
            count,
            &mut Runner::new(
                context.reborrow(),
                &written,
                naturals,
                self.listing.rules.as_ref().unwrap_or(rules),
                &mut self.compiled,
            ),
        )?;
        Ok(&**self.table.insert(table))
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
