//! Answers for a position beyond any table, from an automaton that has been proved right.

use crate::algorithms::search::{Attempt, Halt, Refusal, Verdict};
use crate::base::Fault;
use crate::prove::Measure;
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::positions::is_impartial;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::solver::theorems::is_beyond_tables;
use crate::theory::Outcome;

/// A search gets this many positions before an automaton is looked for.
const POSITIONS_FIRST: usize = 50_000;
const MOST_WINNING_MOVES: usize = 100_000;

#[derive(Default)]
pub struct ProvedAutomaton;

impl Results for ProvedAutomaton {}

impl Engine for ProvedAutomaton {
    fn applies(request: &Request, _: &Shape) -> Result<(), Refusal> {
        let has_values =
            if request.want == Want::Grundy { !request.game.is_misere() } else { is_impartial(request.game) };
        only_if(has_values && is_beyond_tables(request.position()))
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let (position, is_outcome) = (request.position(), request.want == Want::Outcome);
        let ruleset = position.ruleset.under(request.game.convention());
        if request.want == Want::WinningMoves {
            only_if(context.has_automaton(&ruleset))?;
            let moves = context.winning_by_automaton(&ruleset, &position.coords, MOST_WINNING_MOVES)?;
            return Ok(Some(Answer::WinningMoves(moves)));
        } else if !is_outcome && request.allowance() <= POSITIONS_FIRST {
            return Err(Halt::Declined(Refusal::Unsuited));
        }
        // Few of the positions below it may be reachable.
        match context.grundy(request.game, Some(context.budget().threshold(POSITIONS_FIRST))) {
            Err(Halt::Spent) => {}
            Err(Halt::Error(error)) if error.fault != Fault::Size => return Err(error.into()),
            Err(_) if is_outcome => {}
            attempt => return attempt.map(Answer::Grundy).map(Some),
        }
        let measure = if is_outcome { Measure::Outcome } else { Measure::Grundy(None) };
        let value = context.by_automaton(&ruleset, measure, &position.coords)?;
        Ok(Some(match value.ok_or(Refusal::NoAutomaton)? {
            value if !is_outcome => Answer::Grundy(value.into()),
            value if value == (Outcome::P as u8).into() => Answer::Proved(Verdict::Loss),
            value if value == (Outcome::N as u8).into() => Answer::Proved(Verdict::Win),
            _ => Answer::Proved(Verdict::Draw),
        }))
    }
}
