//! A shortest way from a key to a goal, breadth first.

use super::memo::KeyMemo;
use super::options::{FLAGS, KeyMoves, Options, SPLITS};
use crate::algorithms::search::{Attempt, Searched};
use crate::ir::Player;

/// Looks at no more than `limit` positions, the start included. `seen` must be empty.
pub fn shortest_path<const W: usize>(
    moves: &mut impl KeyMoves,
    seen: &mut KeyMemo,
    start: [u64; W],
    limit: usize,
) -> Attempt<Searched<[u64; W]>> {
    // Each position has the index of the one from which it was first reached.
    let (mut queue, mut options, mut is_cut_short) = (vec![(start, 0)], Options::default(), limit == 0);
    seen.set(&start, 1);
    let mut next = 0;
    while let Some(&(key, _)) = queue.get(next).filter(|_| next < limit) {
        options.length = 0;
        if moves.push_options(&key, Player::Left, &mut options)?.is_some() {
            let back = std::iter::successors(Some(next), |&index| Some(queue[index].1));
            let mut path: Vec<_> = back.take_while(|&index| index != 0).map(|index| queue[index].0).collect();
            path.reverse();
            return Ok(Searched::Path(path));
        }
        moves.budget().spend(4 + options.length)?;
        moves.budget().count(1);
        seen.fetch(options.keys::<W>());
        for option in options.keys::<W>().iter() {
            if option[0] & FLAGS != 0 {
                return Err(SPLITS);
            } else if seen.get(option) != 0 {
                continue;
            } else if queue.len() == limit {
                is_cut_short = true;
                break;
            }
            seen.make_room::<W>(moves.budget())?;
            seen.set(option, 1);
            queue.push((*option, next));
        }
        next += 1;
    }
    Ok(if is_cut_short { Searched::Limit } else { Searched::Exhausted(queue.len()) })
}
