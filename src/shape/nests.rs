//! Puts unrolled nests back in their written order.
//!
//! Unrolling a short loop inside a long one leaves a flat nest for each turn, and each has a copy of the long loop.
//! Run one after another they would give the right cases in the wrong order. Joined, they share that loop again.

use super::term::Step;

/// What happens in one case of the steps above it.
pub enum Nest<'a, T> {
    Heart(T),
    /// For each case of the steps, the inner nests in turn.
    Steps(&'a [Step], Vec<Nest<'a, T>>),
}

/// Each loop has a variable of its own, so neighbours that start with the same steps came from the same loops.
pub fn join<'a, T: Copy>(flat: &[(&'a [Step], T)]) -> Vec<Nest<'a, T>> {
    let joined = |group: &[(&'a [Step], T)]| {
        let (steps, heart) = group[0];
        let is_shared = |depth: &usize| group[1..].iter().all(|(other, _)| other.get(*depth) == Some(&steps[*depth]));
        let shared = (0..steps.len()).take_while(is_shared).count();
        let inner = || group.iter().map(|&(steps, heart)| (&steps[shared..], heart)).collect::<Vec<_>>();
        if shared == 0 { Nest::Heart(heart) } else { Nest::Steps(&steps[..shared], join(&inner())) }
    };
    flat.chunk_by(|(a, _), (b, _)| !a.is_empty() && a.first() == b.first()).map(joined).collect()
}
