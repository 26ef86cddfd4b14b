//! Keeps the theorems that have been proved, and answers from them for positions that no table could hold.

use std::rc::Rc;

use num_bigint::BigUint;

use super::Solver;
use super::automata::{Theorem, attempted};
use crate::base::{Error, Flow, Result};
use crate::prove::{self, Measure};
use crate::theory::Outcome;
use crate::value::{Game, Position, Ruleset, Value};

impl Solver {
    pub(super) fn remembered(&mut self, ruleset: &Ruleset, measure: Measure) -> Option<Option<Rc<Theorem>>> {
        let index = self.index_of(ruleset);
        self.engines[index].theorems[measure as usize].clone()
    }

    /// None records that the search for a theorem found nothing.
    pub(super) fn remember(
        &mut self,
        ruleset: &Ruleset,
        measure: Measure,
        theorem: Option<Theorem>,
    ) -> Option<Rc<Theorem>> {
        let index = self.index_of(ruleset);
        self.engines[index].theorems[measure as usize].insert(theorem.map(Rc::new)).clone()
    }

    /// The theorem for a ruleset, which is looked for once.
    fn theorem(&mut self, ruleset: &Ruleset, measure: Measure) -> Result<Option<Rc<Theorem>>> {
        if let Some(known) = self.remembered(ruleset, measure) {
            return Ok(known);
        }
        let budget = self.budget.clone();
        let found = attempted(self.subject(ruleset).and_then(|subject| {
            self.discover(&subject.game(&budget)?, ruleset, measure, &mut |_, _| Ok(Flow::Continue))
        }))?;
        Ok(self.remember(ruleset, measure, found.flatten()))
    }

    /// Whether no table could hold a position.
    pub(super) fn is_beyond_tables(&self, position: &Position) -> bool {
        let bits = |coord: &Value| coord.as_natural().ok().filter(|_| coord.is_integer()).map(|n| n.bits());
        !self.plain && position.coords.iter().map(bits).sum::<Option<u64>>().is_some_and(|bits| bits > 36)
    }

    /// The value that a proved automaton gives a position.
    pub(super) fn by_automaton(
        &mut self,
        ruleset: &Ruleset,
        measure: Measure,
        coords: &[Value],
    ) -> Result<Option<BigUint>> {
        let Some(theorem) = self.theorem(ruleset, measure)? else { return Ok(None) };
        let (cell, arity) = (coords.iter().map(Value::as_natural).collect::<Result<Vec<_>>>()?, coords.len());
        if measure == Measure::Outcome {
            let values = [Outcome::P, Outcome::N, Outcome::D].map(|outcome| BigUint::from(outcome as u8));
            return Ok(values
                .into_iter()
                .find(|value| theorem.values.has(&[&cell[..], std::slice::from_ref(value)].concat())));
        }
        let vars: Vec<usize> = (0..=arity).collect();
        let here = prove::Relation::of(&theorem.values, &vars, &self.budget)?
            .and(&prove::Relation::point(&vars[..arity], &cell, &self.budget)?, &self.budget)?;
        Ok(here.least(&[arity], &self.budget)?.and_then(|mut value| value.pop()))
    }

    /// The winning moves of a position whose outcome came from an automaton. None if they are too many.
    pub(super) fn winning_by_automaton(
        &mut self,
        ruleset: &Ruleset,
        coords: &[Value],
        most: usize,
    ) -> Result<Option<Vec<Game>>> {
        let theorem = self
            .theorem(ruleset, Measure::Outcome)?
            .ok_or_else(|| Error::too_large("this position is too large for a table"))?;
        let (cell, budget) = (coords.iter().map(Value::as_natural).collect::<Result<Vec<_>>>()?, self.budget.clone());
        let found = attempted(
            self.subject(ruleset)
                .and_then(|subject| subject.game(&budget)?.winning_moves(&theorem.values, &cell, most)),
        )?;
        Ok(found
            .flatten()
            .map(|cells| cells.into_iter().map(|cell| ruleset.game_at(cell.into_iter().map(Value::from))).collect()))
    }
}
