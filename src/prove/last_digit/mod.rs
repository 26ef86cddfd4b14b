//! Induction on the last binary digit, for claims that have both `xor` and a division by a parameter.
//!
//! No automaton reads such a claim. Here `xor` and the division are unknown functions, of which only a few laws are used:
//! each says how a result follows from that for the halved operands. A statement is proved from its own case at the halved
//! numbers, and that step is linear arithmetic.

mod certificate;
mod claims;
mod definitions;
mod game;
mod guards;
mod laws;
mod products;
mod steps;
mod terms;

use definitions::Definitions;
use game::Game;
use guards::without_guards;
use laws::Laws;
use steps::{Check, Statement};

use super::obstacle::{Proof, attempted, out_of_reach, within};
use super::rewrite::{Problem, Rewriting};
use crate::base::{Budget, Span};
use crate::shape::{Op, Term};

const STEPS_FOR_A_STATEMENT: u64 = 400_000_000;

/// A finished proof.
pub struct Induction {
    definitions: Definitions,
    checks: Vec<Check>,
    /// The ruleset in words, and where it is defined.
    game: Option<(String, Span)>,
    /// Whether a Nim heap has joined it.
    has_heap: bool,
}

/// None if the claim is not of this kind. It is out of reach if a step fails, which refutes nothing.
pub fn by_last_digit(problem: &Problem, budget: &Budget) -> Proof<Option<Induction>> {
    let has_bits = problem.terms().any(|term| term.any(&mut |part| matches!(part, Term::Apply(Op::XOR | Op::AND, _))));
    if !has_bits || problem.modulus().is_none() {
        return Ok(None);
    }
    let (problem, mut definitions) = (without_guards(problem, budget)?, Definitions::default());
    let mut laws = Laws::new(&mut definitions);
    let game = match (&problem.games[..], problem.claims.iter().find_map(claims::described)) {
        ([only], Some((candidate, is_outcome))) => Game::of(only, candidate, is_outcome, &mut definitions),
        _ => None,
    };
    let (mut needed, mut has_a_case) = (vec![], false);
    for claim in &problem.claims {
        let Some([positive, own]) = claims::statements(claim, game.as_ref()) else { return Ok(None) };
        has_a_case = has_a_case || claims::has_a_case(&own, budget)?;
        needed.extend([positive, own]);
    }
    if !has_a_case {
        return Ok(None);
    }
    let (of_the_game, mut lemmas) = game.map(|game| (game.needed, game.lemmas)).unwrap_or_default();
    let mut checks = vec![];
    for statement in needed.iter().chain(&of_the_game) {
        let attempt = |statement: &Statement, laws: &Laws| {
            attempted(within(STEPS_FOR_A_STATEMENT, budget, || Ok(steps::prove(statement, laws, budget)?)))
                .map(Option::flatten)
        };
        let mut own = attempt(statement, &laws)?;
        while let Some((lemma, about)) = lemmas.pop_if(|_| own.is_none()) {
            if let Some(more) = attempt(&lemma, &laws)? {
                checks.extend(more);
                laws.lemmas.push(about);
                own = attempt(statement, &laws)?;
            }
        }
        let Some(own) = own else {
            return out_of_reach(format!(
                "this claim: induction on the last binary digit does not show that {}",
                statement.title
            ));
        };
        checks.extend(own);
    }
    let game = problem.games.first().map(|game| (game.ruleset.brief(), game.ruleset.definition().unit.span));
    let has_heap = problem.rewritings.iter().any(|it| matches!(it, Rewriting::NimHeap));
    Ok(Some(Induction { definitions, checks, game, has_heap }))
}
