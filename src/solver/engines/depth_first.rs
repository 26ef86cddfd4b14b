//! Values every position below the game. It is the plain engine, and takes any game whose play ends.

use crate::algorithms::search::{Attempt, Halt};
use crate::shape::Shape;
use crate::solver::positions::Sums;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::searches::{CanonicalForm, Remoteness, Verdicts, search, search_grundy};
use crate::solver::state::{Engine, Solver};

#[derive(Default)]
pub struct DepthFirst;

impl Results for DepthFirst {}

impl Engine for DepthFirst {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let game = request.game;
        Ok(match request.want {
            Want::Grundy => Answer::Grundy(search_grundy(solver, game, request.allowance())?.into()),
            Want::Form => {
                let own = CanonicalForm(solver.index_of(&request.position().ruleset));
                Answer::Form(search(solver, game, own, Sums::Apart, usize::MAX)?)
            }
            Want::Remoteness => match search(solver, game, Remoteness, Sums::Impartial, usize::MAX) {
                Err(Halt::Declared(_)) => return Err(Halt::Declined("as the rules declare an ending")),
                moves => Answer::Remoteness(Some(moves?)),
            },
            _ => match search(solver, game, Verdicts, Sums::Partizan, usize::MAX) {
                Err(Halt::Cycle(_)) => return Err(Halt::Declined("as the game is loopy")),
                verdicts => Answer::Verdicts(verdicts?),
            },
        })
    }
}
