//! Rules that move a position to itself. That is a pass, which is more often a missing guard than the author's wish.

use crate::base::{Flow, Result};
use crate::interp;
use crate::solver::report::quoted;
use crate::solver::state::Solver;
use crate::theory::Player;
use crate::value::Game;

/// A sentence that shows the first rule by which a part of the game moves to itself, if one does.
pub fn staying_rule(solver: &mut Solver, game: &Game) -> Result<Option<String>> {
    for position in game.positions() {
        let (ruleset, itself) = (&position.ruleset, Game::from(position.clone()));
        for (index, rule) in ruleset.rules().moves.iter().enumerate() {
            for player in Player::BOTH.into_iter().take(1 + usize::from(ruleset.rules().is_partizan)) {
                let stays =
                    interp::moves(solver, ruleset, &position.coords, player, &|own| own == index, &mut |_, to, _| {
                        Ok(Flow::stop_if(to.to_game(ruleset) == itself))
                    })?;
                if stays == Flow::Stop {
                    return Ok(Some(format!(
                        "{} moves {} to itself",
                        quoted(rule.span, &solver.sources),
                        itself.brief()
                    )));
                }
            }
        }
    }
    Ok(None)
}
