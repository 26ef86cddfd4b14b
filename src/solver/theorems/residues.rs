//! Formulas in the remainder and the quotient of one number, by a period that is linear in the others.

use super::function_tables::{Function, LARGEST_VALUE, Table};
use super::members::{Member, STEPS_FOR_MEMBERS, common_period};
use super::samples::cube;
use super::trials::tentatively;
use crate::base::Result;
use crate::prove::Formula;
use crate::shape::{Linear, Op, Term, Var};
use crate::solver::state::Solver;
use crate::value::Value;

/// By the number of parameters: how many values of each are looked at.
pub const SIDES: [i64; 4] = [14, 7, 5, 4];
/// So many periods of each member are looked at, or without a period so many heaps.
const PERIODS: i64 = 8;
const HEAPS: i64 = 96;
/// A formula's own constants are small beside this.
const SCALE: i64 = 18;
/// A function must show its period in so many values of one argument.
const LENGTH: i64 = 400;

/// Gives the formulas in these names, with constants that are small beside a bound, that fit each cell's value.
type Fit<'f> = &'f dyn Fn(&[&str], i64, Vec<(Vec<i64>, i64)>) -> Result<Vec<Formula>>;

/// The heap is the name at this place, and the others are the members' parameters. Without a period it is read whole.
pub fn by_residues(
    names: &[&str],
    place: Var,
    members: &[Member],
    period: Option<Linear>,
    fit: Fit,
) -> Result<Vec<Formula>> {
    let mut rows = vec![];
    for member in members {
        let length = period.as_ref().map(|period| member.at(period));
        for (heap, value) in (0..length.map_or(HEAPS, |length| PERIODS * length)).zip(&member.values) {
            let own = length.map_or(vec![heap], |length| vec![heap % length, heap / length]);
            rows.extend(value.map(|value| ([&own[..], &member.numbers].concat(), value)));
        }
    }
    let (heap, parameters) = (Term::Var(place), Vec::from_iter((0..names.len()).filter(|&var| var != place)));
    let (own, terms) = match &period {
        Some(period) => {
            let text = period.text(&|var| names[parameters[var]].into());
            let text = if text.contains(' ') { format!("({text})") } else { text };
            let divisor = period.term().renamed(&|var| parameters[var]);
            let terms = [Op::REMAINDER, Op::DIVIDE].map(|op| heap.clone().apply(op, divisor.clone()));
            (["mod", "//"].map(|sign| format!("({} {sign} {text})", names[place])).to_vec(), terms.to_vec())
        }
        None => (vec![names[place].to_owned()], vec![heap]),
    };
    let all = Vec::from_iter(own.iter().map(String::as_str).chain(parameters.iter().map(|&var| names[var])));
    let cell = Vec::from_iter(terms.into_iter().chain(parameters.iter().copied().map(Term::Var)));
    let mut formulas = fit(&all, if period.is_some() { SCALE } else { HEAPS - 1 }, rows)?;
    for formula in &mut formulas {
        formula.term = formula.term.at(&cell);
        formula.text = own.iter().find_map(|name| unbracketed(name, &formula.text)).unwrap_or(formula.text.clone());
    }
    Ok(formulas)
}

/// A remainder or a quotient needs no brackets alone, or at the start of a comparison.
fn unbracketed(name: &str, text: &str) -> Option<String> {
    let (bare, rest) = (name.strip_prefix('(')?.strip_suffix(')')?, text.strip_prefix(name)?);
    (rest.is_empty() || [" ==", " <=", " >=", " in "].iter().any(|it| rest.starts_with(it)))
        .then(|| format!("{bare}{rest}"))
}

/// For a function that repeats in one argument, such as `(k, n) => n mod (k + 1) == 0`. The table shows its kind of value.
pub fn periodic_formulas(
    solver: &mut Solver,
    function: &Function,
    table: &Table,
    limit: Option<usize>,
) -> Result<Vec<Formula>> {
    let (names, is_condition) = (function.names(), table.truths().is_ok());
    let value = |number: i64| if is_condition { Value::Bool(number != 0) } else { Value::Int(number) };
    let fits = |formula: &Formula| {
        table.rows.iter().all(|(cell, value)| as_number(value).is_some_and(|it| formula.holds_at(cell, it)))
    };
    for place in (0..names.len()).rev().filter(|_| names.len() > 1) {
        let members = tentatively(solver, STEPS_FOR_MEMBERS, |solver| Ok(members_of(solver, function, place, limit)?))?;
        let Some((period, members)) = members.and_then(|members| Some((common_period(&members)?, members))) else {
            continue;
        };
        // A part of the period may serve better, as k does for `(n // k) mod 2`.
        for period in (period.content() > 1).then(|| period.primitive()).into_iter().chain([period]) {
            let mut formulas = by_residues(&names, place, &members, Some(period), &|names, bound, rows| {
                let rows = rows.into_iter().map(|(cell, number)| (cell, value(number))).collect();
                Table { side: bound + 1, rows }.formulas(names, solver)
            })?;
            formulas.retain(fits);
            if !formulas.is_empty() {
                return Ok(formulas);
            }
        }
    }
    Ok(vec![])
}

fn as_number(value: &Value) -> Option<i64> {
    if let Value::Bool(truth) = value { Some((*truth).into()) } else { value.small() }
}

/// The values along one argument, for each small value of the others at which there are some.
fn members_of(solver: &mut Solver, function: &Function, place: Var, limit: Option<usize>) -> Result<Vec<Member>> {
    let (count, mut members) = (function.names.len() - 1, vec![]);
    let within_limit = |side: i64| limit.map_or(side, |limit| side.min(limit as i64 + 1));
    for numbers in cube(count, within_limit(SIDES[count - 1])) {
        let value = |heap: i64| match function.at(solver, &[&numbers[..place], &[heap], &numbers[place..]].concat()) {
            Err(error) if error.ends_the_run() => Err(error),
            value => {
                Ok(value.ok().as_ref().and_then(as_number).filter(|number| number.unsigned_abs() <= LARGEST_VALUE))
            }
        };
        let values = (0..within_limit(LENGTH)).map(value).collect::<Result<Vec<_>>>()?;
        if values.iter().any(Option::is_some) {
            members.push(Member::with_values(numbers, values));
        }
    }
    Ok(members)
}
