//! Lists every position below a game that may have cycles. Of an impartial one it lists only Left's options.

use super::graph::{GameGraph, Sums};
use crate::algorithms::search::{Attempt, Halt, MoveGraph, Node, Verdict, sums};
use crate::base::{Error, Map, words};
use crate::solver::state::Solver;
use crate::theory::{Player, Target};
use crate::value::Game;

/// With more, a guard is likely to be missing.
const MOST_POSITIONS: usize = 5_000_000;

/// The game's own node comes first.
pub struct Listing<T> {
    pub nodes: Vec<Node>,
    pub options: Vec<[Vec<Target<T>>; 2]>,
}

/// `known` gives what is known of a position, from its node and the ending that the rules declare there. The listing stops
/// at those. If the game is one of them, it gives that.
pub fn list_below<T: Clone>(
    solver: &mut Solver,
    game: &Game,
    kind: Sums,
    known: impl Fn(&mut Solver, Node, Option<Verdict>) -> Attempt<Option<T>>,
) -> Attempt<Result<Listing<T>, T>> {
    let (mut graph, root) = GameGraph::below(solver, game, kind, usize::MAX)?;
    let (mut listing, mut targets) = (Listing { nodes: vec![], options: vec![] }, Map::default());
    let mut target = |graph: &mut GameGraph, nodes: &mut Vec<Node>, node: Node| {
        if let Some(target) = targets.get(&node) {
            return Ok::<_, Halt>(Target::clone(target));
        }
        let ending = graph.ending(node)?;
        let target = known(graph.solver, node, ending)?
            .map_or_else(|| (Target::Inner(nodes.len()), nodes.push(node)).0, Target::Leaf);
        Ok(targets.entry(node).or_insert(target).clone())
    };
    if let Target::Leaf(known) = target(&mut graph, &mut listing.nodes, root)? {
        return Ok(Err(known));
    }
    while let Some(&node) = listing.nodes.get(listing.options.len()) {
        let mut options = [vec![], vec![]];
        for player in Player::BOTH.into_iter().take(1 + usize::from(kind == Sums::Partizan)) {
            let mut listed = vec![];
            graph.push_options(node, player, &mut listed)?;
            for option in sums(&listed) {
                options[player as usize].push(target(&mut graph, &mut listing.nodes, option[0])?);
            }
        }
        listing.options.push(options);
        graph.budget().count(1);
        graph.budget().spend(16)?;
        check_listed(listing.nodes.len())?;
    }
    Ok(Ok(listing))
}

/// Refuses a game with a cycle once so many of its positions have been listed.
pub fn check_listed(positions: usize) -> Attempt<()> {
    if positions <= MOST_POSITIONS {
        return Ok(());
    }
    let message = format!("this loopy game has more than {}", words::plural(MOST_POSITIONS, "position"));
    Err(Error::too_large(message)
        .hint("for this question a game with a cycle must have finitely many; is a guard missing?")
        .into())
}
