//! `guess` and `automaton` of a function of natural numbers, and `guess` of a list.

use super::automata::{learned_from, record};
use super::certificates::for_claims;
use super::claims::{Decision, Grounds};
use super::families::guess_family;
use super::formulas::{guessed, note_no_formula, side_for};
use super::function_tables::{Function, Table};
use super::learning::readable;
use super::methods::{first_unrefuted, prove};
use super::residues::periodic_formulas;
use crate::base::{Result, words};
use crate::lower::Mapping;
use crate::prove::{self, Automaton, Formula, Proof, Rewriting, attempted, either_way, out_of_reach};
use crate::shape::{Callee, Term, variables};
use crate::solver::state::Solver;
use crate::value::Value;

/// The binary logarithm of the cells in a table, for a formula and for an automaton.
const BITS_FOR_A_FORMULA: u32 = 12;
const BITS_FOR_AN_AUTOMATON: u32 = 15;

pub fn guess_function(solver: &mut Solver, function: &Function, limit: Option<usize>) -> Result<Value> {
    let table = function.table(solver, side_for(limit, BITS_FOR_A_FORMULA, function.names.len())?, limit.is_some())?;
    if let Value::Ruleset(_) = table.rows[0].1 {
        return guess_family(solver, function, limit);
    }
    let mut formulas = table.formulas(&function.names(), solver)?;
    if formulas.is_empty() {
        formulas = periodic_formulas(solver, function, &table, limit)?;
    }
    let mapping = if formulas.is_empty() { None } else { function.mapping(solver)? };
    let claim = |formula: &Formula| match &mapping {
        Some((Mapping::Term(term), free)) => Some(function.claim(term.clone().equals(formula.term.clone()), *free)),
        _ => None,
    };
    let found = first_unrefuted(solver, formulas, claim)?;
    if found.is_none() {
        note_no_formula(
            solver,
            &format!("{} on the numbers up to {}", function.value.brief(), words::grouped(table.side as u64 - 1)),
        );
    }
    Ok(found.map(|(formula, is_proved)| guessed("guess", &formula, is_proved)).into())
}

pub fn function_automaton(solver: &mut Solver, function: &Function, limit: Option<usize>) -> Result<Value> {
    function.table(solver, 2, false)?.truths()?;
    if let Some((accepted, certificate)) = attempted(proved_automaton(solver, function))? {
        return Ok(record(function.names.clone(), accepted, false, true, certificate));
    }
    let table =
        function.table(solver, side_for(limit, BITS_FOR_AN_AUTOMATON, function.names.len())?, limit.is_some())?;
    let learned = learned_from(&table.truths()?, table.side, &solver.budget)?;
    if learned.is_none() {
        let (name, last) = (function.value.brief(), words::grouped(table.side as u64 - 1));
        solver.notes.insert(format!("no automaton shows in the values of {name} up to {last}; a larger `limit:` may help if it needs many states"));
    }
    Ok(learned.map(|accepted| record(function.names.clone(), accepted, false, false, None)).into())
}

/// The automaton of its own term, once the games in that have theirs.
fn proved_automaton(solver: &mut Solver, function: &Function) -> Proof<(Automaton, Option<String>)> {
    let Some((Mapping::Term(term), free)) = function.mapping(solver)? else { return out_of_reach("the function") };
    let has_a_value = Term::If([term, true.into(), true.into()].into());
    let Decision::Proved(Grounds::Automata(mut grounds)) = prove(solver, &[function.claim(has_a_value, free)])? else {
        return out_of_reach("the function");
    };
    if grounds.problem.rewritings.iter().any(|it| matches!(it, Rewriting::Modulus { .. })) {
        return out_of_reach("a division by an argument");
    }
    let (claim, arity) = (&mut grounds.problem.claims[0], function.names.len());
    let term = if let Term::If(parts) = &claim.holds { parts[0].clone() } else { return out_of_reach("the function") };
    let known =
        Vec::from_iter(grounds.theorems.iter().map(|(callee, theorem)| (callee.clone(), theorem.values.clone())));
    let accepted =
        either_way(grounds.system, &solver.budget, |logic| prove::set_of(&term.unlabelled(), arity, &known, logic))?;
    let accepted = readable(accepted, &solver.budget)?;
    let is_accepted = Term::call(Callee::predicate(0), variables(arity));
    claim.holds = is_accepted.choose(term.clone(), term.not());
    let certificate = function.source.map(|source| attempted(for_claims(solver, &grounds, source, Some(&accepted))));
    Ok((accepted, certificate.transpose()?.flatten()))
}

/// The list is a function of its index, of which nothing more is known.
pub fn guess_list(solver: &mut Solver, items: &[Value]) -> Result<Value> {
    let table =
        Table { side: items.len() as i64, rows: (0..).map(|index| vec![index]).zip(items.iter().cloned()).collect() };
    let found = if items.len() < 4 { None } else { table.formulas(&["n"], solver)?.into_iter().next() };
    if found.is_none() {
        let count = words::plural(items.len(), "item");
        solver
            .notes
            .insert(format!("no formula shows in this list of {count}; a longer list may help, but no `limit:`"));
    }
    Ok(found.map(|formula| guessed("guess", &formula, false)).into())
}
