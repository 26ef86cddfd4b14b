//! What the theory needs to know of a finite graph of positions, each with Left's options and Right's.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// The strongly connected components, each after all that it can reach.
pub fn components(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(count, count);
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.map(|(from, to)| (from as u32, to as u32)));
    kosaraju_scc(&graph).into_iter().map(|component| component.into_iter().map(|node| node.index()).collect()).collect()
}

/// An option: something known by its label, or another position of the graph.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target<T> {
    Leaf(T),
    Inner(usize),
}

/// A rank for each position, which two share just if they unfold to the same tree. The order of the ranks does not depend
/// on how the positions are numbered.
pub fn ranks<T: Ord + Clone>(graph: &[[Vec<Target<T>>; 2]]) -> Vec<usize> {
    let (mut ranks, mut count) = (vec![0; graph.len()], 1);
    loop {
        let signature = |(node, sides): (usize, &[Vec<Target<T>>; 2])| (ranks[node], relabelled(sides, &ranks));
        let signatures = Vec::from_iter(graph.iter().enumerate().map(signature));
        let mut distinct = Vec::from_iter(&signatures);
        distinct.sort();
        distinct.dedup();
        ranks = signatures.iter().map(|own| distinct.partition_point(|&other| other < own)).collect();
        if std::mem::replace(&mut count, distinct.len()) >= distinct.len() {
            return ranks;
        }
    }
}

/// With new numbers for the positions; sorted, and each once.
pub fn relabelled<T: Ord + Clone>(sides: &[Vec<Target<T>>; 2], numbers: &[usize]) -> [Vec<Target<T>>; 2] {
    sides.each_ref().map(|side| {
        let renumbered = |target: &Target<T>| {
            if let Target::Inner(node) = target { Target::Inner(numbers[*node]) } else { target.clone() }
        };
        let mut side = Vec::from_iter(side.iter().map(renumbered));
        side.sort_unstable();
        side.dedup();
        side
    })
}
