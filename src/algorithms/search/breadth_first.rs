//! A breadth-first search for a shortest way to a goal.

use super::graph::{Attempt, END, MoveGraph};
use super::nodes::Node;
use crate::theory::Player;

pub enum Searched<P> {
    /// The positions of a shortest solution, without the start.
    Path(Vec<P>),
    /// There are just this many positions, and none is a goal.
    Exhausted(usize),
    Limit,
}

/// Looks at no more than `limit` positions, the start included. Each option must be one node.
pub fn shortest_path<G: MoveGraph>(
    graph: &mut G,
    start: Node,
    limit: usize,
    mut is_goal: impl FnMut(&mut G, Node) -> Attempt<bool>,
) -> Attempt<Searched<Node>> {
    // By node: the one from which it was first reached, or `END`.
    let (mut parents, mut queue, mut options) = (Vec::<Node>::new(), vec![], vec![start]);
    let (mut from, mut expanded) = (start, 0);
    loop {
        for node in options.drain(..).filter(|&node| node != END) {
            parents.resize(parents.len().max(node as usize + 1), END);
            if parents[node as usize] != END {
                continue;
            } else if queue.len() == limit {
                return Ok(Searched::Limit);
            }
            parents[node as usize] = from;
            queue.push(node);
            if is_goal(graph, node)? {
                let back = std::iter::successors(Some(node), |&node| Some(parents[node as usize]));
                let mut path: Vec<Node> = back.take_while(|&node| node != start).collect();
                path.reverse();
                return Ok(Searched::Path(path));
            }
        }
        let Some(&next) = queue.get(expanded) else { return Ok(Searched::Exhausted(expanded)) };
        (from, expanded) = (next, expanded + 1);
        graph.push_options(from, Player::Left, &mut options)?;
        graph.budget().spend(options.len())?;
        graph.budget().count(1);
    }
}
