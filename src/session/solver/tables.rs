//! Decides whether a dense table is worth filling, which kind, and how large.

use super::cells::{Compiled, Runner};
use super::{Solver, stats};
use crate::base::{Result, words};
use crate::ir::{Expr, Kind};
use crate::jit::Codes;
use crate::shape::{self, Rules};
use crate::solve::search::{Attempt, Halt};
use crate::solve::table::{Cell, Constraint, Grundies, Layout, Outcomes, Plan, Table};
use crate::value::{Position, Ruleset};

const MAX_ARITY: usize = 8;
/// A table this small is filled without a second thought.
const SMALL: usize = 1 << 10;
/// A table pays once the search has met one position for this many cells.
const CELLS_A_POSITION: usize = 128;
/// A side jumps to the bound of the running loop when it is at least this fraction of it.
const JUMP: usize = 16;
/// A loop that walks off the end of a table has this fraction more filled, so that it seldom does.
const AHEAD: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Grundy,
    Outcome,
}

impl Question {
    pub const BOTH: [Question; 2] = [Question::Grundy, Question::Outcome];
}

#[derive(Default)]
struct Kept {
    table: Option<Box<dyn Table>>,
    /// Which sides were taken from a loop's bound. If one is outgrown, the bound moves, and the side doubles instead.
    hinted: Vec<usize>,
    compiled: Compiled,
}

pub struct Dense {
    plan: Plan,
    pub rules: Rules,
    /// Whether every move falls in the plan's order.
    pub ends: bool,
    /// Whether outcomes can be had without Grundy values.
    pub has_outcomes: bool,
    /// Which rules are not made of rays.
    other_rules: Vec<bool>,
    /// By question.
    kept: [Kept; 2],
    /// How many positions the search has met on this ruleset's behalf.
    searched: usize,
}

impl Dense {
    pub fn plan(ruleset: &Ruleset, rules: Rules) -> Option<Dense> {
        let game = ruleset.rules();
        if rules.arity > MAX_ARITY
            || ruleset.is_misere()
            || game.coordinates.iter().any(|coordinate| coordinate.kind != Kind::Natural)
        {
            return None;
        }
        let (order, ends) = shape::fill_order(&rules);
        let falls = |direction: &Vec<i64>| order.iter().map(|&axis| direction[axis]).find(|&step| step != 0) > Some(0);
        let (mut rays, mut other_rules) = (vec![], vec![]);
        for rule in &rules.moves {
            // A ray would run on from a position where play has ended.
            let moves = rule.as_ref().ok().filter(|_| game.endings.is_empty());
            let own: Option<Vec<_>> =
                moves.and_then(|moves| moves.iter().map(|one| shape::ray(&rules, one).filter(falls)).collect());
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
        // A table of bits stops at the first winning move, so the other moves must be free of errors and cycles.
        let is_plain = |one: &&shape::Move| {
            one.parts.len() == 1 && !one.is_built && rules.always_falls(one) && !rules.can_fail_in_play(one)
        };
        let has_outcomes = game.endings.is_empty() && rules.all_moves().is_ok_and(|moves| moves.iter().all(is_plain));
        Some(Dense { plan, rules, ends, has_outcomes, other_rules, kept: Default::default(), searched: 0 })
    }

    #[inline]
    pub fn table(&self, question: Question) -> Option<&dyn Table> {
        self.kept[question as usize].table.as_deref()
    }

    pub fn has_only_rays(&self) -> bool {
        !self.plan.has_other_moves
    }

    pub fn method(&self, question: Question) -> String {
        let kind = if question == Question::Grundy { "table of Grundy values" } else { "table of outcomes" };
        let rays = (!self.plan.rays.is_empty()).then(|| words::plural(self.plan.rays.len(), "ray"));
        let kept = &self.kept[question as usize];
        let moves = if kept.compiled.is_native() { "native moves" } else { "interpreted moves" };
        let others = self.plan.has_other_moves.then(|| moves.to_owned());
        let lanes = match kept.table.as_ref().map_or(0, |table| table.threads()) {
            0 => String::new(),
            threads => format!(" in lanes{}", stats::on(threads)),
        };
        format!("{kind} ({}){lanes}", words::join(rays.into_iter().chain(others), " and "))
    }

    /// Whether every cell below a position can be reached from it, as each coordinate can be lowered alone.
    fn fills_its_box(&self) -> bool {
        let is_unit = |ray: &&Vec<i64>| ray.iter().map(|step| step.abs()).sum::<i64>() == 1;
        self.plan.rays.iter().filter(is_unit).count() == self.plan.order.len()
    }
}

impl Kept {
    /// Sides that hold the cell. They double, so that filling again costs a constant factor.
    fn sides_for(&self, cell: &[i64], hints: &[Option<usize>]) -> Vec<usize> {
        let side = |axis: usize| {
            let (needed, old) =
                (cell[axis] as usize + 1, self.table.as_ref().map_or(0, |table| table.layout().sides[axis]));
            match hints[axis].map(|bound| bound + 1).filter(|&hint| hint >= needed && hint / JUMP <= needed) {
                _ if needed <= old => old,
                Some(hint) if !self.hinted.contains(&axis) => hint,
                _ => needed.max(2 * old),
            }
        };
        (0..cell.len()).map(side).collect()
    }

