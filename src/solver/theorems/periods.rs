//! The first values of a heap game, and the period that they prove.

use std::sync::Arc;

use crate::algorithms::period;
use crate::algorithms::period::Period;
use crate::base::Result;
use crate::builtin::Builtin;
use crate::interp::{Constraints, Host};
use crate::prove::{self, Automaton, Digits, Logic, Measure, Theorem, Topic, attempted};
use crate::shape::{Callee, Op, Term};
use crate::solver::answers::grundy;
use crate::solver::shapes::heaps_of;
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::{Ruleset, Value};

/// The first values, up to the limit or until they prove a period.
pub fn seek_period(solver: &mut Solver, ruleset: &Ruleset, limit: usize) -> Result<(Option<Period>, Vec<Option<u32>>)> {
    let rules = heaps_of(solver, ruleset)?;
    let count = limit + 1;
    let (mut proved, mut values) = (None, vec![]);
    while proved.is_none() && values.len() < count {
        let next = (values.len() + values.len() / 4 + 32).min(count);
        extend_values(solver, ruleset, &mut values, next)?;
        proved = rules
            .as_ref()
            .and_then(|rules| period::prove(rules, &values.iter().flatten().copied().collect::<Vec<_>>()));
    }
    Ok((proved, values))
}

/// A period that is proved and short enough for an automaton, with the first values.
fn proved_period(solver: &mut Solver, ruleset: &Ruleset) -> Result<Option<(Period, Vec<u32>)>> {
    const LIMIT: usize = 5000;
    if !heaps_of(solver, ruleset)?.is_some_and(|rules| period::is_provable(&rules)) {
        return Ok(None);
    }
    let (proved, values) = seek_period(solver, ruleset, LIMIT)?;
    Ok(proved.map(|proved| (proved, values.into_iter().flatten().collect())))
}

fn extend_values(solver: &mut Solver, ruleset: &Ruleset, values: &mut Vec<Option<u32>>, count: usize) -> Result<()> {
    let mut constraints = Constraints::of(ruleset);
    for heap in values.len()..count {
        let position = ruleset.at([heap.into()]);
        let value = match solver.look_up(Builtin::Grundy, ruleset, &[heap as i64]) {
            Some(value) => Some(value),
            None if constraints.admit(solver, &position.coords)? => {
                Some(grundy(solver, &Value::from(ruleset.game_at(position.coords)).as_unscored()?)?)
            }
            None => None,
        };
        values.push(value.map(|value| value.as_count()).transpose()?.map(|value| value as u32));
    }
    solver.budget.spend(count)
}

/// The Grundy value of the heap `Var(0)`, from its period and the first values.
fn periodic_value(Period { period, preperiod, saltus }: Period, values: &[u32]) -> Term {
    let item = |index: Term, values: &[u32]| Term::Item(Arc::new(index), values.iter().map(|&n| n.into()).collect());
    let past = Term::Var(0).plus(-(preperiod as i64));
    let length = Term::Const(period as i64);
    let mut late = item(past.clone().apply(Op::REMAINDER, length.clone()), &values[preperiod..][..period]);
    if saltus != 0 {
        late = late.apply(Op::ADD, past.apply(Op::DIVIDE, length).apply(Op::MULTIPLY, Term::Const(saltus)));
    }
    let early = item(Term::Var(0), &values[..preperiod.max(1)]);
    Term::Const(preperiod as i64).at_most(Term::Var(0)).choose(late, early)
}

/// A proved period needs no judge.
pub fn by_period(solver: &mut Solver, topic: &Topic, digits: Digits) -> Result<Option<Theorem>> {
    let ruleset = &topic.ruleset;
    if topic.encoding.is_some() {
        return Ok(None);
    }
    let Some(Some((period, values))) = attempted(proved_period(solver, ruleset).map_err(Into::into))? else {
        return Ok(None);
    };
    let source = format!("the proved period {} of {}", period.period, ruleset.brief());
    let (measure, value) = match topic.measure {
        Measure::Grundy(_) => (Measure::Grundy(None), periodic_value(period, &values)),
        Measure::Outcome => (Measure::Outcome, periodic_value(period, &values).apply(Op::Min, Term::Const(1))),
    };
    let logic = Logic::new(digits, &solver.budget);
    let values = attempted(prove::set_of(&value.apply(Op::Equal, Term::Var(1)), 2, &[], &logic))?;
    Ok(values.map(|values| Theorem { topic: Topic::whole(ruleset, measure), values, source }))
}

/// The P-positions in binary, lowest digit first, if a period gives them.
pub fn lost_by_period(solver: &mut Solver, ruleset: &Ruleset) -> Result<Option<Automaton>> {
    let Some(theorem) = by_period(solver, &Topic::whole(ruleset, Measure::Outcome), Digits::BINARY)? else {
        return Ok(None);
    };
    let outcome = Callee::Outcome(ruleset.clone());
    let is_lost = Term::call(outcome.clone(), vec![Term::Var(0)]).apply(Op::Equal, Term::Const(Outcome::P as i64));
    attempted(prove::set_of(&is_lost, 1, &[(outcome, theorem.values)], &Logic::new(Digits::BINARY, &solver.budget)))
}
