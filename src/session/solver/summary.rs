//! What is said of a position that stands alone as a statement.

use super::Solver;
use super::assess::Assessment;
use super::options::Extent;
use crate::base::Result;
use crate::session::{Summary, Winning, Worth};
use crate::solve::search::Halt;
use crate::theory::Player;
use crate::value::Game;

const EXTENT: Extent = Extent { moves: 5, looks: 500_000, positions: 3_000_000, is_strict: false };
/// Where the outcome came without a Grundy value, this many positions go into looking for one.
const POSITIONS_FOR_A_VALUE: usize = 200_000;

impl Solver {
    /// For a summary, which leaves out a value that does not come cheaply.
    fn worth(&mut self, game: &Game) -> Result<Worth> {
        Ok(self.worth_within(game, POSITIONS_FOR_A_VALUE)?.unwrap_or(Worth::None))
    }

    /// None if the outcome came without the value, and `allowed` more positions do not tell whether there is one.
    pub(super) fn worth_within(&mut self, game: &Game, allowed: usize) -> Result<Option<Worth>> {
        let mut assessment = self.assess(game, None)?;
        let wants_value = allowed > POSITIONS_FOR_A_VALUE;
        if matches!(assessment, Assessment::Verdict(_)) || (wants_value && matches!(assessment, Assessment::Proved(_)))
        {
            match self.try_grundy(game, allowed) {
                Err(Halt::Error(error)) if error.ends_the_run() => return Err(error),
                Err(Halt::Spent) => return Ok(None),
                attempt => assessment = attempt.unwrap_or(assessment),
            }
        }
        Ok(Some(match assessment {
            Assessment::Grundy(value) => Worth::Grundy(value),
            Assessment::MisereGrundy(value) => Worth::MisereGrundy(value.into()),
            Assessment::IsLost(_) if game.is_misere() => Worth::MisereGrundy(self.grundy(game)?),
            Assessment::IsLost(_) => Worth::Grundy(self.grundy(game)?),
            Assessment::Form(form) => Worth::Value(self.exported(form)),
            Assessment::Verdict(_) | Assessment::Verdicts(_) | Assessment::Proved(_) => Worth::None,
        }))
    }

    pub fn summary(&mut self, game: &Game) -> Result<Summary> {
        let (outcome, worth) = (self.outcome(game, None)?, self.worth(game)?);
        let mut parts = vec![];
        if game.terms().len() > 1 && matches!(worth, Worth::Grundy(_) | Worth::Value(_)) {
            for part in game.terms().iter().map(|term| Game::sum([term.clone()])) {
                parts.push((part.clone(), self.worth(&part)?));
            }
        }
        let left = self.winning_moves(game, Player::Left, EXTENT)?;
        let winning = match self.is_impartial(game) && !matches!(worth, Worth::Value(_)) {
            true => vec![Winning { player: None, ..left }],
            false => vec![left, self.winning_moves(game, Player::Right, EXTENT)?],
        };
        Ok(Summary { game: game.clone(), outcome, worth, parts, winning })
    }
}
