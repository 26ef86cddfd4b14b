//! The plan for a ruleset's dense tables, read from its rules, and the tables that are kept.

use super::cells::Compiled;
use super::stats;
use crate::base::words;
use crate::ir::{Expr, Kind};
use crate::shape::{self, Rules};
use crate::solve::table::{Constraint, Layout, Plan, Table};
use crate::value::Ruleset;

const MAX_ARITY: usize = 8;
/// A side jumps to the bound of the running loop when it is at least this fraction of it.
const JUMP: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Grundy,
    Outcome,
}

impl Question {
    pub const BOTH: [Question; 2] = [Question::Grundy, Question::Outcome];
}

#[derive(Default)]
pub struct Kept {
    pub table: Option<Box<dyn Table>>,
    /// Which sides were taken from a loop's bound. If one is outgrown, the bound moves, and the side doubles instead.
    pub hinted: Vec<usize>,
    pub compiled: Compiled,
}

pub struct Dense {
    pub plan: Plan,
    pub rules: Rules,
    /// Whether every move falls in the plan's order.
    pub ends: bool,
    /// Whether outcomes can be had without Grundy values.
    pub has_outcomes: bool,
    /// Which rules are not made of rays.
    pub other_rules: Vec<bool>,
    /// By question.
    pub kept: [Kept; 2],
    /// How many positions the search has met on this ruleset's behalf.
    pub searched: usize,
}

impl Dense {
    pub fn plan(ruleset: &Ruleset, rules: Rules) -> Option<Dense> {
        let game = ruleset.rules();
        if rules.arity > MAX_ARITY || game.coordinates.iter().any(|coordinate| coordinate.kind != Kind::Natural) {
            return None;
        }
        // A misère sum is not the sum of its parts, and a declared ending is not turned round.
        let never_splits = |moves: Vec<&shape::Move>| moves.iter().all(|one| rules.never_splits(one));
        if ruleset.is_misere() && !(game.endings.is_empty() && rules.all_moves().is_ok_and(never_splits)) {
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
        let plan = Plan {
            order,
            rays,
            has_other_moves: other_rules.contains(&true) || !game.endings.is_empty(),
            is_misere: ruleset.is_misere(),
            constraints,
        };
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
    pub fn fills_its_box(&self) -> bool {
        let is_unit = |ray: &&Vec<i64>| ray.iter().map(|step| step.abs()).sum::<i64>() == 1;
        self.plan.rays.iter().filter(is_unit).count() == self.plan.order.len()
    }
}

impl Kept {
    /// Sides that hold the cell. They double, so that filling again costs a constant factor.
    pub fn sides_for(&self, cell: &[i64], hints: &[Option<usize>]) -> Vec<usize> {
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
    pub fn is_next(&self, cell: &[i64]) -> bool {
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
    pub fn filled(&self, layout: &Layout) -> Option<usize> {
        self.table.as_ref().filter(|table| table.layout().sides == layout.sides).map(|table| table.len())
    }
}
