//! Tables start at 0, so what they suggest of a game with an `int` coordinate is tried on negative values too.

use super::samples::value_at;
use crate::base::{Error, Fault, Result};
use crate::interp::Constraints;
use crate::ir::Kind;
use crate::prove::{self, Digits, Logic, Measure, Topic, attempted};
use crate::shape::{Op, Term};
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::Value;

/// The binary logarithm of the cells that are tried.
const BITS: usize = 9;
/// Play from a negative value may never end.
const STEPS: u64 = 2_000_000;

/// The small positions with a negative coordinate and their values, nearest first, as far as those can be found.
fn negative_values(solver: &mut Solver, topic: &Topic) -> Result<Vec<(Vec<i64>, i64)>> {
    let coordinates = &topic.ruleset.rules().coordinates;
    if coordinates.iter().all(|its| its.kind != Kind::Int) || coordinates.len() > BITS {
        return Ok(vec![]);
    }
    let (side, mut cells) = (1i64 << (BITS / coordinates.len()), vec![vec![]]);
    for coordinate in coordinates {
        let least = if coordinate.kind == Kind::Int { -side / 2 } else { 0 };
        cells = cells.iter().flat_map(|cell| (least..least + side).map(move |n| [cell, &[n][..]].concat())).collect();
    }
    cells.retain(|cell| cell.iter().any(|&n| n < 0));
    cells.sort_by_key(|cell| cell.iter().map(|n| n.abs()).sum::<i64>());
    let (mut constraints, mut found) = (Constraints::of(&topic.ruleset), vec![]);
    let trial = solver.budget.begin_trial(STEPS);
    let tried = cells.into_iter().try_for_each(|cell| {
        let coords = Vec::from_iter(cell.iter().copied().map(Value::Int));
        if constraints.admit(solver, &coords)? {
            found.push((cell, value_at(solver, &topic.ruleset, topic.measure, &coords)?));
        }
        Ok::<_, Error>(())
    });
    solver.budget.end_trial(trial)?;
    match tried {
        Err(error) if error.ends_the_run() && error.fault != Fault::Allowance => Err(error),
        _ => Ok(found),
    }
}

/// Whether a formula for the P-positions or the Grundy values is seen to fail where a coordinate is negative.
pub fn fails_below_zero(solver: &mut Solver, topic: &Topic, formula: &Term, digits: Digits) -> Result<bool> {
    let values = negative_values(solver, topic)?;
    let logic = Logic::new(digits, &solver.budget);
    for (cell, value) in values {
        let value = if topic.measure == Measure::Outcome { (value == Outcome::P as i64).into() } else { value };
        let agrees =
            formula.at(&Vec::from_iter(cell.into_iter().map(Term::Const))).apply(Op::Equal, Term::Const(value));
        if attempted(prove::meaning(&agrees, &[], &logic))?.is_some_and(|agrees| agrees.holds.is_empty()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a P-position is seen that no automaton on the digits of naturals accepts.
pub fn is_lost_below_zero(solver: &mut Solver, topic: &Topic) -> Result<bool> {
    Ok(negative_values(solver, topic)?.iter().any(|&(_, outcome)| outcome == Outcome::P as i64))
}
