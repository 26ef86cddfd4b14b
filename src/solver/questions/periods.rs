//! The `period` question.

use crate::algorithms::period;
use crate::algorithms::period::Period;
use crate::algorithms::search::Halt;
use crate::base::{Error, Map, Result, words};
use crate::interp::{self, Arguments};
use crate::shape::{HeapRules, Shape};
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
    if ruleset.rules().is_partizan {
        return Err(Error::new(format!("`{}` is partizan, so it has no Grundy values to repeat", ruleset.brief()))
            .hint("take the period of a list: `period([outcome(G(n)) for n <= 200])`"));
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
        let (game, last) = (ruleset.brief(), words::grouped(last as u64));
        solver.notes.insert(format!("no period of {game} shows up to the heap {last}; `limit:` sets another limit"));
    }
    Ok(found)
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
