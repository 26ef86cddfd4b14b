//! The methods that are tried on a claim, in their order.

use super::claims::{Decision, Grounds, by_automata};
use super::members::{fitted_modulus, heap_family};
use super::samples::cells_where;
use super::trials::tentatively;
use crate::base::{Fault, Result};
use crate::prove::{Formula, Obstacle, Problem, Proof, attempted, by_last_digit, by_moduli, clauses_on};
use crate::shape::{self, Claim, Linear, Step, Term, Var};
use crate::solver::state::Solver;

/// Where a family has no verdict, so many of its members are tried alone, each with so many steps.
const MOST_MEMBERS: usize = 4;
const STEPS_FOR_A_MEMBER: u64 = 100_000_000;
/// They are among those whose parameters are at most this.
const SMALL_PARAMETERS: i64 = 15;

pub fn prove(solver: &mut Solver, claims: &[Claim]) -> Proof<Decision> {
    let stated = Problem::of(solver, claims)?;
    let (mut modulus, split) = (stated.modulus(), by_moduli(&stated, None, &solver.budget));
    if split.as_ref().is_ok_and(|split| split.is_partial)
        && let Some(with_heap) = stated.with_nim_heap()
        && let Some(decision) =
            attempted(by_moduli(&with_heap, None, &solver.budget).and_then(|it| by_automata(solver, &it, false)))?
    {
        return Ok(decision);
    }
    // Tables of a family show nothing until its period has been taken out.
    if modulus.is_none() && heap_family(&stated).is_some() {
        if let Some(decision) = attempted(by_automata(solver, &stated, false))? {
            return Ok(decision);
        } else if let Some(fitted) = fitted_modulus(solver, &stated)? {
            modulus = Some(fitted.linear.clone());
            let periodic = by_moduli(&stated, Some(fitted), &solver.budget);
            if let Some(decision) = attempted(periodic.and_then(|it| by_automata(solver, &it, true)))? {
                return Ok(decision);
            }
        }
    }
    let obstacle = match split.and_then(|split| by_automata(solver, &split, true)) {
        Err(Obstacle::Error(error)) if error.fault != Fault::Size => return Err(error.into()),
        Err(obstacle) => obstacle,
        decision => return decision,
    };
    let one_game = attempted(Problem::of_sum_with_nim(solver, claims))?.flatten().unwrap_or(stated);
    let obstacle = match by_last_digit(&one_game, &solver.budget) {
        Ok(Some(induction)) => return Ok(Decision::Proved(Grounds::LastDigit(induction))),
        Ok(None) => obstacle,
        Err(Obstacle::Error(error)) => return Err(error.into()),
        Err(closer) => closer,
    };
    modulus.map(|modulus| refuted_member(solver, claims, &modulus)).transpose()?.flatten().ok_or(obstacle)
}

/// With small numbers for its variables the modulus is a constant, and the automata may find a false case far out.
fn refuted_member(solver: &mut Solver, claims: &[Claim], modulus: &Linear) -> Result<Option<Decision>> {
    let variables = modulus.term().free_variables();
    let place = |var: Var| variables.iter().position(|&own| own == var).unwrap_or(var + variables.len());
    let is_case = shape::any(claims.iter().map(|claim| clauses_on(claim, &variables).renamed(&place)));
    let is_case = Term::Const(1).at_most(modulus.term().renamed(&place)).and(is_case);
    let members = cells_where(&is_case, &vec![SMALL_PARAMETERS; variables.len()], &solver.budget);
    let mut members = attempted(members.map_err(Into::into))?.unwrap_or_default();
    members.sort_by_key(|numbers| numbers.iter().sum::<i64>());
    members.truncate(MOST_MEMBERS);
    // A member that the clauses name may be an exception.
    is_case.any(&mut |part| {
        if let (&Term::Const(named @ SMALL_PARAMETERS..), 1) = (part, variables.len()) {
            members.push(vec![named]);
        }
        members.len() > MOST_MEMBERS + 1
    });
    for numbers in members {
        let values = Vec::from_iter(variables.iter().copied().zip(numbers.into_iter().map(Term::Const)));
        let member = Vec::from_iter(claims.iter().map(|claim| with_values(claim, &values)));
        if let refuted @ Some(Decision::Refuted(..)) = tentatively(solver, STEPS_FOR_A_MEMBER, |it| prove(it, &member))?
        {
            return Ok(refuted);
        }
    }
    Ok(None)
}

/// Only the cases in which these variables have these values.
fn with_values(claim: &Claim, values: &[(Var, Term)]) -> Claim {
    let values = Vec::from_iter(values.iter().filter(|(var, _)| claim.variables().contains(var)).cloned());
    let steps = |step: &Step| match values.iter().find(|(var, _)| step.loop_variable() == Some(*var)) {
        Some((var, value)) => {
            vec![Step::If(step.condition()), Step::Range { var: *var, first: value.clone(), last: value.clone() }]
        }
        None => vec![step.clone()],
    };
    Claim { steps: claim.steps.iter().flat_map(steps).collect(), ..claim.clone() }.mapped(&|term| term.given(&values))
}

/// The first formula whose claim is proved, or else the first that is not refuted; and whether it is proved.
pub fn first_unrefuted(
    solver: &mut Solver,
    formulas: Vec<Formula>,
    claim: impl Fn(&Formula) -> Option<Claim>,
) -> Result<Option<(Formula, bool)>> {
    let mut observed = None;
    for formula in formulas {
        match claim(&formula).map(|claim| attempted(prove(solver, &[claim]))).transpose()?.flatten() {
            Some(Decision::Proved(_)) => return Ok(Some((formula, true))),
            Some(Decision::Refuted(..)) => {}
            None => observed = observed.or(Some((formula, false))),
        }
    }
    Ok(observed)
}
