//! The three retrograde analyses on random graphs with cycles, against backward induction in rounds.

use super::*;
use crate::base::{Budget, Limits};
use crate::ir::Ending;
use crate::theory::{Convention, Player, Target};

const SIZE: usize = 12;

struct Graph(Vec<Vec<Node>>, Convention, Budget);

impl Graph {
    fn random(seed: u64) -> Graph {
        let mut random = fastrand::Rng::with_seed(seed);
        let options = |_| (0..random.usize(..4)).map(|_| random.u32(..SIZE as u32)).collect();
        let convention = if seed.is_multiple_of(2) { Convention::Normal } else { Convention::Misere };
        Graph((0..SIZE).map(options).collect(), convention, Budget::new(Limits::default()))
    }

    /// A position that is decided in round n has the remoteness n. None stands for a draw.
    fn by_rounds(&self) -> Vec<Option<(Verdict, u32)>> {
        (0..=SIZE as u32).fold(vec![None; SIZE], |known, round| {
            let decide = |options: &Vec<Node>| {
                let after = || options.iter().map(|&option| known[option as usize].map(|(verdict, _)| verdict));
                match options.is_empty() {
                    true => Some(Verdict::without_a_move(self.1)),
                    false if after().any(|its| its == Some(Verdict::Loss)) => Some(Verdict::Win),
                    false => after().all(|its| its == Some(Verdict::Win)).then_some(Verdict::Loss),
                }
            };
            self.0.iter().zip(&known).map(|(options, own)| own.or(decide(options).zip(Some(round)))).collect()
        })
    }
}

impl MoveGraph for Graph {
    fn budget(&self) -> &Budget {
        &self.2
    }

    fn convention(&self) -> Convention {
        self.1
    }

    fn push_options(&mut self, node: Node, _: Player, options: &mut Vec<Node>) -> Attempt<()> {
        options.extend(self.0[node as usize].iter().flat_map(|&option| [option, END]));
        Ok(())
    }
}

impl KeyMoves for Graph {
    fn budget(&self) -> &Budget {
        &self.2
    }

    fn push_options(&mut self, key: &[u64], _: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        self.0[key[0] as usize].iter().try_for_each(|&option| options.push(&[option.into()], &self.2).map(drop))?;
        Ok(None)
    }
}

fn unless_drawn(found: Option<(Verdict, u32)>) -> Option<(Verdict, u32)> {
    Some(found.expect("the graph is finite")).filter(|(verdict, _)| *verdict != Verdict::Draw)
}

#[test]
fn the_nearest_positions_decide_as_the_whole_graph_does() {
    for mut graph in (0..200).map(Graph::random) {
        let mut analysis = Retrograde::default();
        for (node, expected) in (0..).zip(graph.by_rounds()) {
            assert_eq!(unless_drawn(analysis.decide(&mut graph, node, true, usize::MAX).ok().flatten()), expected);
        }
    }
}

#[test]
fn keys_serve_as_indices() {
    for mut graph in (0..200).map(Graph::random) {
        let mut analysis = DenseRetrograde::new(4, graph.1, usize::MAX);
        let expanded = (0..SIZE as u32).try_for_each(|key| analysis.expand(&mut graph, key));
        assert!(expanded.and_then(|()| analysis.finish(&mut graph)).is_ok());
        assert_eq!(Vec::from_iter((0..SIZE as u64).map(|key| unless_drawn(analysis.found(key)))), graph.by_rounds());
    }
}

#[test]
fn players_with_the_same_moves_have_the_same_verdicts() {
    for graph in (0..200).map(Graph::random) {
        let side = |options: &[Node]| Vec::from_iter(options.iter().map(|&option| Target::Inner(option as usize)));
        let found = partizan_verdicts(&Vec::from_iter(graph.0.iter().map(|its| [side(its), side(its)])), graph.1);
        let expected = graph.by_rounds().into_iter().map(|its| [its.map_or(Verdict::Draw, |(verdict, _)| verdict); 2]);
        assert_eq!(found, Vec::from_iter(expected));
    }
}
