//! A game as the prover reads it, and the theorems that are kept on it.

use std::sync::Arc;

use crate::base::{Budget, Flow};
use crate::ir::Ending;
use crate::prove::{self, Automaton, Measure, Proof, Theorem, out_of_reach};
use crate::shape::Rules;
use crate::solver::state::Solver;
use crate::theory::Convention;
use crate::value::Ruleset;

const UNROLL: usize = 64;

/// Gets the true values of the first positions, which a failed candidate has shown. It may stop the search.
pub type OnPartial<'p> = &'p mut dyn FnMut(Automaton) -> Proof<Flow>;

/// The rules in the form that the prover reads.
pub struct Subject {
    rules: Rules,
    endings: Vec<Ending>,
    convention: Convention,
}

impl Subject {
    pub fn game<'a>(&'a self, budget: &'a Budget) -> Proof<prove::Game<'a>> {
        prove::Game::new(&self.rules, &self.endings, self.convention, budget)
    }
}

pub fn subject(solver: &mut Solver, ruleset: &Ruleset) -> Proof<Subject> {
    match Rules::of(solver, ruleset, UNROLL)? {
        Some(rules) if !ruleset.rules().is_puzzle => {
            let endings = ruleset.rules().endings.iter().map(|(ending, _)| *ending).collect();
            Ok(Subject { rules, endings, convention: ruleset.convention() })
        }
        _ => out_of_reach("a game that is partizan, or has a coordinate that is no number"),
    }
}

/// The outer option tells whether a theorem has been searched for.
pub fn remembered(solver: &mut Solver, ruleset: &Ruleset, measure: Measure) -> Option<Option<Arc<Theorem>>> {
    solver.entry(ruleset).theorems[measure as usize].clone()
}

pub fn remember(solver: &mut Solver, ruleset: &Ruleset, measure: Measure, theorem: Theorem) -> Arc<Theorem> {
    let theorem = Arc::new(theorem);
    solver.entry(ruleset).theorems[measure as usize] = Some(Some(theorem.clone()));
    theorem
}
