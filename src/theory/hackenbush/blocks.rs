//! The shape of a picture: what reaches the ground, and its blocks.

use super::Edge;

/// A loop, a bridge or a biconnected component. All its paths to the ground pass through `root`.
pub struct Block {
    pub root: usize,
    pub edges: Vec<Edge>,
}

impl Block {
    /// The vertices other than the root, in order, and the sorted edges with the root as 0 and those as 1, 2, …
    pub fn renumbered(&self) -> (Vec<usize>, Vec<Edge>) {
        let ends = self.edges.iter().flat_map(|edge| [edge.ends.0, edge.ends.1]);
        let mut vertices: Vec<usize> = ends.filter(|&vertex| vertex != self.root).collect();
        vertices.sort_unstable();
        vertices.dedup();
        let number = |vertex| vertices.binary_search(&vertex).map_or(0, |index| index + 1);
        let renumber = |edge: &Edge| {
            let (a, b) = (number(edge.ends.0), number(edge.ends.1));
            Edge { ends: (a.min(b), a.max(b)), colour: edge.colour }
        };
        let mut edges: Vec<Edge> = self.edges.iter().map(renumber).collect();
        edges.sort_unstable();
        (vertices, edges)
    }
}

pub fn vertex_count(edges: &[Edge]) -> usize {
    edges.iter().map(|edge| edge.ends.0.max(edge.ends.1)).max().unwrap_or(0) + 1
}

/// For each vertex, the pairs (index of an edge, its other end).
fn incidence(edges: &[Edge], vertices: usize) -> Vec<Vec<(usize, usize)>> {
    let mut incident = vec![vec![]; vertices];
    for (index, &Edge { ends: (a, b), .. }) in edges.iter().enumerate() {
        incident[a].push((index, b));
        if a != b {
            incident[b].push((index, a));
        }
    }
    incident
}

/// For each edge, whether it reaches the ground.
pub fn grounded(edges: &[Edge]) -> Vec<bool> {
    let mut incident = incidence(edges, vertex_count(edges));
    let mut reached = vec![false; edges.len()];
    let mut pending = vec![0];
    while let Some(vertex) = pending.pop() {
        for (index, other) in std::mem::take(&mut incident[vertex]) {
            reached[index] = true;
            pending.push(other);
        }
    }
    reached
}

/// A vertex on the path of the depth-first search.
struct Visit {
    vertex: usize,
    /// The edge that led here.
    entry: Option<usize>,
    /// The least depth that an edge from this subtree reaches.
    low: usize,
    /// How many edges were in no block yet, before the entry.
    mark: usize,
}

/// The blocks that reach the ground, each after all that it carries (Hopcroft and Tarjan).
pub fn from_the_top(edges: &[Edge], vertices: usize) -> Vec<Block> {
    let mut incident = incidence(edges, vertices);
    let mut depths = vec![None; vertices];
    depths[0] = Some(0);
    let mut path = vec![Visit { vertex: 0, entry: None, low: 0, mark: 0 }];
    let (mut open, mut blocks) = (vec![], vec![]);
    while let Some(mut visit) = path.pop() {
        let depth = path.len();
        let Some((index, other)) = incident[visit.vertex].pop() else {
            if let Some(parent) = path.last_mut() {
                parent.low = parent.low.min(visit.low);
                if visit.low + 1 >= depth {
                    blocks.push(Block { root: parent.vertex, edges: open.split_off(visit.mark) });
                }
            }
            continue;
        };
        let mut child = None;
        match depths[other] {
            None => {
                depths[other] = Some(depth + 1);
                child = Some(Visit { vertex: other, entry: Some(index), low: depth + 1, mark: open.len() });
                open.push(edges[index]);
            }
            Some(_) if other == visit.vertex => blocks.push(Block { root: other, edges: vec![edges[index]] }),
            Some(lower) if lower < depth && visit.entry != Some(index) => {
                visit.low = visit.low.min(lower);
                open.push(edges[index]);
            }
            Some(_) => {}
        }
        path.push(visit);
        path.extend(child);
    }
    blocks
}
