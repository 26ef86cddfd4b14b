//! Finds a theorem from the rules alone, and answers from it for positions that no table could hold.

use std::sync::Arc;

use num_bigint::BigUint;

use super::automata::by_learning;
use super::formulas::by_formula;
use super::subject::{OnPartial, remembered, subject};
use crate::base::{Error, Flow, Result};
use crate::prove::{self, Measure, Proof, Relation, Theorem, attempted};
use crate::shape::Var;
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::{Game, Position, Ruleset, Value};

/// A position whose coordinates have more binary digits in all is beyond any table.
const MOST_BITS_IN_A_TABLE: u64 = 36;

fn naturals(coords: &[Value]) -> Result<Vec<BigUint>> {
    coords.iter().map(Value::as_natural).collect()
}

/// A theorem from the rules alone: a guessed formula, or else a learned automaton.
pub fn discover(
    solver: &mut Solver,
    game: &prove::Game,
    ruleset: &Ruleset,
    measure: Measure,
    on_partial: OnPartial,
) -> Proof<Option<Theorem>> {
    if measure == Measure::Outcome
        && let Some(theorem) = by_formula(solver, game, ruleset)?
    {
        return Ok(Some(theorem));
    }
    by_learning(solver, game, ruleset, measure, on_partial)
}

/// The theorem for a ruleset, which is searched for once.
fn theorem(solver: &mut Solver, ruleset: &Ruleset, measure: Measure) -> Result<Option<Arc<Theorem>>> {
    if let Some(known) = remembered(solver, ruleset, measure) {
        return Ok(known);
    }
    let budget = solver.budget.clone();
    let found = subject(solver, ruleset)
        .and_then(|subject| discover(solver, &subject.game(&budget)?, ruleset, measure, &mut |_| Ok(Flow::Continue)));
    let found = attempted(found)?.flatten().map(Arc::new);
    solver.entry(ruleset).theorems[measure as usize] = Some(found.clone());
    Ok(found)
}

pub fn is_beyond_tables(position: &Position) -> bool {
    if !position.coords.iter().all(Value::is_integer) {
        return false;
    }
    naturals(&position.coords).is_ok_and(|cell| cell.iter().map(BigUint::bits).sum::<u64>() > MOST_BITS_IN_A_TABLE)
}

/// The value that a proved automaton gives a position.
pub fn by_automaton(
    solver: &mut Solver,
    ruleset: &Ruleset,
    measure: Measure,
    coords: &[Value],
) -> Result<Option<BigUint>> {
    let Some(theorem) = theorem(solver, ruleset, measure)? else { return Ok(None) };
    let (cell, budget) = (naturals(coords)?, &solver.budget);
    if measure == Measure::Outcome {
        let is_its = |value: &BigUint| theorem.values.has(&[&cell[..], std::slice::from_ref(value)].concat());
        return Ok([Outcome::P, Outcome::N, Outcome::D].map(|o| BigUint::from(o as u8)).into_iter().find(is_its));
    }
    let value = cell.len();
    let vars: Vec<Var> = (0..=value).collect();
    let here = Relation::point(&vars[..value], &cell, budget)?;
    let pairs = Relation::of(&theorem.values, &vars, budget)?.and(&here, budget)?;
    Ok(pairs.least(&[value], budget)?.and_then(|mut only| only.pop()))
}

/// The winning moves of a position whose outcome came from an automaton. None if they are too many.
pub fn winning_by_automaton(
    solver: &mut Solver,
    ruleset: &Ruleset,
    coords: &[Value],
    most: usize,
) -> Result<Option<Vec<Game>>> {
    let Some(theorem) = theorem(solver, ruleset, Measure::Outcome)? else {
        return Err(Error::too_large("this position is too large for a table"));
    };
    let (cell, budget) = (naturals(coords)?, solver.budget.clone());
    let found =
        subject(solver, ruleset).and_then(|subject| subject.game(&budget)?.winning_moves(&theorem.values, &cell, most));
    let Some(Some(cells)) = attempted(found)? else { return Ok(None) };
    Ok(Some(cells.into_iter().map(|cell| ruleset.game_at(cell.into_iter().map(Value::from))).collect()))
}
