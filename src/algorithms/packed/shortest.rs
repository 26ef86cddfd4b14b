//! A shortest way from a key to a goal, breadth first.

use super::memo::KeyMemo;
use super::options::{FLAGS, KeyMoves, Options, SPLITS};
use crate::algorithms::search::{Attempt, Searched};
use crate::base::{Budget, Result};
use crate::ir::Player;

/// Keys of up to so many bits are marked in an array of bits, whose pages take memory only once they are written.
const DENSE_BITS: u32 = 28;

enum Seen {
    Bits(Vec<u64>),
    Keys(KeyMemo),
}

impl Seen {
    /// Whether the key is new.
    #[inline]
    fn insert<const W: usize>(&mut self, key: &[u64; W], budget: &Budget) -> Result<bool> {
        match self {
            Seen::Bits(words) => {
                let (word, bit) = (&mut words[key[0] as usize / 64], 1 << (key[0] % 64));
                Ok(std::mem::replace(word, *word | bit) & bit == 0)
            }
            Seen::Keys(memo) if memo.get(key) != 0 => Ok(false),
            Seen::Keys(memo) => memo.make_room::<W>(budget).map(|()| memo.set(key, 1)).map(|()| true),
        }
    }
}

/// Looks at no more than `limit` positions, the start included, which comes with the length of a key of one word.
/// `work` has the positions of all searches so far, and the most bytes that one took.
pub fn shortest_path<const W: usize>(
    moves: &mut impl KeyMoves,
    (start, bits): ([u64; W], u32),
    limit: usize,
    work: &mut (usize, usize),
) -> Attempt<Searched<[u64; W]>> {
    let is_dense = W == 1 && bits <= DENSE_BITS && moves.budget().has_room(1 << bits >> 2);
    let mut seen = if is_dense { Seen::Bits(vec![0; (1 << bits >> 6) + 1]) } else { Seen::Keys(KeyMemo::new(W, bits)) };
    let mut queue = vec![(start, 0)];
    seen.insert(&start, moves.budget())?;
    let searched = search(moves, &mut seen, &mut queue, limit);
    let bytes = size_of_val(&queue[..]) + if let Seen::Keys(memo) = &seen { memo.bytes() } else { 0 };
    *work = (work.0 + queue.len(), work.1.max(bytes));
    searched
}

/// Each position in the queue has the index of the one from which it was first reached.
fn search<const W: usize>(
    moves: &mut impl KeyMoves,
    seen: &mut Seen,
    queue: &mut Vec<([u64; W], usize)>,
    limit: usize,
) -> Attempt<Searched<[u64; W]>> {
    let (mut options, mut is_cut_short) = (Options::default(), limit == 0);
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
        if let Seen::Keys(memo) = seen {
            memo.fetch(options.keys::<W>());
        }
        for option in options.keys::<W>().iter() {
            if option[0] & FLAGS != 0 {
                return Err(SPLITS);
            } else if !seen.insert(option, moves.budget())? {
                continue;
            } else if queue.len() == limit {
                is_cut_short = true;
                break;
            }
            queue.push((*option, next));
        }
        next += 1;
    }
    Ok(if is_cut_short { Searched::Limit } else { Searched::Exhausted(queue.len()) })
}
