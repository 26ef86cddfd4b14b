//! Solves a puzzle whose moves add constants, by invariants and by counting the moves.

use crate::algorithms::puzzle::counting::{Counted, least_counts};
use crate::algorithms::puzzle::{ordering, separation};
use crate::algorithms::search::{Attempt, Refusal};
use crate::base::{Flow, Map, Result};
use crate::shape::{Additions, Shape, entries};
use crate::solver::context::Context;
use crate::solver::engine::Engine;
use crate::solver::puzzles::{NO_COUNTS, Play, separation_in_words};
use crate::solver::request::{Answer, Request, Solution};
use crate::solver::shapes::additions_of;
use crate::solver::slots::Results;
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
    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let start = request.position();
        let puzzle = additions_of(context.host(), start)?.ok_or(Refusal::NotAdditions)?;
        let solution = match separation::separate(&puzzle, context.budget())? {
            Some(proof) => Some(Solution::Impossible(separation_in_words(start, &puzzle.start, &proof))),
            None => match least_counts(&puzzle, context.budget())? {
                Counted::Impossible => Some(Solution::Impossible(NO_COUNTS.to_owned())),
                Counted::Least(counts) if counts.iter().sum::<usize>() < request.allowance() => {
                    in_order(context, start, &puzzle, counts)?
                }
                _ => None,
            },
        };
        self.settled += usize::from(solution.is_some());
        Ok(Some(Answer::Solution(solution.ok_or(Refusal::CountsDoNotSettle)?)))
    }
}

/// The counts ignore guards and part of the goal, so the real rules judge each step and the end.
fn in_order(
    context: &mut Context,
    start: &Position,
    puzzle: &Additions,
    counts: Vec<usize>,
) -> Result<Option<Solution>> {
    let indices: Map<&[i64], usize> = puzzle.moves.iter().map(Vec::as_slice).zip(0..).collect();
    let mut play = Play::new(context.host(), start);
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
