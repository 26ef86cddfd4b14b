//! Gathers what a certificate needs.

use std::sync::Arc;

use super::claims::{Automata, Grounds};
use crate::base::{Budget, Fault, Result, Span};
use crate::prove::certificate::{self, Section, Statement};
use crate::prove::{
    Automaton, End, Obstacle, Proof, STEPS_TO_JUDGE, Subject, Theorem, attempted, out_of_reach, within,
};
use crate::shape::Callee;
use crate::solver::state::Solver;

fn section(solver: &mut Solver, callee: &Callee, theorem: &Arc<Theorem>) -> Proof<Section> {
    Section::new(callee.clone(), Subject::of(solver, &theorem.topic)?, theorem, &solver.budget)
}

/// MONA too is far quicker from the highest digit, unless that takes many more states.
fn best_end(theorem: &Theorem, budget: &Budget) -> Result<End> {
    let turned =
        attempted(within(STEPS_TO_JUDGE, budget, || Ok(theorem.values.clone().reading(End::Highest, budget)?)))?;
    Ok(if turned.is_some_and(|turned| turned.states() <= 4 * theorem.values.states()) {
        End::Highest
    } else {
        End::Lowest
    })
}

pub fn for_automaton(solver: &mut Solver, theorem: &Arc<Theorem>) -> Proof<String> {
    let game = section(solver, &Callee::Outcome(theorem.topic.ruleset.clone()), theorem)?;
    let digits = theorem.values.digits.system.from(best_end(theorem, &solver.budget)?);
    certificate::write(digits, &[game], None, &solver.sources, &solver.budget)
}

/// The text for a statement that automata have proved, and that may be about the set that one accepts.
pub fn for_claims(
    solver: &mut Solver,
    grounds: &Automata,
    source: Span,
    accepted: Option<&Automaton>,
) -> Proof<String> {
    let (mut games, mut is_lowest) = (vec![], false);
    for (callee, theorem) in &grounds.theorems {
        games.push(match section(solver, callee, theorem) {
            Err(Obstacle::OutOfReach(..)) => return out_of_reach(format!("it rests on {}", theorem.source)),
            game => game?,
        });
        is_lowest |= best_end(theorem, &solver.budget)? == End::Lowest;
    }
    let digits = grounds.system.from(if is_lowest { End::Lowest } else { End::Highest });
    let statement = Statement { problem: &grounds.problem, source, accepted };
    match certificate::write(digits, &games, Some(statement), &solver.sources, &solver.budget) {
        Err(Obstacle::OutOfReach(what, _)) => out_of_reach(format!("the claim has {what}")),
        text => text,
    }
}

/// The extension and the text of the file for a proved statement, or why there is none.
pub fn certificate(
    solver: &mut Solver,
    grounds: &Grounds,
    statement: Span,
) -> Result<std::result::Result<(&'static str, String), String>> {
    let grounds = match grounds {
        Grounds::Automata(grounds) => grounds,
        Grounds::LastDigit(induction) => return Ok(Ok(("smt2", induction.certificate(statement, &solver.sources)))),
    };
    match for_claims(solver, grounds, statement, None) {
        Ok(text) => Ok(Ok(("mona", text))),
        Err(Obstacle::OutOfReach(why, _)) => Ok(Err(why)),
        Err(Obstacle::Error(error)) if error.fault == Fault::Size => Ok(Err(error.message.clone())),
        Err(Obstacle::Error(error)) => Err(error),
    }
}
