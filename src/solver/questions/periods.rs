//! The questions `period` and `outcome_period`.

use super::scoring::shown_score;
use crate::algorithms::period;
use crate::algorithms::period::Period;
use crate::algorithms::search::Halt;
use crate::base::{Error, Map, Result, words};
use crate::interp::{self, Arguments, Constraints};
use crate::shape::{HeapRules, Shape};
use crate::solver::outcomes::Outcomes;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::shapes::heaps_of;
use crate::solver::state::Solver;
use crate::solver::theorems::seek_period;
use crate::value::{Detail, Record, Ruleset, Value};

const FIRST_LOOK: usize = 1000;

/// The largest heap that is looked at when no limit is given: the dearer a value is, the fewer.
fn default_limit(rules: Option<&HeapRules>) -> usize {
    match rules {
        Some(HeapRules::Takes(takes)) if takes.iter().any(|take| take.heaps > 1) => 100_000,
        Some(_) => 2_000_000,
        None => 1000,
    }
}

fn record(found: Option<Period>, proved: bool) -> Value {
    found.map_or(Value::None, |Period { period, preperiod, saltus }| {
        let fields = vec![
            ("period", period.into()),
            ("preperiod", preperiod.into()),
            ("saltus", saltus.into()),
            ("proved", proved.into()),
        ];
        Record::value("period", fields, Detail::None)
    })
}

/// Items other than moderate integers are only told apart, and have no saltus.
fn read_off(items: &[Value]) -> Option<Period> {
    let moderate = |item: &Value| item.small().filter(|n| n.checked_mul(4).is_some());
    if let Some(numbers) = items.iter().map(moderate).collect::<Option<Vec<i64>>>() {
        return period::conjecture(&numbers, true);
    }
    let mut numbers: Map<&Value, i64> = Map::default();
    let number = |(index, item)| *numbers.entry(item).or_insert(index);
    period::conjecture(&(0..).zip(items).map(number).collect::<Vec<i64>>(), false)
}

pub fn of(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (subject, limit) = (&arguments[0], arguments.limit()?);
    if let Value::List(_) | Value::Tuple(_) | Value::Range(_) | Value::Table(_) = subject {
        let mut items = interp::to_vec(solver, &interp::member(subject.clone())?)?;
        items.truncate(limit.map_or(usize::MAX, |limit| limit + 1));
        return Ok(record(read_off(&items), false));
    }
    let ruleset = subject.as_ruleset()?;
    if !ruleset.rules().is_heap_game() {
        return Err(Error::new(format!("`{}` is no heap game, so it has no period", ruleset.signature()))
            .hint("take the period of a list of its values: `period([grundy(G(n, 0)) for n <= 500])`"));
    }
    if ruleset.rules().is_scoring {
        let score = |heap: usize| match Constraints::of(ruleset).admit(solver, &[heap.into()])? {
            true => shown_score(solver, &ruleset.game_at([heap.into()]), false),
            false => Ok(Value::None),
        };
        let scores = (0..=limit.unwrap_or(FIRST_LOOK)).map(score).collect::<Result<Vec<_>>>()?;
        return Ok(record(read_off(&scores), false));
    }
    if ruleset.rules().is_partizan {
        return Err(Error::new(format!("`{}` is partizan, so it has no Grundy values to repeat", ruleset.brief()))
            .hint("ask for `outcome_period(G)`"));
    }
    if ruleset.rules().has_again {
        return Err(Error::new(format!(
            "`{}` lets a player move `again`, so it has no Grundy values to repeat",
            ruleset.brief()
        ))
        .hint("ask for `outcome_period(G)`"));
    }
    let rules = match &*solver.shape(ruleset)? {
        Shape::Heaps(rules) => Some(rules.clone()),
        _ => heaps_of(solver, ruleset)?,
    };
    let last = limit.unwrap_or_else(|| default_limit(rules.as_ref()));
    // Splits into three are so dear that the first period to show is taken, though it is not proved.
    let is_dear = matches!(&rules, Some(HeapRules::Takes(takes)) if takes.iter().any(|take| take.heaps > 2));
    let mut heaps = if is_dear && limit.is_none() { FIRST_LOOK } else { last };
    let mut found = period_up_to(solver, ruleset, heaps)?;
    while found == Value::None && heaps < last {
        heaps = last.min(2 * heaps);
        found = period_up_to(solver, ruleset, heaps)?;
    }
    if found == Value::None && limit.is_none() {
        note_no_period(solver, ruleset, last);
    }
    Ok(found)
}

pub fn of_outcomes(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (ruleset, limit) = (arguments[0].as_ruleset()?, arguments.limit()?);
    if !ruleset.rules().is_heap_game() || ruleset.rules().is_puzzle {
        return Err(Error::new(format!("`{}` is no heap game, so its outcomes have no period", ruleset.signature()))
            .hint("take the period of a list of them: `period([outcome(G(n, 0)) for n <= 500])`"));
    }
    let mut outcomes = Outcomes::of(solver, ruleset)?;
    let last = limit.unwrap_or_else(|| outcomes.default_limit());
    outcomes.extend_to(solver, last)?;
    let found = outcomes.proved.or_else(|| outcomes.conjecture());
    if found.is_none() && limit.is_none() {
        note_no_period(solver, ruleset, last);
    }
    Ok(record(found, outcomes.proved.is_some()))
}

fn note_no_period(solver: &mut Solver, ruleset: &Ruleset, last: usize) {
    let (game, last) = (ruleset.brief(), words::grouped(last as u64));
    solver.notes.insert(format!("no period of {game} shows up to the heap {last}; `limit:` sets another limit"));
}

fn period_up_to(solver: &mut Solver, ruleset: &Ruleset, limit: usize) -> Result<Value> {
    match solver.request(Request::new(Want::Period, &ruleset.game_at([limit.into()]), None)) {
        Ok(Answer::Period(period)) => return Ok(record(Some(period), true)),
        Err(Halt::Error(error)) => return Err(error),
        _ => {}
    }
    let (proved, values) = seek_period(solver, ruleset, limit)?;
    if proved.is_some() {
        return Ok(record(proved, true));
    }
    // Heaps that a `require` excludes at the start only lengthen the preperiod.
    let skipped = values.iter().take_while(|value| value.is_none()).count();
    let found = read_off(&values[skipped..].iter().map(|&value| value.into()).collect::<Vec<Value>>());
    Ok(record(found.map(|found| Period { preperiod: found.preperiod + skipped, ..found }), false))
}
