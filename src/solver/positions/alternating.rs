//! A partizan game as an impartial one, whose nodes also tell who is to move.

use super::graph::{GameGraph, whole_node};
use crate::algorithms::search::{Attempt, END, MoveGraph, Node, Verdict};
use crate::base::Budget;
use crate::theory::{Convention, Player};
use crate::value::Game;

/// The store's limit on bytes keeps its nodes below 2^31, so the mover fits in the lowest bit.
pub struct Alternating<'a>(pub GameGraph<'a>);

fn with_mover(node: Node, mover: Player) -> Node {
    2 * node + mover as Node
}

impl Alternating<'_> {
    pub fn node(&mut self, game: &Game, mover: Player) -> Attempt<Node> {
        Ok(with_mover(whole_node(self.0.solver, game)?, mover))
    }
}

impl MoveGraph for Alternating<'_> {
    fn budget(&self) -> &Budget {
        self.0.budget()
    }

    fn convention(&self) -> Convention {
        self.0.convention
    }

    fn push_options(&mut self, node: Node, _: Player, options: &mut Vec<Node>) -> Attempt<()> {
        let (mover, start) = (Player::BOTH[node as usize % 2], options.len());
        self.0.push_options(node / 2, mover, options)?;
        for option in options[start..].iter_mut().filter(|option| **option != END) {
            *option = with_mover(*option, mover.other());
        }
        Ok(())
    }

    fn ending(&mut self, node: Node) -> Attempt<Option<Verdict>> {
        self.0.ending(node / 2)
    }
}
