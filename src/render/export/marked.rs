//! A position on a graph: which edges it has, and what it says of each vertex.

use std::collections::{BTreeMap, BTreeSet};

use crate::interp::graphs::ends;
use crate::value::{Game, Position, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// It is in none of the position's sets of vertices.
    Gone,
    /// It is in some of them, and the first of those has this number.
    Only(usize),
    Free,
    /// A coordinate names it.
    Token,
}

#[derive(Default)]
pub struct Marked<'a> {
    /// The lesser end comes first.
    pub edges: BTreeSet<[&'a Value; 2]>,
    pub marks: BTreeMap<&'a Value, Mark>,
}

impl<'a> Marked<'a> {
    /// For a position with a list of edges as a parameter or a coordinate, whose other coordinates are vertices or sets of them.
    fn of_position(position: &'a Position) -> Option<Marked<'a>> {
        let is_graph = |value: &&Value| ends(value).is_ok_and(|ends| !ends.is_empty());
        let graph = position.ruleset.parameters().iter().chain(&position.coords).find(is_graph)?;
        let edges = BTreeSet::from_iter(ends(graph).ok()?.into_iter().map(|[a, b]| [a.min(b), a.max(b)]));
        let vertices = BTreeSet::from_iter(edges.iter().flatten().copied());
        let (mut sets, mut tokens) = (vec![], vec![]);
        for coord in position.coords.iter().filter(|coord| !std::ptr::eq(*coord, graph)) {
            match coord {
                Value::Set(set) if set.iter().all(|item| vertices.contains(item)) => sets.push(set),
                _ => tokens.push(*vertices.get(coord)?),
            }
        }
        // Numbers beside a list of pairs are more often a point and its steps.
        if sets.is_empty() && position.coords.len() == tokens.len() {
            return None;
        }
        let mark = |vertex: &Value| match sets.iter().position(|set| set.contains(vertex)) {
            _ if tokens.contains(&vertex) => Mark::Token,
            _ if sets.iter().all(|set| set.contains(vertex)) => Mark::Free,
            first => first.map_or(Mark::Gone, Mark::Only),
        };
        Some(Marked { marks: vertices.into_iter().map(|vertex| (vertex, mark(vertex))).collect(), edges })
    }

    pub fn of(game: &'a Game) -> Option<Marked<'a>> {
        Marked::of_position(game.position()?)
    }

    /// Of what play has left of one position, which may have fallen into parts.
    #[cfg(feature = "playground")]
    pub fn of_parts(game: &'a Game) -> Option<Marked<'a>> {
        let mut all = Marked::default();
        for term in game.terms() {
            let position = term.position()?;
            if position.coords.iter().all(|coord| coord.items().is_some_and(|items| items.is_empty())) {
                continue;
            }
            let part = Marked::of_position(position)?;
            all.edges.extend(part.edges);
            for (vertex, mark) in part.marks {
                all.marks.insert(vertex, mark.max(all.mark(vertex)));
            }
        }
        Some(all)
    }

    pub fn mark(&self, vertex: &Value) -> Mark {
        self.marks.get(vertex).copied().unwrap_or(Mark::Gone)
    }
}
