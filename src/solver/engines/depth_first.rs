//! Values every position below the game. It is the plain engine, and takes any game whose play ends.

use super::backwards::decline_declared;
use crate::algorithms::search::{Attempt, Halt, Refusal};
use crate::shape::Shape;
use crate::solver::context::Context;
use crate::solver::engine::{Engine, only_if};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::slots::Results;
use crate::value::Game;

#[derive(Default)]
pub struct DepthFirst;

impl Results for DepthFirst {}

impl Engine for DepthFirst {
    fn applies(request: &Request, shape: &Shape) -> Result<(), Refusal> {
        only_if(match request.want {
            Want::Outcome => !request.game.has_loopy_form() && !is_sum_of_values(request.game),
            Want::Remoteness => suits_remoteness(request, shape),
            _ => true,
        })
    }

    fn step(&mut self, context: &mut Context, request: &Request, _: &Shape) -> Attempt<Option<Answer>> {
        let (game, nodes) = (request.game, context.nodes());
        Ok(Some(match request.want {
            Want::Grundy => Answer::Grundy(nodes.grundy(game, request.allowance())?.into()),
            Want::Form => Answer::Form(nodes.form(game)?),
            Want::MisereForm => Answer::MisereForm(nodes.misere_form(game)?),
            Want::Remoteness => Answer::Remoteness(Some(nodes.remoteness(game).map_err(decline_declared)?)),
            _ => match nodes.verdicts(game) {
                Err(Halt::Cycle(_)) => return Err(Refusal::Cycle.into()),
                verdicts => Answer::Verdicts(verdicts.map_err(decline_declared)?),
            },
        }))
    }
}

/// Elsewhere the remoteness is left to retrograde analysis, which copes with endless play.
pub fn suits_remoteness(request: &Request, shape: &Shape) -> bool {
    !request.game.is_misere() && shape.ends() && request.limit.is_none()
}

/// Where no ending is declared, only a cycle keeps a sum from having a canonical form, and then its parts have sides.
fn is_sum_of_values(game: &Game) -> bool {
    !game.is_misere() && game.is_sum() && game.positions().all(|its| its.ruleset.rules().endings.is_empty())
}
