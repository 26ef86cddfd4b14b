//! Shows that linear conditions on integers contradict each other, where they have too many variables for an automaton.
//!
//! A search over the truth of the comparisons proposes a conjunction, and arithmetic refutes it by a few of its members,
//! which the search then avoids. That there is a contradiction is certain. That there is none is not.

mod clauses;
mod form;
mod formula;
mod integers;
#[cfg(test)]
mod tests;

use formula::Formula;

use crate::base::{Budget, Result};
use crate::shape::Term;

/// True only if no integers meet all the conditions without an error. Of an operator that is not linear it knows only
/// that equal operands give equal results.
pub fn is_contradictory<'t>(conditions: impl IntoIterator<Item = &'t Term>, budget: &Budget) -> Result<bool> {
    let mut formula = Formula::new();
    conditions.into_iter().for_each(|condition| formula.assert(condition));
    budget.spend(formula.clauses.variables())?;
    while formula.clauses.satisfy(budget)? {
        let (literals, forms): (Vec<_>, Vec<_>) = formula.needed_comparisons().into_iter().unzip();
        let Some(core) = integers::contradiction(forms, &formula.applications, budget)? else { return Ok(false) };
        formula.clauses.forbid(core.into_iter().map(|place| literals[place]));
    }
    Ok(true)
}
