//! A proof, from the patterns alone, that play ends on every board.
//!
//! It seeks a lexicographic ranking: if no rule adds to some quantity, the rules that take from it can be played only
//! finitely often, and it remains to show the same of the others.

use super::pattern::{Pattern, Spot};

/// The patterns that may be played for ever, as far as the counts of the cells that hold one of a set of symbols tell.
pub fn not_limited_by_counts<'a>(patterns: impl Iterator<Item = &'a Pattern>, planes: usize) -> Vec<&'a Pattern> {
    let sets: Vec<Vec<bool>> = (0..planes)
        .flat_map(|b| (0..=b).map(move |a| (0..planes).map(|plane| plane == a || plane == b).collect()))
        .chain([vec![true; planes]])
        .collect();
    let mut rest: Vec<&Pattern> = patterns.collect();
    loop {
        let before = rest.len();
        for set in &sets {
            drop_falling(&mut rest, |pattern| gain(pattern, |plane| set[plane], |_| 1));
        }
        if rest.len() == before {
            return rest;
        }
    }
}

/// Whether those can be played only finitely often, as the pieces of each kind only ever go one way along an axis.
pub fn only_advance(mut rest: Vec<&Pattern>, planes: usize) -> bool {
    // Where no count changes, the sum of the pieces' coordinates changes alike wherever a pattern is played.
    let keeps = |rest: &[&Pattern], own| {
        rest.iter().all(|its| its.writes_only_what_it_reads() && gain(its, |plane| plane == own, |_| 1) == 0)
    };
    loop {
        let before = rest.len();
        for own in 0..planes {
            for (down, across) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let coordinate = |spot: Spot| down * spot.row as isize + across * spot.column as isize;
                if keeps(&rest, own) {
                    drop_falling(&mut rest, |pattern| gain(pattern, |plane| plane == own, coordinate));
                }
            }
        }
        if rest.len() == before {
            return rest.is_empty();
        }
    }
}

fn drop_falling(patterns: &mut Vec<&Pattern>, gain: impl Fn(&Pattern) -> isize) {
    if patterns.iter().all(|pattern| gain(pattern) <= 0) {
        patterns.retain(|pattern| gain(pattern) == 0);
    }
}

/// What a move adds to the weight of the cells in the wanted planes. A cell that it does not read counts as in none.
fn gain(pattern: &Pattern, is_wanted: impl Fn(usize) -> bool, weight: impl Fn(Spot) -> isize) -> isize {
    let gains = pattern.writes.iter().map(|&(spot, to)| {
        let was_in = pattern.reads.iter().any(|&(read, plane)| read == spot && is_wanted(plane));
        weight(spot) * (isize::from(to.is_some_and(&is_wanted)) - isize::from(was_in))
    });
    gains.sum()
}
