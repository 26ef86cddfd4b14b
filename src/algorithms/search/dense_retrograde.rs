//! Retrograde analysis of all that can be reached from some keys of one word, which serve as indices.

use std::collections::VecDeque;

use super::graph::{Attempt, Halt, Verdict};
use super::moves::{KeyMoves, Options};
use super::refusal::Refusal;
use super::reversed::ReversedMoves;
use crate::base::{Budget, Result};
use crate::ir::Player;
use crate::shape::packing::{FINISHED, MORE_PARTS};
use crate::theory::Convention;

/// The two highest bits of a position's state. Below them stands its remoteness, or while it is open the number of its
/// options that are not known to be won. The state of a key that has not been met is 0.
const OPEN: u32 = 1 << 30;
const LOST: u32 = 2 << 30;
const WON: u32 = 3 << 30;
const NUMBER: u32 = OPEN - 1;
const BATCH: usize = 256;

pub struct DenseRetrograde {
    /// By key, and last for the finished game. One that has been met but not expanded is open with no option.
    states: Vec<u32>,
    moves: ReversedMoves,
    decided: VecDeque<u32>,
    /// The keys that have been met, of which some may have been expanded since.
    waiting: Vec<u32>,
    options: Options,
    without_a_move: u32,
    count: usize,
    limit: usize,
}

impl DenseRetrograde {
    /// The keys have at most 30 bits. It halts once it has met more than `limit` of them.
    pub fn new(bits: u32, convention: Convention, limit: usize) -> DenseRetrograde {
        let without_a_move = if Verdict::without_a_move(convention) == Verdict::Win { WON } else { LOST };
        let (mut states, (waiting, options)) = (vec![0; (1 << bits) + 1], Default::default());
        states[1 << bits] = without_a_move;
        let (moves, decided) = (ReversedMoves::new(states.len()), [1 << bits].into());
        DenseRetrograde { states, moves, decided, waiting, options, without_a_move, count: 0, limit }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Pages of keys that were never met take no memory, so this is a lower bound.
    pub fn bytes(&self) -> usize {
        self.count * size_of::<u32>()
    }

    /// Takes in the moves from a key. Keys that come in order touch the same few pages.
    #[inline]
    pub fn expand(&mut self, graph: &mut impl KeyMoves, key: u32) -> Attempt<()> {
        match self.states[key as usize] {
            0 => self.count += 1,
            OPEN => {}
            _ => return Ok(()),
        }
        (self.options.length, self.states[key as usize]) = (0, OPEN);
        let ending = graph.push_options(&[key.into()], Player::Left, &mut self.options)?;
        let (listed, mut degree) = (self.options.length, 0);
        if self.count > self.limit || listed > NUMBER as usize || !self.moves.make_room(listed, graph.budget())? {
            return Err(Halt::Spent);
        } else if self.waiting.len() + listed > self.waiting.capacity() {
            self.waiting.retain(|&key| self.states[key as usize] == OPEN);
            self.waiting.reserve(self.waiting.len() + listed);
        }
        for &option in &self.options.words[..listed] {
            let target = match option {
                flags if flags & MORE_PARTS != 0 => return Err(Refusal::Splits.into()),
                flags if flags & FINISHED != 0 => self.states.len() - 1,
                option => option as usize,
            };
            if self.states[target] == 0 {
                (self.states[target], self.count) = (OPEN, self.count + 1);
                self.waiting.push(target as u32);
            }
            degree += u32::from(self.moves.add(key, target as u32));
        }
        let state = match ending.map(|ending| Verdict::declared(ending, Player::Left)) {
            Some(Verdict::Win) => WON,
            Some(Verdict::Loss) => LOST,
            Some(Verdict::Draw) => OPEN + 1,
            None if degree == 0 => self.without_a_move,
            None => OPEN + degree,
        };
        self.states[key as usize] = state;
        if state >= LOST {
            self.decided.push_back(key);
        }
        graph.budget().count(1);
        Ok(graph.budget().spend(1 + listed)?)
    }

    /// Decides all that can be reached from the keys that have been expanded.
    pub fn finish(&mut self, graph: &mut impl KeyMoves) -> Attempt<()> {
        while let Some(key) = self.waiting.pop() {
            self.expand(graph, key)?;
        }
        self.waiting = vec![];
        Ok(self.work_backwards(graph.budget())?)
    }

    /// A move to a loss wins, and a position whose moves all lead to wins is lost. They are found in order of
    /// remoteness, which makes the winner hurry and the loser stall. What stays open is drawn.
    fn work_backwards(&mut self, budget: &Budget) -> Result<()> {
        let moves = std::mem::replace(&mut self.moves, ReversedMoves::new(0));
        let (mut decided, states) = (std::mem::take(&mut self.decided), &mut self.states[..]);
        let (mut targets, mut sources, mut found) = (vec![], vec![], vec![]);
        // Each loop over a batch has loads that no branch waits for, so their cache misses overlap.
        while !decided.is_empty() {
            let batch = decided.drain(..decided.len().min(BATCH));
            targets.extend(batch.map(|key| (key, states[key as usize], moves.arrivals(key))));
            for (key, state, arrivals) in targets.drain(..) {
                let reply = (state & NUMBER) + 1 + if state < WON { WON } else { LOST };
                moves.each_source(key, arrivals, |source| sources.push((source, reply)));
            }
            budget.spend(1 + sources.len())?;
            found.resize(found.len().max(sources.len()), 0);
            let mut count = 0;
            for (source, reply) in sources.drain(..) {
                let own = &mut states[source as usize];
                let is_open = *own < LOST;
                let is_decided = is_open & ((reply >= WON) | (*own == OPEN + 1));
                *own = std::hint::select_unpredictable(is_decided, reply, *own - u32::from(is_open));
                found[count] = source;
                count += usize::from(is_decided);
            }
            decided.extend(&found[..count]);
        }
        Ok(())
    }

    /// The verdict and the remoteness of a key that has been met, after [`DenseRetrograde::finish`].
    #[inline]
    pub fn found(&self, key: u64) -> Option<(Verdict, u32)> {
        match self.states[key as usize] {
            0 => None,
            OPEN..LOST => Some((Verdict::Draw, 0)),
            state => Some((if state < WON { Verdict::Loss } else { Verdict::Win }, state & NUMBER)),
        }
    }
}
