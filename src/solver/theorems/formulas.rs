//! Guesses a formula for a game's P-positions from a small table. The prover judges each.

use super::automata::{BITS_TO_GUESS_FROM, judge_lost, sample};
use crate::base::Result;
use crate::prove::{self, Formula, Game, Measure, Proof, Theorem, attempted};
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::{Detail, Record, Ruleset, Value};

fn record(formula: &Formula, proved: bool) -> Value {
    Record::value("guess", vec![("formula", Value::text(&formula.text)), ("proved", proved.into())], Detail::None)
}

/// The first formula that is proved, or else the first that is not shown to be wrong.
pub fn guess(solver: &mut Solver, ruleset: &Ruleset) -> Result<Value> {
    let mut unproved = None;
    for formula in formulas(solver, ruleset)? {
        let is_right = match attempted(prove::set_of(&formula.term, ruleset.arity(), &[], &solver.budget))? {
            Some(lost) => judge_lost(solver, ruleset, &lost)?,
            None => None,
        };
        match is_right {
            Some(true) => return Ok(record(&formula, true)),
            None if unproved.is_none() => unproved = Some(record(&formula, false)),
            _ => {}
        }
    }
    Ok(unproved.into())
}

pub fn by_formula(solver: &mut Solver, game: &Game, ruleset: &Ruleset) -> Proof<Option<Theorem>> {
    if game.has_draws() {
        return Ok(None);
    }
    for formula in formulas(solver, ruleset)? {
        let values = game.candidate(&prove::set_of(&formula.term, ruleset.arity(), &[], &solver.budget)?, None)?;
        if attempted(game.confirms(Measure::Outcome, &values))? == Some(true) {
            let source = format!("the formula {} for {}", formula.text, ruleset.brief());
            return Ok(Some(Theorem { values, source }));
        }
    }
    Ok(None)
}

/// The formulas that fit a table of the P-positions.
fn formulas(solver: &mut Solver, ruleset: &Ruleset) -> Result<Vec<Formula>> {
    let bound = (1 << (BITS_TO_GUESS_FROM / ruleset.arity() as u32).clamp(2, 9)) - 1;
    let (mut positions, mut lost) = (vec![], vec![]);
    for (cell, outcome) in sample(solver, ruleset, Measure::Outcome, bound)? {
        if outcome == Outcome::P as u64 {
            lost.push(cell.clone());
        }
        positions.push(cell);
    }
    let names: Vec<&str> = ruleset.rules().coordinates.iter().map(|coordinate| &*coordinate.name).collect();
    prove::guess(&names, bound, &positions, &lost, &solver.budget)
}
