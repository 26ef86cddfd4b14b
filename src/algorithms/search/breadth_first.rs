//! A shortest way from a key to a goal, breadth first.

use super::graph::Attempt;
use super::moves::{FLAGS, KeyMoves, Options};
use super::refusal::Refusal;
use crate::algorithms::memo::KeyMemo;
use crate::base::{Budget, HAS_LAZY_PAGES, Result};
use crate::ir::Player;

/// Keys of up to so many bits are marked in an array of bits, whose pages take memory only once they are written.
const DENSE_BITS: u32 = if HAS_LAZY_PAGES { 28 } else { 24 };

pub enum Searched<P> {
    /// The positions of a shortest solution, without the start.
    Path(Vec<P>),
    /// There are just this many positions, and none is a goal.
    Exhausted(usize),
    Limit,
}

impl<P> Searched<P> {
    pub fn map<Q>(self, position: impl FnMut(P) -> Q) -> Searched<Q> {
        match self {
            Searched::Path(path) => Searched::Path(path.into_iter().map(position).collect()),
            Searched::Exhausted(count) => Searched::Exhausted(count),
            Searched::Limit => Searched::Limit,
        }
    }
}

/// The moves of a puzzle. Compiled ones find a goal when they come to list its options, and give it as an ending.
pub trait Puzzle: KeyMoves {
    /// Whether each position is given to `is_goal` as soon as it is reached, so that no later one is expanded.
    const TESTS_ON_ARRIVAL: bool = false;

    fn is_goal(&mut self, _: &[u64]) -> Attempt<bool> {
        Ok(false)
    }
}

enum Seen {
    Bits(Vec<u64>),
    Keys(KeyMemo),
}

impl Seen {
    /// Marks the keys, and gives those that are new.
    #[inline(always)]
    fn new_among<'k, const W: usize>(&mut self, keys: &'k mut [[u64; W]], budget: &Budget) -> Result<&'k [[u64; W]]> {
        let mut count = 0;
        match self {
            // Whether a key is new is hard to predict, so no branch asks.
            Seen::Bits(words) => (0..keys.len()).for_each(|index| {
                let key = keys[index];
                let (word, bit) = (&mut words[key[0] as usize / 64], 1 << (key[0] % 64));
                keys[count] = key;
                count += usize::from(std::mem::replace(word, *word | bit) & bit == 0);
            }),
            Seen::Keys(memo) => {
                memo.fetch(keys);
                for index in 0..keys.len() {
                    if memo.get(&keys[index]) == 0 {
                        memo.make_room::<W>(budget)?;
                        memo.set(&keys[index], 1);
                        (keys[count], count) = (keys[index], count + 1);
                    }
                }
            }
        }
        Ok(&keys[..count])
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
    moves: &mut impl Puzzle,
    (start, bits): ([u64; W], u32),
    limit: usize,
    work: &mut (usize, usize),
) -> Attempt<Searched<[u64; W]>> {
    let is_dense = W == 1 && bits <= DENSE_BITS && moves.budget().has_room(1 << bits >> 2);
    let mut seen = if is_dense { Seen::Bits(vec![0; (1 << bits >> 6) + 1]) } else { Seen::Keys(KeyMemo::new(W, bits)) };
    let mut queue = Queue { keys: vec![start], parents: vec![] };
    seen.new_among(&mut [start], moves.budget())?;
    let searched = search(moves, &mut seen, &mut queue, limit);
    let bytes = size_of_val(&queue.keys[..]) + if let Seen::Keys(memo) = &seen { memo.bytes() } else { 0 };
    *work = (work.0 + queue.keys.len(), work.1.max(bytes));
    searched
}

fn search<const W: usize, P: Puzzle>(
    moves: &mut P,
    seen: &mut Seen,
    queue: &mut Queue<W>,
    limit: usize,
) -> Attempt<Searched<[u64; W]>> {
    let (mut options, mut is_cut_short) = (Options::default(), limit == 0);
    let (mut next, mut tested) = (0, 0);
    loop {
        while P::TESTS_ON_ARRIVAL && tested < queue.keys.len().min(limit) {
            if moves.is_goal(&queue.keys[tested])? {
                return Ok(Searched::Path(queue.path_to(tested)));
            }
            tested += 1;
        }
        let is_over = next == limit || (P::TESTS_ON_ARRIVAL && is_cut_short);
        let Some(&key) = queue.keys.get(next).filter(|_| !is_over) else {
            return Ok(if is_cut_short { Searched::Limit } else { Searched::Exhausted(queue.keys.len()) });
        };
        options.length = 0;
        if moves.push_options(&key, Player::Left, &mut options)?.is_some() {
            return Ok(Searched::Path(queue.path_to(next)));
        }
        moves.budget().spend(4 + options.length)?;
        moves.budget().count(1);
        if options.keys::<W>().iter().fold(0, |flags, key| flags | key[0]) & FLAGS != 0 {
            return Err(Refusal::Splits.into());
        }
        let (new, room) = (seen.new_among(options.keys::<W>(), moves.budget())?, limit - queue.keys.len());
        is_cut_short |= new.len() > room;
        new.iter().take(room).for_each(|&option| queue.push(option, next));
        next += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;
    use crate::ir::Ending;

    /// Double a number or add one to it, up to 20, to reach the goal.
    struct Doubling<const EARLY: bool>(u64, Budget);

    impl<const EARLY: bool> KeyMoves for Doubling<EARLY> {
        fn budget(&self) -> &Budget {
            &self.1
        }

        fn push_options(&mut self, key: &[u64], _: Player, options: &mut Options) -> Attempt<Option<Ending>> {
            for next in [2 * key[0], key[0] + 1].into_iter().filter(|&next| next <= 20) {
                options.push(&[next], &self.1)?;
            }
            Ok((!EARLY && key[0] == self.0).then_some(Ending::Win))
        }
    }

    impl<const EARLY: bool> Puzzle for Doubling<EARLY> {
        const TESTS_ON_ARRIVAL: bool = EARLY;

        fn is_goal(&mut self, key: &[u64]) -> Attempt<bool> {
            Ok(key[0] == self.0)
        }
    }

    fn solves<const EARLY: bool>() {
        let search = |goal, limit| {
            shortest_path(&mut Doubling::<EARLY>(goal, Budget::new(Limits::default())), ([1], 5), limit, &mut (0, 0))
        };
        assert!(matches!(search(11, 100), Ok(Searched::Path(path)) if path == [[2], [4], [5], [10], [11]]));
        assert!(matches!(search(21, 20), Ok(Searched::Exhausted(20))));
        assert!(matches!(search(21, 19), Ok(Searched::Limit)));
    }

    #[test]
    fn the_time_of_the_goal_test_changes_no_answer() {
        solves::<true>();
        solves::<false>();
    }

    /// In a binary tree that is numbered level by level, a position's parent is half of it.
    #[test]
    fn the_queue_gives_the_way_back() {
        let mut queue = Queue { keys: vec![[1]], parents: vec![] };
        (2..500).for_each(|key| queue.push([key], key as usize / 2 - 1));
        assert_eq!(queue.path_to(299), [2, 4, 9, 18, 37, 75, 150, 300].map(|key| [key]));
        assert!(queue.path_to(0).is_empty());
    }
}
