//! The solver's positions as a [`MoveGraph`].

use std::sync::Arc;

use super::expand::push_options_of_part;
use super::moves::is_impartial;
use super::nodes::{ending_of, game_of, push_parts, rules_of};
use crate::algorithms::search::nodes::write_number;
use crate::algorithms::search::{Attempt, END, Halt, MoveGraph, Node, Verdict, sums};
use crate::base::{Budget, Error};
use crate::ir::Ending;
use crate::solver::state::Solver;
use crate::solver::store::{Parts, SUM, Store};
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
        push_whole_options(self.solver, node, player, options)?;
        if self.solver.store.len() > self.most { Err(Halt::Spent) } else { Ok(()) }
    }

    fn ending(&mut self, node: Node) -> Attempt<Option<Verdict>> {
        let (parts, mut declared) = (self.parts(node)?, vec![]);
        for &part in &parts {
            match ending_of(self.solver, part)? {
                Some(Ending::Draw) => return Ok(Some(Verdict::Draw)),
                Some(Ending::Win) => declared.push((part, Verdict::Win)),
                // Under normal play a lost part is a finished one, and play goes on in the others.
                Some(Ending::Lose) if self.convention == Convention::Misere => declared.push((part, Verdict::Loss)),
                _ => {}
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

pub fn is_impartial_part(solver: &Solver, part: Node) -> bool {
    rules_of(solver, part).is_some_and(|rules| !rules.is_partizan) || is_impartial(&game_of(solver, part))
}

fn options_of_part(solver: &mut Solver, part: Node, player: Player) -> Attempt<Arc<[Node]>> {
    let player = if is_impartial_part(solver, part) { Player::Left } else { player };
    if let Some(options) = solver.store.options.get(&(part, player)) {
        return Ok(options.clone());
    }
    let mut options = vec![];
    push_options_of_part(solver, part, player, &mut options, usize::MAX)?;
    Ok(solver.store.options.entry((part, player)).or_insert(options.into()).clone())
}

/// One node for a whole sum, as a multiset of the parts that still have a move or declare an ending.
fn node_of_parts(solver: &mut Solver, parts: &[Node]) -> Attempt<Node> {
    if let [only] = parts {
        return Ok(*only);
    }
    let mut live = Parts::new();
    for &part in parts {
        let is_stuck = options_of_part(solver, part, Player::Left)?.is_empty()
            && options_of_part(solver, part, Player::Right)?.is_empty();
        if !is_stuck || ending_of(solver, part)?.is_some() {
            live.push(part);
        }
    }
    if let [only] = live[..] {
        return Ok(only);
    }
    live.sort_unstable();
    let Store { nodes, key, .. } = &mut solver.store;
    key.clear();
    [SUM].into_iter().chain(live.into_iter().map(u64::from)).for_each(|number| write_number(key, number));
    Ok(nodes.intern(key, &solver.budget)?)
}

pub fn whole_node(solver: &mut Solver, game: &Game) -> Attempt<Node> {
    let mut parts = Parts::new();
    push_parts(solver, game, &mut parts)?;
    node_of_parts(solver, &parts)
}

/// Appends the options of a node, each as one whole node.
fn push_whole_options(solver: &mut Solver, node: Node, player: Player, options: &mut Vec<Node>) -> Attempt<()> {
    let parts = solver.store.parts(node);
    for (index, &part) in parts.iter().enumerate().filter(|&(index, part)| index == 0 || parts[index - 1] != *part) {
        let (mut fresh, kept);
        let own: &[Node] = if parts.len() == 1 {
            fresh = vec![];
            push_options_of_part(solver, part, player, &mut fresh, usize::MAX)?;
            &fresh
        } else {
            kept = options_of_part(solver, part, player)?;
            &kept
        };
        for option in sums(own) {
            solver.budget.spend(parts.len())?;
            let after: Parts = parts[..index].iter().chain(option).chain(&parts[index + 1..]).copied().collect();
            options.extend([node_of_parts(solver, &after)?, END]);
        }
    }
    Ok(())
}
