//! Games on seeded random graphs, against rules that use no theorem and never split a graph.

use fastrand::Rng;

use crate::runner::script;

const NAIVE: &str = "
def beside(edges, paint, v, colour) = any(paint[e[1 - i]] == colour for e in edges for i < 2 if e[i] == v)
game Paint[edges, left_shuns, right_shuns](paint: list) {
  left  move paint[v] = 1 for v < len(paint) if paint[v] == 0 and not beside(edges, paint, v, left_shuns)
  right move paint[v] = 2 for v < len(paint) if paint[v] == 0 and not beside(edges, paint, v, right_shuns)
}
game Pick[edges](paint: list) {
  move paint[v] = 1 for v < len(paint) if paint[v] == 0 and not beside(edges, paint, v, 1)
}
";

#[test]
fn colouring_games_agree_with_whole_graph_rules() {
    let mut rng = Rng::with_seed(1);
    let mut program = NAIVE.to_owned();
    for _ in 0..40 {
        let n = rng.usize(1..=6);
        let mut edges: Vec<_> = (0..rng.usize(..9)).map(|_| (rng.usize(..n), rng.usize(..n))).collect();
        edges.extend((0..n).map(|v| (v, v)));
        program += &format!(
            "assert Col({edges:?}) == Paint[{edges:?}, 1, 2]([0] * {n})
             assert Snort({edges:?}) == Paint[{edges:?}, 2, 1]([0] * {n})
             assert NodeKayles({edges:?}) == Pick[{edges:?}]([0] * {n})\n"
        );
    }
    script(&program).output();
}