    /// Whether the cell lies just past what is filled, as the next case of a loop does.
    fn is_next(&self, cell: &[i64]) -> bool {
        let Some((layout, filled)) = self.table.as_ref().map(|table| (table.layout(), table.len())) else {
            return false;
        };
        let reached = |axis: usize| {
            if axis == layout.outer() { filled.div_ceil(layout.strides[axis]) } else { layout.sides[axis] }
        };
        (0..cell.len())
            .map(|axis| (cell[axis] as usize + 1).saturating_sub(reached(axis)))
            .fold(0, usize::saturating_add)
            <= 2
    }

    /// How many cells of this layout are filled already.
    fn filled(&self, layout: &Layout) -> Option<usize> {
        self.table.as_ref().filter(|table| table.layout().sides == layout.sides).map(|table| table.len())
    }
}

impl Solver {
    /// The Grundy value, or for an outcome any number that is 0 just if that is. It comes from a table, or from a
    /// search that turns out cheaper and may meet `allowed` new positions. None if neither gave it.
    pub(super) fn by_table(
        &mut self,
        index: usize,
        dense: &mut Dense,
        question: Question,
        position: &Position,
        allowed: usize,
    ) -> Attempt<Option<u32>> {
        let Some(cell) = position.cell() else { return Ok(None) };
        let (hints, slot) = (dense.rules.clamped(&self.engines[index].hints), question as usize);
        let mut sides = dense.kept[slot].sides_for(&cell, &hints);
        let mut is_wanted = dense.fills_its_box() || dense.kept[slot].is_next(&cell);
        loop {
            let Some(layout) = Layout::new(&dense.plan.order, &sides) else { return Ok(None) };
            let Some(count) = layout.index(&cell).map(|index| index + 1) else { return Ok(None) };
            let (filled, outer) = (dense.kept[slot].filled(&layout).unwrap_or(0), layout.outer());
            let more = count.saturating_sub(filled);
            let bytes = if question == Question::Grundy { more } else { more / 8 };
            if !self.budget.has_room(bytes) || (!dense.ends && more / CELLS_A_POSITION > allowed.max(SMALL)) {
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
            let end = hints[outer].map_or(usize::MAX, |bound| (bound + 1).saturating_mul(layout.strides[outer]));
            let ahead = if more > 0 { (filled + filled / AHEAD).min(end) } else { 0 };
            dense.kept[slot].hinted.extend(
                (0..cell.len())
                    .filter(|&axis| filled == 0 && hints[axis].is_some_and(|bound| bound + 1 == sides[axis])),
            );
            let ends = dense.ends;
            let table = self.fill(dense, question, &position.ruleset, layout, count.max(ahead))?;
            let escaped: Vec<usize> =
                (0..cell.len()).filter(|&axis| axis != outer && table.escapes().get(axis) == Some(&true)).collect();
            match table.get(&cell) {
                None if ends && !escaped.is_empty() => escaped.into_iter().for_each(|axis| sides[axis] *= 2),
                found => return Ok(found),
            }
            is_wanted = false;
        }
    }

    fn fill<'d>(
        &mut self,
        dense: &'d mut Dense,
        question: Question,
        ruleset: &Ruleset,
        layout: Layout,
        count: usize,
    ) -> Result<&'d dyn Table> {
        let Dense { plan, rules, other_rules, kept, .. } = dense;
        let kept = &mut kept[question as usize];
        let is_kept = kept.filled(&layout).is_some();
        // An error leaves the table half way through a row, so it is out of its place meanwhile.
        let mut table = match (kept.table.take().filter(|_| is_kept), question) {
            (Some(table), _) => table,
            (None, Question::Grundy) => Box::new(Grundies::new(plan, layout, &self.budget)?) as Box<dyn Table>,
            (None, Question::Outcome) => Box::new(Outcomes::new(plan, layout, &self.budget)?),
        };
        if !is_kept {
            kept.compiled.forget_layout();
        }
        table.fill(count, &mut Runner::new(self, ruleset, rules, other_rules, &mut kept.compiled))?;
        Ok(&**kept.table.insert(table))
    }

    /// The P-positions with every coordinate in `0..=bound`, in lexicographic order, if a table of outcomes has them all.
    pub(super) fn lost_cells(
        &mut self,
        dense: &mut Dense,
        ruleset: &Ruleset,
        bound: usize,
    ) -> Result<Option<Vec<Cell>>> {
        let sides: Vec<usize> = dense
            .rules
            .clamped(&vec![Some(bound); ruleset.arity()])
            .into_iter()
            .flatten()
            .map(|most| most + 1)
            .collect();
        let Some(layout) = Layout::new(&dense.plan.order, &sides).filter(|_| dense.has_outcomes) else {
            return Ok(None);
        };
        let count = sides[layout.outer()].saturating_mul(layout.strides[layout.outer()]);
        self.budget.reserve::<u8>(count / 8)?;
        let table = self.fill(dense, Question::Outcome, ruleset, layout, count)?;
        let (Codes::Bits(lost, exists), true) = (table.codes(), table.len() >= count) else { return Ok(None) };
        let mut cells = vec![];
        for (place, &word) in lost[..count.div_ceil(64)].iter().enumerate().filter(|(_, word)| **word != 0) {
            let word = word & exists.map_or(u64::MAX, |exists| exists[place]);
            let bits = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0);
            let indices = bits.map(|rest| 64 * place + rest.trailing_zeros() as usize).filter(|&index| index < count);
            cells.extend(indices.map(|index| table.layout().cell(index)));
            self.budget.spend(word.count_ones() as usize * 8)?;
        }
        if !dense.plan.order.is_sorted() {
            cells.sort_unstable();
        }
        Ok(Some(cells))
    }
}
