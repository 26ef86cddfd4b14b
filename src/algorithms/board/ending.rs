//! A proof, from the patterns alone, that play ends on every board.

use super::pattern::Pattern;

/// Seeks a lexicographic ranking: if no rule adds to the count of cells that hold one of a set of symbols, the rules
/// that take from it can be played only finitely often, and it remains to show the same of the others.
pub fn always_ends<'a>(patterns: impl Iterator<Item = &'a Pattern>, planes: usize) -> bool {
    let sets: Vec<Vec<bool>> = (0..planes)
        .flat_map(|b| (0..=b).map(move |a| (0..planes).map(|plane| plane == a || plane == b).collect()))
        .chain([vec![true; planes]])
        .collect();
    let mut rest: Vec<&Pattern> = patterns.collect();
    loop {
        let before = rest.len();
        for set in &sets {
            if rest.iter().all(|pattern| gain(pattern, set) <= 0) {
                rest.retain(|pattern| gain(pattern, set) == 0);
            }
        }
        if rest.len() == before {
            return rest.is_empty();
        }
    }
}

/// The most that a move adds to the count of cells in the planes of `set`.
fn gain(pattern: &Pattern, set: &[bool]) -> isize {
    let gains = pattern.writes.iter().map(|&(spot, to)| {
        let was_in = pattern.reads.iter().any(|&(read, plane)| read == spot && set[plane]);
        isize::from(to.is_some_and(|plane| set[plane])) - isize::from(was_in)
    });
    gains.sum()
}
