//! `guess` of a family of heap games: one formula for the P-positions of all its members.

use super::formulas::{conditions, guessed, note_no_formula};
use super::function_tables::Function;
use super::members::{Member, common_period};
use super::methods::first_unrefuted;
use super::samples::cube;
use crate::base::{Error, Fault, Result, words};
use crate::lower::Mapping;
use crate::prove::{Formula, Measure};
use crate::shape::{Callee, ENDLESS, Linear, Op, Step, Term, variables};
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::Value;

/// By the number of parameters: how many values of each are looked at.
const SIDES: [i64; 4] = [14, 7, 5, 4];
/// So many periods of each member are looked at, or without a period so many heaps.
const PERIODS: i64 = 8;
const HEAPS: i64 = 96;
/// A formula's own constants are small beside this.
const SCALE: i64 = 18;
const MOST_MEMBERS: f64 = 4096.0;

pub fn guess_family(solver: &mut Solver, function: &Function, limit: Option<usize>) -> Result<Value> {
    let count = function.names.len();
    let side = limit.map_or(SIDES[count - 1], |limit| limit.clamp(2, 1 << 20) as i64 + 1);
    if (side as f64).powi(count as i32) > MOST_MEMBERS {
        return Err(Error::too_large(format!(
            "this `limit:` would give more than {MOST_MEMBERS} members of the family"
        )));
    }
    let (mut members, mut heap, mut failed) = (vec![], None, None);
    for numbers in cube(count, side) {
        let member = function.at(solver, &numbers).and_then(|value| {
            let ruleset = value.as_ruleset()?;
            heap = ruleset
                .coordinate_names()
                .pop()
                .filter(|_| ruleset.arity() == 1 && ruleset.rules().has_only_naturals());
            Member::of(solver, numbers.clone(), ruleset, Measure::Outcome)
        });
        match member {
            Err(error) if error.ends_the_run() || error.fault == Fault::Size => return Err(error),
            Err(error) => _ = failed.get_or_insert(error),
            Ok(member) => members.push(member),
        }
    }
    let Some(mut heap) = heap.filter(|_| !members.is_empty()) else {
        return Err(failed.expect("each member is a heap game, or fails"));
    };
    let least = Vec::from_iter((0..count).map(|place| members.iter().map(|it| it.numbers[place]).min().unwrap_or(0)));
    if let Some(error) = failed {
        solver.notes.insert(format!(
            "the members that raise an error are left out, so the family starts at {}: {}",
            function.case(&least),
            error.message
        ));
    }
    while function.names.contains(&heap) {
        heap = format!("{heap}_").into();
    }
    let names = Vec::from_iter(function.names.iter().chain([&heap]).map(|name| &**name));
    let mut formulas = vec![];
    for period in [None].into_iter().chain(common_period(&members).map(Some)) {
        formulas.extend(fitting(solver, &names, &members, period)?);
    }
    let mapping = if formulas.is_empty() { None } else { function.mapping(solver)? };
    let claim = |formula: &Formula| {
        let Some((Mapping::Family(family, numbers), heap)) = mapping.as_ref() else { return None };
        let outcome = Term::call(Callee::Outcome(family.clone()), [&[Term::Var(*heap)], &numbers[..]].concat());
        let is_lost = outcome.equals(Term::Const(Outcome::P as i64));
        let mut claim = function
            .claim(is_lost.equals(formula.term.renamed(&|var| if var == count { *heap } else { var })), heap + 1);
        claim
            .steps
            .extend(least.iter().enumerate().map(|(var, &least)| Step::If(Term::Const(least).at_most(Term::Var(var)))));
        claim.steps.push(Step::Range { var: *heap, first: Term::Const(0), last: ENDLESS });
        Some(claim)
    };
    let found = first_unrefuted(solver, formulas, claim)?;
    if found.is_none() {
        let heaps = members.iter().map(|member| member.values.len()).min().unwrap_or(0);
        note_no_formula(
            solver,
            &format!("the members with parameters up to {}, on {}", side - 1, words::plural(heaps, "heap")),
        );
    }
    Ok(found.map(|(formula, is_proved)| guessed("guess", &formula, is_proved)).into())
}

/// Conditions on the parameters and the heap, which is the last name. With a period they read its quotient and remainder.
fn fitting(solver: &Solver, names: &[&str], members: &[Member], period: Option<Linear>) -> Result<Vec<Formula>> {
    let (count, mut rows) = (names.len() - 1, vec![]);
    for member in members {
        let length = period.as_ref().map(|period| member.at(period));
        for (heap, value) in (0..length.map_or(HEAPS, |length| PERIODS * length)).zip(&member.values) {
            let own = length.map_or(vec![heap], |length| vec![heap % length, heap / length]);
            rows.extend(value.map(|value| ([&own[..], &member.numbers].concat(), value == Outcome::P as i64)));
        }
    }
    let heap = Term::Var(count);
    let (own, terms) = match &period {
        Some(period) => {
            let text = period.text(&|var| names[var].into());
            let text = if text.contains(' ') { format!("({text})") } else { text };
            let terms = [Op::REMAINDER, Op::DIVIDE].map(|op| heap.clone().apply(op, period.term()));
            (["mod", "//"].map(|sign| format!("({} {sign} {text})", names[count])).to_vec(), terms.to_vec())
        }
        None => (vec![names[count].to_owned()], vec![heap]),
    };
    let all = Vec::from_iter(own.iter().map(String::as_str).chain(names[..count].iter().copied()));
    let cell = [terms, variables(count)].concat();
    let mut formulas = conditions(&all, if period.is_some() { SCALE } else { HEAPS - 1 }, &rows, &solver.budget)?;
    for formula in &mut formulas {
        formula.term = formula.term.at(&cell);
        // A remainder needs no brackets at the start of a comparison.
        let rest = formula
            .text
            .strip_prefix(&own[0])
            .filter(|rest| [" ==", " <=", " >=", " in "].iter().any(|it| rest.starts_with(it)));
        if let Some((bare, rest)) = own[0].strip_prefix('(').and_then(|it| it.strip_suffix(')')).zip(rest) {
            formula.text = format!("{bare}{rest}");
        }
    }
    Ok(formulas)
}
