//! Solves a puzzle whose moves add constants, by invariants and by counting the moves.

use crate::algorithms::puzzle::counting::{Counted, least_counts};
use crate::algorithms::puzzle::{ordering, separation};
use crate::algorithms::search::{Attempt, Halt};
use crate::base::{Flow, Map, Result};
use crate::shape::{Additions, Shape, entries};
use crate::solver::puzzles::{NO_COUNTS, Play, separation_in_words};
use crate::solver::request::{Answer, Request, Solution};
use crate::solver::rulesets::Results;
use crate::solver::shapes::additions_of;
use crate::solver::state::{Engine, Solver};
use crate::value::{Position, Value};

#[derive(Default)]
pub struct Counting {
    settled: usize,
}

impl Results for Counting {
    fn work(&self) -> Option<(String, usize)> {
        (self.settled > 0).then(|| ("invariants and counts of the moves".into(), self.settled))
    }
}

impl Engine for Counting {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let start = request.position();
        let puzzle = additions_of(solver, start)?.ok_or(Halt::Declined("which needs moves that add constants"))?;
        let solution = match separation::separate(&puzzle, &solver.budget)? {
            Some(proof) => Some(Solution::Impossible(separation_in_words(start, &puzzle.start, &proof))),
            None => match least_counts(&puzzle, &solver.budget)? {
                Counted::Impossible => Some(Solution::Impossible(NO_COUNTS.to_owned())),
                Counted::Least(counts) if counts.iter().sum::<usize>() < request.allowance() => {
                    in_order(solver, start, &puzzle, counts)?
                }
                _ => None,
            },
        };
        self.settled += usize::from(solution.is_some());
        solution.map(Answer::Solution).ok_or(Halt::Declined("as the counts do not settle the puzzle"))
    }
}

/// The counts ignore guards and part of the goal, so the real rules judge each step and the end.
fn in_order(solver: &mut Solver, start: &Position, puzzle: &Additions, counts: Vec<usize>) -> Result<Option<Solution>> {
    let indices: Map<&[i64], usize> = puzzle.moves.iter().map(Vec::as_slice).zip(0..).collect();
    let mut play = Play::new(solver, start);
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
    Ok(play.is_goal_at(path.last().unwrap_or(&start.coords))?.then_some(Solution::Solved(path)))
}
