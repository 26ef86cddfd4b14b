//! Finds a theorem from the rules alone, and answers from it for positions that no table could hold.

use std::sync::Arc;

use num_bigint::BigUint;

use super::formulas::by_formula;
use super::learning::by_learning;
use super::samples::Sampler;
use super::trials::OnPartial;
use crate::base::{Error, Flow, Result};
use crate::prove::{self, Logic, Measure, Proof, Relation, Subject, System, Theorem, Topic, attempted};
use crate::shape::Var;
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::{Game, Position, Ruleset, Value};

/// A position whose coordinates have more binary digits in all is beyond any table.
const MOST_BITS_IN_A_TABLE: u64 = 36;

fn naturals(coords: &[Value]) -> Result<Vec<BigUint>> {
    coords.iter().map(Value::as_natural).collect()
}

/// A theorem that has been proved already and says all that is asked, in the wanted digits if any are.
pub fn remembered(solver: &mut Solver, topic: &Topic, wanted: Option<System>) -> Option<Arc<Theorem>> {
    let suits = |theorem: &&Arc<Theorem>| {
        theorem.topic.covers(topic) && wanted.is_none_or(|system| system == theorem.values.digits.system)
    };
    let index = solver.rulesets.find(&topic.ruleset)?;
    solver.rulesets.entries[index].theorems.iter().find(suits).cloned()
}

pub fn remember(solver: &mut Solver, theorem: Theorem) -> Arc<Theorem> {
    let theorem = Arc::new(theorem);
    if theorem.topic.encoding.is_none() {
        solver.entry(&theorem.topic.ruleset).theorems.push(theorem.clone());
    }
    theorem
}

/// A theorem from the rules alone: a guessed formula, or else a learned automaton. Every question that needs one comes
/// here, so that each reaches as far as the others.
pub fn discover(
    solver: &mut Solver,
    subject: &Subject,
    wanted: Option<System>,
    limit: Option<usize>,
    on_partial: OnPartial,
) -> Proof<Option<Theorem>> {
    let (sampler, wanted) = (Sampler::new(solver, subject)?, wanted.or_else(|| subject.system()));
    match by_formula(solver, &sampler, subject, wanted)? {
        Some(theorem) => Ok(Some(theorem)),
        None => by_learning(solver, &sampler, subject, wanted, limit, on_partial),
    }
}

/// The theorem that discovery gives, whatever claims have been proved. Without a limit it is searched for once.
pub fn theorem(solver: &mut Solver, subject: &Subject, limit: Option<usize>) -> Proof<Option<Arc<Theorem>>> {
    let Topic { ruleset, measure, .. } = &subject.topic;
    let place = usize::from(*measure != Measure::Outcome);
    if let (Some(known), None) = (&solver.entry(ruleset).discoveries[place], limit) {
        return Ok(known.clone());
    }
    let found = attempted(discover(solver, subject, None, limit, &mut |_| Ok(Flow::Continue)))?.flatten();
    let found = found.map(|theorem| remember(solver, theorem));
    if limit.is_none() {
        solver.entry(ruleset).discoveries[place] = Some(found.clone());
    }
    Ok(found)
}

fn any_theorem(solver: &mut Solver, ruleset: &Ruleset, measure: Measure) -> Result<Option<Arc<Theorem>>> {
    let topic = Topic::whole(ruleset, measure);
    if let Some(known) = remembered(solver, &topic, None) {
        return Ok(Some(known));
    }
    Ok(attempted(Subject::of(solver, &topic).and_then(|subject| theorem(solver, &subject, None)))?.flatten())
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
    let Some(theorem) = any_theorem(solver, ruleset, measure)? else { return Ok(None) };
    let (cell, logic) = (naturals(coords)?, &Logic::new(theorem.values.digits, &solver.budget));
    if measure == Measure::Outcome {
        let is_its = |value: &BigUint| theorem.values.has(&[&cell[..], std::slice::from_ref(value)].concat());
        return Ok([Outcome::P, Outcome::N, Outcome::D].map(|o| BigUint::from(o as u8)).into_iter().find(is_its));
    }
    let value = cell.len();
    let vars: Vec<Var> = (0..=value).collect();
    let here = Relation::point(&vars[..value], &cell, logic)?;
    let pairs = Relation::of(&theorem.values, &vars, logic)?.and(&here, logic)?;
    Ok(pairs.least(&[value], logic)?.and_then(|mut only| only.pop()))
}

/// The winning moves of a position whose outcome came from an automaton. None if they are too many.
pub fn winning_by_automaton(
    solver: &mut Solver,
    ruleset: &Ruleset,
    coords: &[Value],
    most: usize,
) -> Result<Option<Vec<Game>>> {
    let Some(theorem) = any_theorem(solver, ruleset, Measure::Outcome)? else {
        return Err(Error::too_large("this position is too large for a table"));
    };
    let (cell, budget) = (naturals(coords)?, solver.budget.clone());
    let logic = Logic::new(theorem.values.digits, &budget);
    let found = Subject::of(solver, &theorem.topic)
        .and_then(|subject| prove::Game::new(&subject, &logic)?.winning_moves(&theorem.values, &cell, most));
    let Some(Some(cells)) = attempted(found)? else { return Ok(None) };
    Ok(Some(cells.into_iter().map(|cell| ruleset.game_at(cell.into_iter().map(Value::from))).collect()))
}
