//! A shortest way from a key to a goal, breadth first.

use super::memo::KeyMemo;
use super::options::{FLAGS, KeyMoves, Options, SPLITS};
use crate::algorithms::search::{Attempt, Searched};
use crate::base::{Budget, HAS_LAZY_PAGES, Result};
use crate::ir::Player;

/// Keys of up to so many bits are marked in an array of bits, whose pages take memory only once they are written.
const DENSE_BITS: u32 = if HAS_LAZY_PAGES { 28 } else { 24 };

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

/// The positions in the order in which they were reached, each with the one that it was first reached from.
struct Queue<const W: usize> {
    keys: Vec<[u64; W]>,
    /// Those parents never fall, so two bits a position hold them: bit i + p is set if position i has parent p.
    parents: Vec<u64>,
}

impl<const W: usize> Queue<W> {
    #[inline]
    fn push(&mut self, key: [u64; W], parent: usize) {
        let bit = self.keys.len() + parent;
        if bit / 64 >= self.parents.len() {
            self.parents.resize(bit / 64 + 1, 0);
        }
        self.parents[bit / 64] |= 1 << (bit % 64);
        self.keys.push(key);
    }

    /// The keys on the way to a position, without the start.
    fn path_to(&self, mut wanted: usize) -> Vec<[u64; W]> {
        let bits = (0..64 * self.parents.len()).rev().filter(|bit| self.parents[bit / 64] >> (bit % 64) & 1 == 1);
        let mut path = vec![];
        for (index, bit) in (1..self.keys.len()).rev().zip(bits) {
            if index == wanted {
                path.push(self.keys[index]);
                wanted = bit - index;
            }
        }
        path.reverse();
        path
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
    let mut queue = Queue { keys: vec![start], parents: vec![] };
    seen.insert(&start, moves.budget())?;
    let searched = search(moves, &mut seen, &mut queue, limit);
    let bytes = size_of_val(&queue.keys[..]) + if let Seen::Keys(memo) = &seen { memo.bytes() } else { 0 };
    *work = (work.0 + queue.keys.len(), work.1.max(bytes));
    searched
}

fn search<const W: usize>(
    moves: &mut impl KeyMoves,
    seen: &mut Seen,
    queue: &mut Queue<W>,
    limit: usize,
) -> Attempt<Searched<[u64; W]>> {
    let (mut options, mut is_cut_short) = (Options::default(), limit == 0);
    let mut next = 0;
    while let Some(&key) = queue.keys.get(next).filter(|_| next < limit) {
        options.length = 0;
        if moves.push_options(&key, Player::Left, &mut options)?.is_some() {
            return Ok(Searched::Path(queue.path_to(next)));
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
            } else if queue.keys.len() == limit {
                is_cut_short = true;
                break;
            }
            queue.push(*option, next);
        }
        next += 1;
    }
    Ok(if is_cut_short { Searched::Limit } else { Searched::Exhausted(queue.keys.len()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a binary tree that is numbered level by level, a position's parent is half of it.
    #[test]
    fn the_queue_gives_the_way_back() {
        let mut queue = Queue { keys: vec![[1]], parents: vec![] };
        (2..500).for_each(|key| queue.push([key], key as usize / 2 - 1));
        assert_eq!(queue.path_to(299), [2, 4, 9, 18, 37, 75, 150, 300].map(|key| [key]));
        assert!(queue.path_to(0).is_empty());
    }
}
