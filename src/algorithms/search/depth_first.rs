//! A depth-first search with its own stack, which values every position below its root.

use super::graph::{Attempt, BAR, Halt, MoveGraph};
use super::nodes::{FIRST_MARK, Node};
use crate::theory::Player;

/// A value that follows from the values of a position's options.
pub trait Valuation<G: MoveGraph> {
    type Value: Copy;
    /// Whether Right's options are listed too, after Left's and a [`BAR`].
    const IS_PARTIZAN: bool = false;

    fn memo<'g>(&self, graph: &'g mut G) -> &'g mut Memo<Self::Value>;
    /// The node's value, if it needs no search. It may also append what stands in place of the node's options.
    fn given(&self, graph: &mut G, node: Node, options: &mut Vec<Node>) -> Attempt<Option<Self::Value>>;
    /// The value of a node, when the memo has those of all its options.
    fn combine(&self, graph: &mut G, options: &[Node]) -> Attempt<Self::Value>;
}

#[derive(Clone, Copy)]
enum State<V> {
    Unseen,
    Open,
    Done(V),
}

pub struct Memo<V>(Vec<State<V>>);

impl<V> Default for Memo<V> {
    fn default() -> Memo<V> {
        Memo(vec![])
    }
}

impl<V: Copy> Memo<V> {
    fn state(&self, node: Node) -> State<V> {
        self.0.get(node as usize).copied().unwrap_or(State::Unseen)
    }

    fn set(&mut self, node: Node, state: State<V>) {
        if self.0.len() <= node as usize {
            self.0.resize(node as usize + 1, State::Unseen);
        }
        self.0[node as usize] = state;
    }

    /// The value of a node that the search has finished.
    pub fn value(&self, node: Node) -> V {
        match self.state(node) {
            State::Done(value) => value,
            _ => unreachable!("options are finished before their position"),
        }
    }
}

struct Visit {
    node: Node,
    /// Its options are the list from `start` on, and those before `next` are finished.
    start: usize,
    next: usize,
}

pub fn evaluate<G: MoveGraph, V: Valuation<G>>(graph: &mut G, valuation: &V, root: Node) -> Attempt<V::Value> {
    let mut path = vec![];
    let result = descend(graph, valuation, root, &mut path);
    // Only finished work stays in the memo.
    for visit in path {
        valuation.memo(graph).set(visit.node, State::Unseen);
    }
    result
}

fn descend<G: MoveGraph, V: Valuation<G>>(
    graph: &mut G,
    valuation: &V,
    root: Node,
    path: &mut Vec<Visit>,
) -> Attempt<V::Value> {
    let (mut options, mut wanted) = (vec![], root);
    loop {
        graph.budget().tick()?;
        match valuation.memo(graph).state(wanted) {
            State::Done(_) => {}
            State::Open => {
                return Err(match path.iter().position(|visit| visit.node == wanted) {
                    Some(first) => Halt::Cycle(path[first..].iter().map(|visit| visit.node).collect()),
                    None => Halt::Circular(wanted),
                });
            }
            State::Unseen => {
                valuation.memo(graph).set(wanted, State::Open);
                let start = options.len();
                path.push(Visit { node: wanted, start, next: start });
                if let Some(value) = valuation.given(graph, wanted, &mut options)? {
                    valuation.memo(graph).set(wanted, State::Done(value));
                    path.pop();
                } else if options.len() == start {
                    graph.push_options(wanted, Player::Left, &mut options)?;
                    if V::IS_PARTIZAN {
                        options.push(BAR);
                        graph.push_options(wanted, Player::Right, &mut options)?;
                    }
                }
            }
        }
        wanted = loop {
            let Some(visit) = path.last_mut() else { return Ok(valuation.memo(graph).value(root)) };
            let memo = valuation.memo(graph);
            let is_pending = |&node: &Node| node < FIRST_MARK && !matches!(memo.state(node), State::Done(_));
            if let Some(skipped) = options[visit.next..].iter().position(is_pending) {
                visit.next += skipped;
                break options[visit.next];
            }
            let value = valuation.combine(graph, &options[visit.start..])?;
            valuation.memo(graph).set(visit.node, State::Done(value));
            graph.budget().count(1);
            graph.budget().tick()?;
            options.truncate(visit.start);
            path.pop();
        };
    }
}
