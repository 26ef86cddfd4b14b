//! The questions about one-player puzzles.

use crate::algorithms::puzzle::lattice;
use crate::base::{Error, Result};
use crate::interp::{self, Arguments, Constraints};
use crate::solver::answers::answer;
use crate::solver::puzzles::{Play, solved, unsolved};
use crate::solver::request::{Answer, Solution, Want};
use crate::solver::shapes::additions_of;
use crate::solver::state::Solver;
use crate::value::{Detail, Position, Record, Value};

/// States of small coordinates up to this number fit well within a gigabyte.
const DEFAULT_STATES: usize = 12_000_000;

fn start(arguments: &Arguments, needs_goal: bool) -> Result<Position> {
    let game = arguments[0].as_playable().ok();
    let Some(start) = game.as_ref().and_then(|game| game.position()).filter(|p| p.ruleset.rules().is_puzzle) else {
        let error = arguments[0].is_not("the position of a puzzle");
        return Err(error.maybe_hint(game.map(|_| "define one with `puzzle`; for a game of two ask its `outcome`")));
    };
    if needs_goal && start.ruleset.rules().goals.is_empty() {
        return Err(Error::new(format!("the puzzle `{}` has no `goal`", start.ruleset.brief()))
            .hint("add a rule that says when it is solved, such as `goal n == 0`"));
    }
    Ok(start.clone())
}

pub fn is_goal(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let start = start(arguments, true)?;
    Ok(Constraints::of(&start.ruleset).is_goal(solver, &start.coords)?.into())
}

pub fn replay(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (start, moves) = (start(arguments, false)?, &arguments[1]);
    if moves.letters().is_some() {
        return Err(moves.is_not("a list of moves").hint(format!("write `[{}]`", moves.brief())));
    }
    let moves = interp::to_vec(solver, moves)?;
    Ok(start.ruleset.game_at(Play::new(solver, &start).replay(&moves)?).into())
}

pub fn solve(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (start, limit) = (start(arguments, true)?, arguments.limit()?.or(Some(DEFAULT_STATES)));
    if is_goal(solver, arguments)?.as_bool()? {
        return Ok(solved(&start, vec![], &[]));
    }
    Ok(match answer(solver, Want::Solution, &start.clone().into(), limit)? {
        Answer::Solution(Solution::Solved(path)) => {
            solved(&start, Play::new(solver, &start).checked_moves(&path)?, &path)
        }
        Answer::Solution(Solution::Impossible(reason)) => unsolved("impossible", &reason),
        Answer::Solution(Solution::Unknown(reason)) => unsolved("unknown", &reason),
        _ => unreachable!("a solution was wanted"),
    })
}

pub fn invariants(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let start = &start(arguments, false)?;
    let puzzle = additions_of(solver, start)?.ok_or_else(|| {
        Error::new(format!("cannot find the invariants of {}", start.brief()))
            .note("every move must add constants to the coordinates, and nothing may clamp")
            .hint("the coordinates must be 64-bit integers or lists of them, with at most 200 entries in all")
    })?;
    let record = |invariant: lattice::Invariant| {
        let value = invariant.at(&puzzle.start).into();
        let weights = invariant.weights.into_iter().collect();
        let fields = vec![("weights", weights), ("modulus", invariant.modulus.into()), ("value", value)];
        Record::value("invariant", fields, Detail::None)
    };
    Ok(lattice::of_moves(&puzzle.moves, puzzle.start.len(), &solver.budget)?.into_iter().map(record).collect())
}
