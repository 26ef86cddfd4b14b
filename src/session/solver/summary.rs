//! What is said of a position that stands alone as a statement.

use super::Solver;
use super::options::Extent;
use crate::base::Result;
use crate::session::{Summary, Winning, Worth};
use crate::theory::Player;
use crate::value::Game;

const EXTENT: Extent = Extent { moves: 5, looks: 500_000 };

impl Solver {
    /// The Grundy value of an impartial game, and the canonical form of any other.
    pub(super) fn worth(&mut self, game: &Game) -> Result<Worth> {
        if let Some(value) = self.impartial_value(game)? {
            return Ok(Worth::Grundy(value));
        }
        let form = self.form(game)?;
        Ok(Worth::Value(self.exported(form)))
    }

    pub fn summary(&mut self, game: &Game) -> Result<Summary> {
        let (outcome, worth) = (self.outcome(game)?, self.worth(game)?);
        let mut parts = vec![];
        for term in game.terms().iter().filter(|_| game.terms().len() > 1) {
            let part = Game::sum([term.clone()]);
            parts.push((part.clone(), self.worth(&part)?));
        }
        let left = self.winning_moves(game, Player::Left, EXTENT)?;
        let winning = match worth {
            Worth::Value(_) => vec![left, self.winning_moves(game, Player::Right, EXTENT)?],
            _ => vec![Winning { player: None, ..left }],
        };
        Ok(Summary { game: game.clone(), outcome, worth, parts, winning })
    }
}
