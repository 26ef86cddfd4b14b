//! Picks the cases near the constants of a claim and its rules, where an exception that no search reaches would be.

use std::collections::BTreeSet;

use super::claims::Case;
use super::samples::cube;
use crate::base::Result;
use crate::prove::{Problem, attempted};
use crate::shape::{Claim, Linear, Op, Term};
use crate::solver::state::Solver;

const SMALL: [i64; 4] = [0, 1, 2, 3];
const MOST_NAMED: usize = 16;
/// So many choices of numbers are tested against the clauses of a nest.
const MOST_CHOICES: usize = 200_000;

/// The numbers on both sides of the point at which a comparison changes, if its other variables are 0.
fn named_by(term: &Term) -> Vec<i64> {
    match term {
        Term::Apply(Op::Equal | Op::AtMost, pair) if let Some(excess) = Linear::difference(&pair[0], &pair[1]) => {
            let points =
                excess.atoms.iter().filter_map(|(_, factor)| excess.constant.checked_div(*factor)?.checked_abs());
            points.flat_map(|point| [point, point.saturating_add(1)]).collect()
        }
        Term::In(_, items) => items.iter().copied().filter(|&item| item >= 0).collect(),
        _ => vec![],
    }
}

/// Cases of the claims, each with the index of its nest and the smallest first. Each has a variable past `checked`.
pub fn named_cases(solver: &mut Solver, claims: &[Claim], checked: i64) -> Result<Vec<(usize, Case)>> {
    let (problem, mut named) = (attempted(Problem::of(solver, claims))?, BTreeSet::new());
    for term in claims.iter().flat_map(Claim::terms).chain(problem.iter().flat_map(Problem::terms)) {
        term.unlabelled().any(&mut |part| {
            named.extend(named_by(part));
            false
        });
    }
    let numbers = Vec::from_iter(BTreeSet::from_iter(named.into_iter().rev().take(MOST_NAMED).chain(SMALL)));
    let mut cases = vec![];
    for (index, claim) in claims.iter().enumerate().filter(|_| numbers.last() > Some(&checked)) {
        let (variables, is_case) = (claim.variables(), claim.in_a_case(true.into()).unlabelled());
        if numbers.len().checked_pow(variables.len() as u32).is_none_or(|count| count > MOST_CHOICES) {
            continue;
        }
        for places in cube(variables.len(), numbers.len() as i64) {
            solver.budget.spend(64)?;
            let values = Vec::from_iter(places.into_iter().map(|place| numbers[place as usize]));
            let given = Vec::from_iter(variables.iter().copied().zip(values.iter().copied().map(Term::Const)));
            if values.iter().any(|&value| value > checked) && is_case.given(&given) == true.into() {
                let size: i128 = values.iter().copied().map(i128::from).sum();
                cases.push((size, index, variables.iter().copied().zip(values.into_iter().map(Into::into)).collect()));
            }
        }
    }
    cases.sort_by_key(|(size, ..)| *size);
    Ok(cases.into_iter().map(|(_, index, case)| (index, case)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comparison_names_the_values_of_its_variable() {
        assert_eq!(named_by(&Term::Var(0).times(2).plus(3).at_most(Term::Const(2004))), [1000, 1001]);
        assert!(named_by(&Term::Var(0).plus(2004)).is_empty());
    }
}
