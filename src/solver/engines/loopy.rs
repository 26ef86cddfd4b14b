//! The outcome of a partizan game with cycles: of a sum from its sides, and of all else by working backwards.

use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::shape::Shape;
use crate::solver::positions::list_below;
use crate::solver::request::{Answer, Request};
use crate::solver::rulesets::Results;
use crate::solver::sides::try_sides;
use crate::solver::state::{Engine, Solver};
use crate::theory::{Convention, Player, Target};

#[derive(Default)]
pub struct Loopy;

impl Results for Loopy {}

impl Engine for Loopy {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let (game, convention) = (request.game, request.game.convention());
        if convention == Convention::Normal && game.position().is_none() {
            match try_sides(solver, game) {
                Err(Halt::Declared(_)) => {}
                sides => {
                    let (sides, mut verdicts) = (sides?, [Verdict::Draw; 2]);
                    for player in Player::BOTH {
                        if let Some(winner) = solver.forms.winner(sides, player, &solver.budget)? {
                            verdicts[player as usize] = if winner == player { Verdict::Win } else { Verdict::Loss };
                        }
                    }
                    return Ok(Answer::Verdicts(verdicts));
                }
            }
        }
        let known = |solver: &mut Solver, node, ending: Option<Verdict>| {
            Ok(ending
                .map(|verdict| [verdict; 2])
                .or_else(|| solver.store.loopy_verdicts[convention as usize].get(&node).copied()))
        };
        Ok(Answer::Verdicts(list_below(solver, game, known)?.map_or_else(
            |known| known,
            |listing| {
                let verdicts = backwards(&listing.options, convention);
                solver.store.loopy_verdicts[convention as usize]
                    .extend(listing.nodes.into_iter().zip(verdicts.iter().copied()));
                verdicts[0]
            },
        )))
    }
}

/// For each position, when Left starts and when Right does. What is never decided is a draw.
fn backwards(options: &[[Vec<Target<[Verdict; 2]>>; 2]], convention: Convention) -> Vec<[Verdict; 2]> {
    let (mut verdicts, mut decided) = (vec![[Verdict::Draw; 2]; options.len()], vec![]);
    let (mut parents, mut not_losing) = (vec![[vec![], vec![]]; options.len()], vec![[0; 2]; options.len()]);
    for (node, mover) in (0..options.len()).flat_map(|node| [(node, 0), (node, 1)]) {
        let mut wins = options[node][mover].is_empty() && convention == Convention::Misere;
        for option in &options[node][mover] {
            match option {
                Target::Inner(option) => parents[*option][1 - mover].push(node),
                Target::Leaf(known) if known[1 - mover] == Verdict::Win => continue,
                Target::Leaf(known) => wins |= known[1 - mover] == Verdict::Loss,
            }
            not_losing[node][mover] += 1;
        }
        if wins || not_losing[node][mover] == 0 {
            verdicts[node][mover] = if wins { Verdict::Win } else { Verdict::Loss };
            decided.push((node, mover));
        }
    }
    while let Some((option, replier)) = decided.pop() {
        let (mover, is_lost) = (1 - replier, verdicts[option][replier] == Verdict::Loss);
        for &node in &parents[option][replier] {
            not_losing[node][mover] -= 1;
            if verdicts[node][mover] == Verdict::Draw && (is_lost || not_losing[node][mover] == 0) {
                verdicts[node][mover] = if is_lost { Verdict::Win } else { Verdict::Loss };
                decided.push((node, mover));
            }
        }
    }
    verdicts
}
