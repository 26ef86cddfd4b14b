//! Any game as an impartial one, whose nodes also tell who is to move.

use super::graph::GameGraph;
use super::whole::{each_whole_move, whole_node};
use crate::algorithms::search::{Attempt, END, MoveGraph, Node, Verdict};
use crate::base::Budget;
use crate::theory::{Convention, Player};
use crate::value::Game;

/// The store's limit on bytes keeps its nodes below 2^31, so the mover fits in the lowest bit.
pub struct Alternating<'a>(pub GameGraph<'a>);

pub fn with_mover(node: Node, mover: Player) -> Node {
    2 * node + mover as Node
}

pub fn without_mover(node: Node) -> (Node, Player) {
    (node / 2, Player::BOTH[node as usize % 2])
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
        let (node, mover) = without_mover(node);
        each_whole_move(self.0.solver, node, mover, |option, gain| {
            options.extend([with_mover(option, gain.map_or(mover.other(), |gain| gain.next_mover(mover))), END])
        })
    }

    fn has_same_mover(&self, a: Node, b: Node) -> bool {
        without_mover(a).1 == without_mover(b).1
    }

    fn ending(&mut self, node: Node) -> Attempt<Option<Verdict>> {
        let (node, mover) = without_mover(node);
        self.0.ending_for(node, mover)
    }
}
