//! Breadth-first search. Nodes are numbered in the order met, so the numbers are the queue.

use crate::base::{Budget, Flow, Result};
use crate::solve::nodes::{Node, Nodes};

pub type Visit<'a> = &'a mut dyn FnMut(&[u8], &Budget) -> Result<Flow>;

/// States, known by their keys.
pub trait States {
    fn budget(&self) -> &Budget;
    fn is_goal(&mut self, key: &[u8]) -> Result<bool>;
    fn each_next(&mut self, key: &[u8], visit: Visit) -> Result<Flow>;
}

pub enum Searched {
    /// The states of a shortest solution, without the start.
    Path(Vec<Vec<u8>>),
    /// There are just this many states, and none is a goal.
    Exhausted(usize),
    Limit,
}

/// Looks at no more than `limit` states, the start included.
pub fn search(states: &mut impl States, start: &[u8], limit: usize) -> Result<Searched> {
    let (mut nodes, mut parents, mut key) = (Nodes::default(), vec![0], vec![]);
    nodes.intern(start, states.budget())?;
    let (mut tested, mut next): (usize, Node) = (0, 0);
    loop {
        for node in tested..nodes.len().min(limit) {
            if states.is_goal(nodes.key(node as Node))? {
                let back = std::iter::successors(Some(node as Node), |&node| Some(parents[node as usize]));
                let mut path: Vec<_> =
                    back.take_while(|&node| node != 0).map(|node| nodes.key(node).to_vec()).collect();
                path.reverse();
                return Ok(Searched::Path(path));
            }
        }
        tested = nodes.len();
        if tested > limit {
            return Ok(Searched::Limit);
        }
        if next as usize == tested {
            return Ok(Searched::Exhausted(tested));
        }
        key.clear();
        key.extend_from_slice(nodes.key(next));
        states.each_next(&key, &mut |reached, budget| {
            budget.tick()?;
            nodes.intern(reached, budget)?;
            parents.resize(nodes.len(), next);
            Ok(Flow::stop_if(nodes.len() > limit))
        })?;
        states.budget().count(1);
        next += 1;
    }
}
