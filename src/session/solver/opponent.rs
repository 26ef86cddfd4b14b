//! What a perfect player needs to know.

use super::Solver;
use super::options::Extent;
use crate::base::Result;
use crate::solve::arena::Verdict;
use crate::theory::Player;
use crate::value::Game;

impl Solver {
    /// How the game goes for the player to move.
    pub fn prospect(&mut self, game: &Game, player: Player) -> Result<Verdict> {
        let assessment = self.assess(game, None)?;
        self.verdict(&assessment, player)
    }

    /// The index of a best option. A winning one makes progress, so the game ends even where it has cycles.
    pub fn best_option(&mut self, game: &Game, player: Player, options: &[Game]) -> Result<usize> {
        if let Some(best) = self.winning_moves(game, player, Extent { moves: 1, ..Extent::ALL })?.moves.pop() {
            let best = best.as_contest()?;
            if let Some(index) = options.iter().position(|option| *option == best) {
                return Ok(index);
            }
        }
        let mut best = (Verdict::Win, 0);
        for (index, option) in options.iter().enumerate() {
            best = best.min((self.prospect(option, player.other())?, index));
        }
        Ok(best.1)
    }
}
