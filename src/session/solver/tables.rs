//! Decides whether a dense table is worth filling, which kind, and how large.

use super::Solver;
use super::cells::Runner;
use super::dense::{Dense, Question};
use super::engines::Engine;
use crate::base::Result;
use crate::solve::search::{Attempt, Halt};
use crate::solve::table::{Grundies, Layout, Lost, Outcomes, Table};
use crate::value::{Game, Position, Ruleset};

/// A table this small is filled without a second thought.
const SMALL: usize = 1 << 10;
/// Even an eager run searches first where a table would be larger, as for one huge position.
const SMALL_IF_EAGER: usize = 1 << 16;
/// A table pays once the search has met one position for this many cells.
const CELLS_A_POSITION: usize = 128;
/// A loop that walks off the end of a table has this fraction more filled, so that it seldom does.
const AHEAD: usize = 32;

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
            let is_sparse = more > SMALL.max(dense.searched * CELLS_A_POSITION);
            if !is_wanted && is_sparse && (self.budget.threshold(true) || more > SMALL_IF_EAGER) {
                if allowed == 0 {
                    dense.searched += 1;
                    return Ok(None);
                }
                let before = self.space.len();
                let share = more / CELLS_A_POSITION - dense.searched;
                let attempt = match dense.plan.is_misere {
                    true => self.search_misere_grundy(&Game::from(position.clone()).with_misere(true), share),
                    false => self.search_grundy(position, share),
                };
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
        let (Dense { plan, rules, other_rules, kept, .. }, ruleset) = (dense, &ruleset.with_misere(false));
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

    /// The P-positions with every coordinate in `0..=bound`, if a table of outcomes has them all.
    pub(super) fn lost_by_table(&mut self, ruleset: &Ruleset, bound: i64) -> Result<Option<Lost>> {
        let index = self.index_of(ruleset);
        self.with_engine(index, |this, engine| match engine {
            Engine::Dense(dense) if dense.has_outcomes && !ruleset.rules().is_puzzle => {
                let bounds = dense.rules.clamped(&vec![Some(bound as usize); ruleset.arity()]);
                let sides: Vec<usize> = bounds.into_iter().flatten().map(|most| most + 1).collect();
                let Some(layout) = Layout::new(&dense.plan.order, &sides) else { return Ok(None) };
                let count = sides[layout.outer()].saturating_mul(layout.strides[layout.outer()]);
                this.budget.reserve::<u8>(count / 8)?;
                Lost::of(this.fill(dense, Question::Outcome, ruleset, layout, count)?, &sides, &this.budget)
            }
            _ => Ok(None),
        })
    }

    /// The answer of [`Solver::by_table`] for a lone position, normal or misère, if its rules allow such a table.
    pub(super) fn tabled(&mut self, game: &Game, question: Question, allowed: usize) -> Attempt<Option<u64>> {
        let Some(position) = game.position() else { return Ok(None) };
        let index = self.examined(&position.ruleset.with_misere(game.is_misere()))?;
        let entry = &self.engines[index];
        if !matches!(&entry.engine, Engine::Dense(dense) if dense.has_outcomes || question == Question::Grundy) {
            return Ok(None);
        }
        if let Some(value) = position.cell().and_then(|cell| entry.known(question, &cell)) {
            return Ok(Some(value));
        }
        self.with_engine(index, |this, engine| match engine {
            Engine::Dense(dense) => {
                Ok(this.by_table(index, dense, question, position, allowed).map(|value| value.map(u64::from)))
            }
            _ => Ok(Ok(None)),
        })?
    }
}
