//! The solver's positions as a [`MoveGraph`].

use super::expand::push_options_of_part;
use super::nodes::{ending_of, game_of, has_gains, rules_of};
use super::whole::{each_whole_move, is_impartial_part, whole_node};
use crate::algorithms::search::{Attempt, END, Halt, MoveGraph, Node, Verdict};
use crate::base::{Budget, Error};
use crate::ir::Ending;
use crate::solver::state::Solver;
use crate::solver::store::Parts;
use crate::theory::{Convention, Player};
use crate::value::Game;

pub struct GameGraph<'a> {
    pub solver: &'a mut Solver,
    pub convention: Convention,
    pub sums: Sums,
    /// A search halts once the store has more nodes.
    pub most: usize,
}

/// What a search makes of an option that is a sum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sums {
    /// Its parts, whose values are then added. That needs normal play.
    Apart,
    /// One node, all of whose parts must be impartial.
    Impartial,
    /// One node.
    Partizan,
}

impl GameGraph<'_> {
    /// The graph and the game's node in it. A search may meet `allowed` more positions.
    pub fn below<'a>(
        solver: &'a mut Solver,
        game: &Game,
        sums: Sums,
        allowed: usize,
    ) -> Attempt<(GameGraph<'a>, Node)> {
        let root = whole_node(solver, game)?;
        let most = solver.store.len().saturating_add(allowed);
        Ok((GameGraph { solver, convention: game.convention(), sums, most }, root))
    }

    /// The parts of a node, which must suit the search.
    pub fn parts(&self, node: Node) -> Attempt<Parts> {
        let parts = self.solver.store.parts(node);
        let suits = self.sums != Sums::Impartial || parts.iter().all(|&part| is_impartial_part(self.solver, part));
        if suits { Ok(parts) } else { Err(Halt::Partizan) }
    }
}

impl MoveGraph for GameGraph<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn convention(&self) -> Convention {
        self.convention
    }

    fn push_options(&mut self, node: Node, player: Player, options: &mut Vec<Node>) -> Attempt<()> {
        if self.sums == Sums::Apart {
            return push_options_of_part(self.solver, node, player, options, self.most);
        }
        if let Some(part) = self.solver.store.parts(node).into_iter().find(|&part| has_gains(self.solver, part)) {
            return Err(Halt::Declared(part));
        }
        each_whole_move(self.solver, node, player, |option, _| options.extend([option, END]))?;
        if self.solver.store.len() > self.most { Err(Halt::Spent) } else { Ok(()) }
    }

    /// It halts where that depends on who is to move.
    fn ending(&mut self, node: Node) -> Attempt<Option<Verdict>> {
        let left = self.ending_for(node, Player::Left)?;
        let is_alike = |&part: &Node| rules_of(self.solver, part).is_some_and(|rules| !rules.has_sided_endings);
        if self.solver.store.parts(node).iter().all(is_alike) || self.ending_for(node, Player::Right)? == left {
            Ok(left)
        } else {
            Err(Halt::Declared(node))
        }
    }
}

impl GameGraph<'_> {
    pub fn ending_for(&mut self, node: Node, mover: Player) -> Attempt<Option<Verdict>> {
        let (parts, mut declared) = (self.parts(node)?, vec![]);
        for &part in &parts {
            match ending_of(self.solver, part, mover)? {
                Some(Ending::Draw) => return Ok(Some(Verdict::Draw)),
                // Under normal play a lost part is a finished one, and play goes on in the others.
                Some(Ending::Lose) if self.convention == Convention::Normal => {}
                Some(ending) => declared.push((part, Verdict::declared(ending, mover))),
                None => {}
            }
        }
        // The order of the nodes depends on earlier work, and that of their names does not.
        let named = declared.iter().filter(|_| parts.len() > 1).map(|&(part, _)| game_of(self.solver, part).brief());
        let Some(part) = named.max() else { return Ok(declared.pop().map(|(_, verdict)| verdict)) };
        let sum = game_of(self.solver, node).brief();
        let message = format!(
            "play reaches the sum {sum}, whose part {part} declares a winner: that could end the part or the whole"
        );
        Err(Error::new(message)
            .hint("write the sum as one game with all the coordinates, and say there when it ends")
            .into())
    }
}
