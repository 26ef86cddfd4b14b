//! `guess` of a family of heap games: one formula for the P-positions of all its members.

use super::formulas::{conditions, guessed, note_no_formula};
use super::function_tables::Function;
use super::members::{Member, common_period};
use super::methods::first_unrefuted;
use super::residues::{SIDES, by_residues};
use super::samples::cube;
use crate::base::{Error, Fault, Result, words};
use crate::lower::Mapping;
use crate::prove::{Formula, Measure};
use crate::shape::{Callee, ENDLESS, Step, Term};
use crate::solver::state::Solver;
use crate::theory::Outcome;
use crate::value::Value;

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
            Member::of(solver, numbers.clone(), ruleset, Measure::Outcome)
                .inspect(|_| heap = ruleset.coordinate_names().pop())
        });
        match member {
            Err(error) if error.ends_the_run() || error.fault == Fault::Size => return Err(error),
            Err(error) => _ = failed.get_or_insert(error),
            Ok(member) => members.push(member),
        }
    }
    let Some(mut heap) = heap else {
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
        formulas.extend(by_residues(&names, count, &members, period, &|names, bound, rows| {
            let truths = Vec::from_iter(rows.into_iter().map(|(cell, outcome)| (cell, outcome == Outcome::P as i64)));
            conditions(names, bound, &truths, &solver.budget)
        })?);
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
