//! Retrograde analysis of a whole partizan graph, with either player to move.

use super::graph::Verdict;
use crate::theory::{Convention, Target};

/// For each position, when Left starts and when Right does. What is never decided is a draw.
pub fn partizan_verdicts(options: &[[Vec<Target<[Verdict; 2]>>; 2]], convention: Convention) -> Vec<[Verdict; 2]> {
    let (mut verdicts, mut decided) = (vec![[Verdict::Draw; 2]; options.len()], vec![]);
    let (mut parents, mut not_losing) = (vec![[vec![], vec![]]; options.len()], vec![[0; 2]; options.len()]);
    for (node, mover) in (0..options.len()).flat_map(|node| [(node, 0), (node, 1)]) {
        let mut wins = options[node][mover].is_empty() && convention == Convention::Misere;
        for option in &options[node][mover] {
            match option {
                Target::Inner(option) => parents[*option][1 - mover].push(node),
                Target::Leaf(known) if known[1 - mover] == Verdict::Win => continue,
                Target::Leaf(known) => wins |= known[1 - mover] == Verdict::Loss,
            }
            not_losing[node][mover] += 1;
        }
        if wins || not_losing[node][mover] == 0 {
            verdicts[node][mover] = if wins { Verdict::Win } else { Verdict::Loss };
            decided.push((node, mover));
        }
    }
    while let Some((option, replier)) = decided.pop() {
        let (mover, is_lost) = (1 - replier, verdicts[option][replier] == Verdict::Loss);
        for &node in &parents[option][replier] {
            not_losing[node][mover] -= 1;
            if verdicts[node][mover] == Verdict::Draw && (is_lost || not_losing[node][mover] == 0) {
                verdicts[node][mover] = if is_lost { Verdict::Win } else { Verdict::Loss };
                decided.push((node, mover));
            }
        }
    }
    verdicts
}
