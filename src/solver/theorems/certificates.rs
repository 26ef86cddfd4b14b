//! Gathers what a certificate needs.

use std::sync::Arc;

use super::claims::Grounds;
use crate::base::{Fault, Result, Span};
use crate::prove::certificate::{self, Section};
use crate::prove::{End, Obstacle, Proof, Subject, Theorem};
use crate::shape::{Callee, Claim};
use crate::solver::state::Solver;

fn section(solver: &mut Solver, callee: &Callee, theorem: &Arc<Theorem>) -> Proof<Section> {
    Section::new(callee.clone(), Subject::of(solver, &theorem.topic)?, theorem, &solver.budget)
}

pub fn for_automaton(solver: &mut Solver, theorem: &Arc<Theorem>) -> Proof<String> {
    let game = section(solver, &Callee::Outcome(theorem.topic.ruleset.clone()), theorem)?;
    certificate::write(theorem.values.digits, &[game], None, &solver.sources, &solver.budget)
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
    let is_lowest = grounds.theorems.iter().any(|(_, theorem)| theorem.values.digits.first == End::Lowest);
    let digits = grounds.system.from(if is_lowest || claims.iter().any(Claim::has_endless_fold) {
        End::Lowest
    } else {
        End::Highest
    });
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
