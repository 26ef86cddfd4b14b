//! The outcome of a partizan game with cycles: of a sum from its sides, and of all else by working backwards.

use super::backwards::decline_declared;
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::Engine;
use crate::solver::request::{Answer, Request};
use crate::solver::slots::Results;
use crate::theory::Player;

#[derive(Default)]
pub struct Loopy;

impl Results for Loopy {}

impl Engine for Loopy {
    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let game = request.game;
        if !game.is_misere() && game.position().is_none() {
            match context.sides(game) {
                Err(Halt::Declared(_)) => {}
                sides => {
                    let (sides, (forms, budget), mut verdicts) = (sides?, context.forms(), [Verdict::Draw; 2]);
                    for player in Player::BOTH {
                        if let Some(winner) = forms.winner(sides, player, budget)? {
                            verdicts[player as usize] = if winner == player { Verdict::Win } else { Verdict::Loss };
                        }
                    }
                    return Ok(Some(Answer::Verdicts(verdicts)));
                }
            }
        }
        Ok(Some(Answer::Verdicts(context.nodes().loopy_verdicts(game).map_err(decline_declared)?)))
    }
}
