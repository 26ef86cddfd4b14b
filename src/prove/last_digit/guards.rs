//! Drops the tests on parameters that their clauses decide, such as that of a fraction for a denominator of 0.

use std::cell::RefCell;
use std::sync::Arc;

use super::products::without_products;
use crate::base::{Budget, Error, Result};
use crate::prove::linear::is_contradictory;
use crate::prove::rewrite::{Encoding, Problem, clauses_on};
use crate::shape::{Op, Term, Var, all};

struct Guards<'a> {
    parameters: Vec<Var>,
    /// None of them can fail.
    facts: Vec<Term>,
    budget: &'a Budget,
    error: &'a RefCell<Option<Error>>,
}

pub fn without_guards(problem: &Problem, budget: &Budget) -> Result<Problem> {
    let error = RefCell::new(None);
    let guards = |parameters: Vec<Var>, known: Term| {
        let are_natural = parameters.iter().map(|&var| Term::Const(0).at_most(Term::Var(var)));
        let facts = known.conjuncts().into_iter().filter(|fact| !fact.may_fail()).cloned().chain(are_natural).collect();
        Guards { parameters, facts, budget, error: &error }
    };
    let mut result = problem.clone();
    for claim in &mut result.claims {
        let parameters = problem.modulus().map_or(vec![], |modulus| modulus.term().free_variables());
        let parameters = Vec::from_iter(parameters.into_iter().filter(|var| claim.variables().contains(var)));
        let guards = guards(parameters.clone(), clauses_on(&claim.before_failure(), &parameters));
        *claim = claim.mapped(&|term| guards.dropped_from(term));
    }
    for game in &mut result.games {
        let guards =
            guards((0..game.rules.arity).filter(|&axis| game.is_fixed(axis)).collect(), game.invariant.unlabelled());
        *game = Arc::new(Encoding { rules: game.rules.mapped(&|term| guards.dropped_from(term)), ..(**game).clone() });
    }
    error.into_inner().map_or(Ok(result), Err)
}

impl Guards<'_> {
    /// The facts come from the conditions that cannot fail, so those stay as they are.
    fn dropped_from(&self, term: &Term) -> Term {
        let term = term.unlabelled();
        let own = |part: &Term| if part.may_fail() { self.decided(part) } else { part.clone() };
        let term = if term.is_condition() { all(term.conjuncts().into_iter().map(own)) } else { own(&term) };
        without_products(&term, &self.parameters)
    }

    fn decided(&self, term: &Term) -> Term {
        term.mapped(&|part| {
            let Term::Apply(op @ (Op::AtMost | Op::Max), pair) = part else { return None };
            (!part.may_fail() && part.free_variables().iter().all(|var| self.parameters.contains(var))).then_some(())?;
            let is_at_most = self.truth(pair[0].clone().at_most(pair[1].clone()))?;
            Some(if *op == Op::Max { pair[usize::from(is_at_most)].clone() } else { is_at_most.into() })
        })
    }

    fn truth(&self, condition: Term) -> Option<bool> {
        let is_excluded = |case: Term| {
            let found = is_contradictory(self.facts.iter().chain([&case]), self.budget);
            found.map_err(|error| self.error.replace(Some(error))).unwrap_or(false)
        };
        if is_excluded(condition.clone().not()) { Some(true) } else { is_excluded(condition).then_some(false) }
    }
}
