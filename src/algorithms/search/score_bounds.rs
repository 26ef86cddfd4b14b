//! The score of a game with cycles, where it does not depend on them.
//!
//! Endless play has no score. So each position gets two bounds: what its mover can force if endless play is the worst that
//! can happen, and if it is the best. They start infinite, and are narrowed from the options' until they meet or stand still.

use super::graph::Verdict;
use crate::base::{Budget, Result};
use crate::theory::{Gain, Points};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Bound {
    Least,
    At(Points),
    Greatest,
}

/// The lower bound and the upper one.
type Bounds = [Bound; 2];

/// A move's gain, and the index of its option. That is none for the finished game.
type Move = (Gain, Option<usize>);

#[derive(Debug, PartialEq)]
pub enum Settled {
    Score(Points),
    /// Only the sign of the score is known.
    Verdict(Verdict),
    /// The score depends on this cycle.
    Cycle(Vec<usize>),
}

/// Of the first position of a graph in which each has a move. It stops at the verdict unless `is_exact`.
pub fn settle(graph: &[Vec<Move>], is_exact: bool, budget: &Budget) -> Result<Settled> {
    // A player who can force more than any play without a repetition gives can force any lead.
    let largest = |moves: &Vec<Move>| moves.iter().map(|(gain, _)| gain.points.clone().max(-&gain.points)).max();
    let most = graph.iter().filter_map(largest).fold(Points::ZERO, |sum, points| &sum + &points);
    let (least, most) = (Bound::At(-&most), Bound::At(most));
    let mut all = vec![[Bound::Least, Bound::Greatest]; graph.len()];
    loop {
        let (mut has_changed, mut has_become_finite) = (false, false);
        for (position, moves) in graph.iter().enumerate().rev() {
            budget.spend(8 * moves.len())?;
            let best = |[a, b]: Bounds, [c, d]: Bounds| [a.max(c), b.max(d)];
            let [lower, upper] = moves.iter().map(|one| after(one, &all)).fold([Bound::Least, Bound::Least], best);
            let new =
                [if lower > most { Bound::Greatest } else { lower }, if upper < least { Bound::Least } else { upper }];
            has_changed |= new != all[position];
            has_become_finite |= unbounded(&new) != unbounded(&all[position]);
            all[position] = new;
        }
        let zero = Bound::At(Points::ZERO);
        match &all[0] {
            [Bound::At(lower), Bound::At(upper)] if lower == upper => return Ok(Settled::Score(lower.clone())),
            [lower, _] if !is_exact && *lower > zero => return Ok(Settled::Verdict(Verdict::Win)),
            [_, upper] if !is_exact && *upper < zero => return Ok(Settled::Verdict(Verdict::Loss)),
            _ => {}
        }
        let stays_open =
            !has_become_finite && unbounded(&all[0]).iter().filter(|&&is| is).count() > usize::from(!is_exact);
        if (stays_open || !has_changed)
            && let Some(cycle) = open_cycle(graph, &all)
        {
            return Ok(Settled::Cycle(cycle));
        }
    }
}

fn unbounded([lower, upper]: &Bounds) -> [bool; 2] {
    [*lower == Bound::Least, *upper == Bound::Greatest]
}

/// The bounds on the lead of the player who makes the move.
fn after((gain, option): &Move, all: &[Bounds]) -> Bounds {
    let Some([lower, upper]) = option.map(|option| &all[option]) else {
        return [(); 2].map(|()| Bound::At(gain.points.clone()));
    };
    if gain.again { [lower, upper] } else { [upper, lower] }.map(|bound| match bound {
        Bound::At(rest) => Bound::At(gain.lead(rest)),
        infinite if (*infinite == Bound::Greatest) == gain.again => Bound::Greatest,
        _ => Bound::Least,
    })
}

/// Follows the most hopeful move among those without a score. Once the bounds stand still, each such position has one.
fn open_cycle(graph: &[Vec<Move>], all: &[Bounds]) -> Option<Vec<usize>> {
    let is_open = |option: usize| !matches!(&all[option], [Bound::At(lower), Bound::At(upper)] if lower == upper);
    let (mut path, mut places, mut here) = (vec![], vec![None; graph.len()], 0);
    while places[here].is_none() {
        places[here] = Some(path.len());
        path.push(here);
        let open = graph[here].iter().filter(|(_, option)| option.is_some_and(is_open));
        here = open.rev().max_by_key(|one| after(one, all)[1].clone())?.1?;
    }
    Some(path.split_off(places[here]?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    /// Each move is its points, whether it earns another, and its option.
    fn settled(graph: &[&[(i64, bool, Option<usize>)]], is_exact: bool) -> Settled {
        let one = |&(points, again, option): &(i64, bool, _)| (Gain { points: Points::Small(points), again }, option);
        let graph = Vec::from_iter(graph.iter().map(|moves| moves.iter().map(one).collect()));
        settle(&graph, is_exact, &Budget::new(Limits::default())).unwrap()
    }

    #[test]
    fn a_pass_matters_only_to_a_player_who_would_rather_not_move() {
        assert_eq!(settled(&[&[(0, false, Some(0)), (3, false, None)]], true), Settled::Score(Points::Small(3)));
        assert_eq!(settled(&[&[(0, false, Some(0)), (-3, false, None)]], true), Settled::Cycle(vec![0]));
    }

    #[test]
    fn a_lead_without_bound_wins_and_is_no_score() {
        let graph: &[&[_]] = &[&[(0, true, Some(1))], &[(1, true, Some(1)), (-5, false, None)]];
        assert_eq!(
            (settled(graph, true), settled(graph, false)),
            (Settled::Cycle(vec![1]), Settled::Verdict(Verdict::Win))
        );
    }
}
