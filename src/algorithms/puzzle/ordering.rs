//! Puts counted moves into an order that the rules allow, depth first.

use crate::base::{Result, Set};

/// After this many, the breadth-first search is the better hope.
const MAX_DEAD_ENDS: usize = 20_000;

/// The states after each move. `next` gives a state's legal moves, each as its index in `counts` and where it leads.
pub fn order<S>(
    start: &S,
    mut counts: Vec<usize>,
    mut next: impl FnMut(&S) -> Result<Vec<(usize, S)>>,
) -> Result<Option<Vec<S>>> {
    let total: usize = counts.iter().sum();
    // The counts that are left determine the state.
    let mut dead: Set<Vec<usize>> = Set::default();
    let mut path: Vec<(usize, S)> = vec![];
    while path.len() < total {
        let options = next(path.last().map_or(start, |(_, state)| state))?;
        let is_open = |(index, _): &(usize, S)| {
            let mut left = counts.clone();
            left[*index] = left[*index].saturating_sub(1);
            counts[*index] > 0 && !dead.contains(&left)
        };
        if let Some((index, state)) = options.into_iter().find(is_open) {
            counts[index] -= 1;
            path.push((index, state));
        } else {
            dead.insert(counts.clone());
            match path.pop() {
                Some((index, _)) if dead.len() < MAX_DEAD_ENDS => counts[index] += 1,
                _ => return Ok(None),
            }
        }
    }
    Ok(Some(path.into_iter().map(|(_, state)| state).collect()))
}
