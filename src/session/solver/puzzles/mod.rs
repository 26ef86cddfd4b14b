//! Questions about one-player puzzles, and the choice of a method for `solve`.

mod play;
mod report;

use play::Play;

use super::Solver;
use crate::base::{Error, Flow, Map, Result, words};
use crate::builtin::Builtin;
use crate::interp::{self, Arguments};
use crate::shape::{Additions, entries};
use crate::solve::puzzle::breadth::Searched;
use crate::solve::puzzle::counting::{Counted, least_counts};
use crate::solve::puzzle::{lattice, ordering, separation};
use crate::value::{Coords, Detail, Position, Record, Value};

/// States of small coordinates up to this number fit well within a gigabyte.
const DEFAULT_LIMIT: usize = 12_000_000;

enum Answer {
    /// The position after each move of a shortest solution.
    Solved(Vec<Coords>),
    Impossible(String),
    Unknown(String),
}

impl Solver {
    pub(super) fn puzzle_question(&mut self, question: Builtin, arguments: &Arguments) -> Result<Value> {
        let game = arguments[0].as_playable().ok();
        let Some(start) = game.as_ref().and_then(|game| game.position()).filter(|p| p.ruleset.rules().is_puzzle) else {
            let error = arguments[0].is_not("the position of a puzzle");
            return Err(error.maybe_hint(game.map(|_| "define one with `puzzle`; for a game of two ask its `outcome`")));
        };
        if matches!(question, Builtin::Solve | Builtin::IsGoal) && start.ruleset.rules().goals.is_empty() {
            return Err(Error::new(format!("the puzzle `{}` has no `goal`", start.ruleset.brief()))
                .hint("add a rule that says when it is solved, such as `goal n == 0`"));
        }
        match question {
            Builtin::IsGoal => Ok(self.is_goal(start)?.into()),
            Builtin::Replay => {
                let moves = &arguments[1];
                if moves.letters().is_some() {
                    return Err(moves.is_not("a list of moves").hint(format!("write `[{}]`", moves.brief())));
                }
                let moves = interp::to_vec(self, moves)?;
                Ok(start.ruleset.game_at(Play::new(self, start).replay(&moves)?).into())
            }
            Builtin::Invariants => self.invariants(start),
            _ => self.solve_puzzle(start, arguments.option("limit").map_or(Ok(DEFAULT_LIMIT), Value::as_count)?),
        }
    }

    pub(super) fn is_goal(&mut self, position: &Position) -> Result<bool> {
        Play::new(self, position).is_goal_at(&position.coords)
    }

    fn invariants(&mut self, start: &Position) -> Result<Value> {
        let puzzle = Additions::of(self, start)?.ok_or_else(|| {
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
        Ok(lattice::of_moves(&puzzle.moves, puzzle.start.len(), &self.budget)?.into_iter().map(record).collect())
    }

    fn solve_puzzle(&mut self, start: &Position, limit: usize) -> Result<Value> {
        let answer = if self.is_goal(start)? {
            Answer::Solved(vec![])
        } else if let Some(answer) = self.by_algebra(start, limit)? {
            answer
        } else {
            self.by_search(start, limit)?
        };
        Ok(match answer {
            Answer::Solved(path) => report::solved(start, Play::new(self, start).checked_moves(&path)?, &path),
            Answer::Impossible(reason) => report::unsolved("impossible", &reason),
            Answer::Unknown(reason) => report::unsolved("unknown", &reason),
        })
    }

    fn by_search(&mut self, start: &Position, limit: usize) -> Result<Answer> {
        let mut play = Play::new(self, start);
        Ok(match play.search(limit)? {
            Searched::Path(keys) => Answer::Solved(keys.iter().map(|key| play.coords(key)).collect()),
            Searched::Exhausted(count) => Answer::Impossible(format!(
                "every state that can be reached was seen ({}), and none is a goal",
                words::plural(count, "state")
            )),
            Searched::Limit => Answer::Unknown(format!(
                "the search met no goal within its limit of {}; `limit:` sets another",
                words::plural(limit, "state")
            )),
        })
    }

    /// None if the rules do not add constants, or if that does not settle the puzzle.
    fn by_algebra(&mut self, start: &Position, limit: usize) -> Result<Option<Answer>> {
        let Some(puzzle) = (if self.plain { None } else { Additions::of(self, start)? }) else { return Ok(None) };
        if let Some(proof) = separation::separate(&puzzle, &self.budget)? {
            return Ok(Some(Answer::Impossible(report::separation(start, &puzzle.start, &proof))));
        }
        match least_counts(&puzzle, &self.budget)? {
            Counted::Impossible => Ok(Some(Answer::Impossible(report::NO_COUNTS.to_owned()))),
            Counted::Least(counts) if counts.iter().sum::<usize>() < limit => self.in_order(start, &puzzle, counts),
            _ => Ok(None),
        }
    }

    /// The counts ignore guards and part of the goal, so the real rules judge each step and the end.
    fn in_order(&mut self, start: &Position, puzzle: &Additions, counts: Vec<usize>) -> Result<Option<Answer>> {
        let indices: Map<&[i64], usize> = puzzle.moves.iter().map(Vec::as_slice).zip(0..).collect();
        let mut play = Play::new(self, start);
        let path = ordering::order(&start.coords, counts, |from| {
            let (before, mut options) = (entries(from), vec![]);
            let index_of = |to: &[Value]| {
                let added = entries(to)?.into_iter().zip(before.as_ref()?).map(|(new, old)| new.checked_sub(*old));
                indices.get(&added.collect::<Option<Vec<_>>>()?[..]).copied()
            };
            play.each_move(from, &mut |_, to| {
                options.extend(index_of(to).map(|index| (index, to.into())));
                Ok(Flow::Continue)
            })?;
            Ok(options)
        })?;
        let Some(path) = path else { return Ok(None) };
        Ok(play.is_goal_at(path.last().unwrap_or(&start.coords))?.then_some(Answer::Solved(path)))
    }
}
