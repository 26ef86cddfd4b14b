//! The plain engine: a depth-first search with its own stack, which values every reachable position.

use super::nodes::{FIRST_MARK, Node};
use crate::base::{Budget, Error};

/// In a list of options, closes each one. An option is a sum of the nodes before it.
pub const END: Node = FIRST_MARK;
/// In a list of options, ends Left's and begins Right's.
pub const BAR: Node = FIRST_MARK + 1;

/// Why a search gave no value.
pub enum Halt {
    Error(Error),
    /// Each of these has a move to the next, and the last to the first.
    Cycle(Vec<Node>),
    /// A rule asked a question whose answer depends on that rule's own moves.
    Circular(Node),
    /// It was looking for a Grundy value, and met a partizan position.
    Partizan,
    /// It was looking for a value, and met a position where the rules declare how play ends.
    Declared(Node),
    /// It met more positions than it was allowed.
    Spent,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Error(error)
    }
}

pub type Attempt<T> = Result<T, Halt>;

/// What a search computes, and for which game. Nothing is borrowed across `expand`, which may start another search.
pub trait Search {
    type Value: Copy;

    fn budget(&self) -> &Budget;
    fn memo(&mut self) -> &mut Memo<Self::Value>;
    /// Appends the node's options, or gives its value at once.
    fn expand(&mut self, node: Node, options: &mut Vec<Node>) -> Attempt<Option<Self::Value>>;
    /// The value of a node, when the memo has those of all its options.
    fn combine(&mut self, options: &[Node]) -> Attempt<Self::Value>;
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

/// The options in a list, each a sum of nodes.
pub fn sums(options: &[Node]) -> impl Iterator<Item = &[Node]> {
    options.split_inclusive(|&node| node == END).map(|option| &option[..option.len() - 1])
}

struct Visit {
    node: Node,
    /// Its options are the list from `start` on, and those before `next` are finished.
    start: usize,
    next: usize,
}

pub fn solve<S: Search>(search: &mut S, root: Node) -> Attempt<S::Value> {
    let mut path = vec![];
    let result = descend(search, root, &mut path);
    // Only finished work stays in the memo.
    for visit in path {
        search.memo().set(visit.node, State::Unseen);
    }
    result
}

fn descend<S: Search>(search: &mut S, root: Node, path: &mut Vec<Visit>) -> Attempt<S::Value> {
    let (mut options, mut wanted) = (vec![], root);
    loop {
        search.budget().tick()?;
        match search.memo().state(wanted) {
            State::Done(_) => {}
            State::Open => {
                return Err(match path.iter().position(|visit| visit.node == wanted) {
                    Some(first) => Halt::Cycle(path[first..].iter().map(|visit| visit.node).collect()),
                    None => Halt::Circular(wanted),
                });
            }
            State::Unseen => {
                search.memo().set(wanted, State::Open);
                path.push(Visit { node: wanted, start: options.len(), next: options.len() });
                if let Some(value) = search.expand(wanted, &mut options)? {
                    search.memo().set(wanted, State::Done(value));
                    path.pop();
                }
            }
        }
        wanted = loop {
            let Some(visit) = path.last_mut() else { return Ok(search.memo().value(root)) };
            let memo = search.memo();
            let is_pending = |&node: &Node| node < FIRST_MARK && !matches!(memo.state(node), State::Done(_));
            if let Some(skipped) = options[visit.next..].iter().position(is_pending) {
                visit.next += skipped;
                break options[visit.next];
            }
            let value = search.combine(&options[visit.start..])?;
            search.memo().set(visit.node, State::Done(value));
            search.budget().count(1);
            search.budget().tick()?;
            options.truncate(visit.start);
            path.pop();
        };
    }
}
