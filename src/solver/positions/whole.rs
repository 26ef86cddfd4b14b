//! A whole sum as one node, for the searches that cannot add up the values of its parts.

use std::sync::Arc;

use super::expand::push_moves_of_part;
use super::moves::{final_lead, is_impartial};
use super::nodes::{endings_of, game_of, has_gains, push_parts, rules_of};
use crate::algorithms::search::nodes::write_number;
use crate::algorithms::search::{Attempt, Node, sums};
use crate::solver::state::Solver;
use crate::solver::store::{Moves, Parts, SUM, Store};
use crate::theory::{Gain, Player, Points};
use crate::value::Game;

pub fn is_impartial_part(solver: &Solver, part: Node) -> bool {
    rules_of(solver, part).is_some_and(|rules| !rules.is_partizan) || is_impartial(&game_of(solver, part))
}

fn options_of_part(solver: &mut Solver, part: Node, player: Player) -> Attempt<Arc<Moves>> {
    let player = if is_impartial_part(solver, part) { Player::Left } else { player };
    if let Some(options) = solver.store.options.get(&(part, player)) {
        return Ok(options.clone());
    }
    let options = Arc::new(moves_of_part(solver, part, player)?);
    Ok(solver.store.options.entry((part, player)).or_insert(options).clone())
}

fn moves_of_part(solver: &mut Solver, part: Node, player: Player) -> Attempt<Moves> {
    let mut moves = Moves::default();
    push_moves_of_part(solver, part, player, (&mut moves.options, &mut moves.gains), usize::MAX)?;
    Ok(moves)
}

/// Whether a part without moves still matters to a sum: it declares an ending, or pays points when play stops.
fn has_last_word(solver: &mut Solver, part: Node) -> Attempt<bool> {
    if has_gains(solver, part) && game_of(solver, part).is_scoring() {
        return Ok(finals_of_part(solver, part)? != [Points::ZERO, Points::ZERO]);
    }
    Ok(endings_of(solver, part)? != [None; 2])
}

/// [`final_lead`] of a part, by mover.
pub fn finals_of_part(solver: &mut Solver, part: Node) -> Attempt<[Points; 2]> {
    if rules_of(solver, part).is_some_and(|rules| rules.finals.is_empty()) {
        return Ok([Points::ZERO, Points::ZERO]);
    }
    let game = game_of(solver, part);
    Ok([final_lead(solver, &game, Player::Left)?, final_lead(solver, &game, Player::Right)?])
}

/// One node for a whole sum, as a multiset of the parts that still have a move or a last word.
/// Those in `live` are known to.
fn node_of_parts(solver: &mut Solver, mut live: Parts, parts: &[Node]) -> Attempt<Node> {
    if let ([only], true) = (parts, live.is_empty()) {
        return Ok(*only);
    }
    for &part in parts {
        let is_stuck = options_of_part(solver, part, Player::Left)?.options.is_empty()
            && options_of_part(solver, part, Player::Right)?.options.is_empty();
        if !is_stuck || has_last_word(solver, part)? {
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
    node_of_parts(solver, Parts::new(), &parts)
}

/// Visits the moves of a node, each with its option as one whole node. The gain is none in a part whose rules have none.
pub fn each_whole_move(
    solver: &mut Solver,
    node: Node,
    player: Player,
    mut visit: impl FnMut(Node, Option<&Gain>),
) -> Attempt<()> {
    let parts = solver.store.parts(node);
    for (index, &part) in parts.iter().enumerate().filter(|&(index, part)| index == 0 || parts[index - 1] != *part) {
        let (fresh, kept);
        let own: &Moves = if parts.len() == 1 {
            fresh = moves_of_part(solver, part, player)?;
            &fresh
        } else {
            kept = options_of_part(solver, part, player)?;
            &kept
        };
        for (number, option) in sums(&own.options).enumerate() {
            solver.budget.spend(parts.len())?;
            let others = parts[..index].iter().chain(&parts[index + 1..]).copied().collect();
            visit(node_of_parts(solver, others, option)?, own.gains.get(number));
        }
    }
    Ok(())
}
