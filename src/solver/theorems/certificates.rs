//! Gathers what a certificate needs.

use std::sync::Arc;

use super::claims::Grounds;
use crate::base::{Budget, Fault, Result, Span};
use crate::prove::certificate::{self, Section};
use crate::prove::{End, Obstacle, Proof, STEPS_TO_JUDGE, Subject, Theorem, attempted, within};
use crate::shape::{Callee, Claim};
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

/// The text for a proved statement, or why there is none.
pub fn certificate(
    solver: &mut Solver,
    claims: &[Claim],
    grounds: &Grounds,
    statement: Span,
) -> Result<std::result::Result<String, String>> {
    let mut games = vec![];
    for (callee, theorem) in &grounds.theorems {
        match section(solver, callee, theorem) {
            Err(Obstacle::OutOfReach(..)) => return Ok(Err(format!("it rests on {}", theorem.source))),
            game => games.push(game),
        }
    }
    let mut is_lowest = false;
    for (_, theorem) in &grounds.theorems {
        is_lowest |= best_end(theorem, &solver.budget)? == End::Lowest;
    }
    let digits = grounds.system.from(if is_lowest { End::Lowest } else { End::Highest });
    let games: Proof<Vec<_>> = games.into_iter().collect();
    match games.and_then(|games| {
        certificate::write(digits, &games, Some((claims, statement)), &solver.sources, &solver.budget)
    }) {
        Ok(text) => Ok(Ok(text)),
        Err(Obstacle::OutOfReach(what, _)) => Ok(Err(format!("the claim has {what}"))),
        Err(Obstacle::Error(error)) if error.fault == Fault::Size => Ok(Err(error.message.clone())),
        Err(Obstacle::Error(error)) => Err(error),
    }
}
