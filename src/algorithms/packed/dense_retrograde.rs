//! Retrograde analysis of all that can be reached from some keys of one word, which serve as indices.

use std::collections::VecDeque;

use super::options::{KeyMoves, Options, SPLITS};
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::base::{Budget, Result};
use crate::ir::{Ending, Player};
use crate::shape::packing::{FINISHED, MORE_PARTS};
use crate::theory::Convention;

/// The two highest bits of a position's state. Below them stands its remoteness, or while it is open the number of its
/// options that are not known to be won. The state of a key that has not been met is 0.
const OPEN: u32 = 1 << 30;
const LOST: u32 = 2 << 30;
const WON: u32 = 3 << 30;
const NUMBER: u32 = OPEN - 1;

pub struct DenseRetrograde {
    /// By key, and last for the finished game: its state, and the number of the last move that leads to it, from 1 on.
    cells: Vec<[u32; 2]>,
    /// For each move, the key that it starts from, and the number of the move before it with the same target.
    moves: Vec<[u32; 2]>,
    decided: VecDeque<u32>,
    unexpanded: Vec<u32>,
    options: Options,
    without_a_move: u32,
    count: usize,
}

impl DenseRetrograde {
    /// The keys have at most 30 bits.
    pub fn new(bits: u32, convention: Convention) -> DenseRetrograde {
        let without_a_move = if Verdict::without_a_move(convention) == Verdict::Win { WON } else { LOST };
        let (mut cells, (moves, unexpanded, options)) = (vec![[0; 2]; (1 << bits) + 1], Default::default());
        cells[1 << bits][0] = without_a_move;
        DenseRetrograde { cells, moves, decided: [1 << bits].into(), unexpanded, options, without_a_move, count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Pages of keys that were never met take no memory, so this is a lower bound.
    pub fn bytes(&self) -> usize {
        self.count * size_of::<[u32; 2]>()
    }

    /// Takes in all that can be reached from a key, unless that makes more than `limit` positions in all.
    #[inline]
    pub fn explore(&mut self, graph: &mut impl KeyMoves, root: u64, limit: usize) -> Attempt<()> {
        self.meet(root as usize);
        while let Some(key) = self.unexpanded.pop() {
            self.options.length = 0;
            let ending = graph.push_options(&[key.into()], Player::Left, &mut self.options)?;
            let degree = self.options.length;
            if self.count > limit || self.moves.len() + degree > NUMBER as usize {
                return Err(Halt::Spent);
            } else if self.moves.len() + degree > self.moves.capacity() {
                graph.budget().reserve::<[u32; 2]>(self.moves.len())?;
            }
            let state = match ending {
                Some(Ending::Win) => WON,
                Some(Ending::Lose) => LOST,
                None if degree == 0 => self.without_a_move,
                _ => OPEN + degree as u32,
            };
            self.cells[key as usize][0] = state;
            if state >= LOST {
                self.decided.push_back(key);
            }
            for index in 0..degree {
                let target = match self.options.words[index] {
                    flags if flags & MORE_PARTS != 0 => return Err(SPLITS),
                    flags if flags & FINISHED != 0 => self.cells.len() - 1,
                    option => option as usize,
                };
                self.meet(target);
                self.moves.push([key, self.cells[target][1]]);
                self.cells[target][1] = self.moves.len() as u32;
            }
            graph.budget().count(1);
            graph.budget().spend(1 + degree)?;
        }
        Ok(())
    }

    #[inline]
    fn meet(&mut self, key: usize) {
        if self.cells[key][0] == 0 {
            (self.cells[key][0], self.count) = (OPEN, self.count + 1);
            self.unexpanded.push(key as u32);
        }
    }

    /// A move to a loss wins, and a position whose moves all lead to wins is lost. They are found in order of
    /// remoteness, which makes the winner hurry and the loser stall. What stays open is drawn.
    pub fn work_backwards(&mut self, budget: &Budget) -> Result<()> {
        let moves = std::mem::take(&mut self.moves);
        while let Some(key) = self.decided.pop_front() {
            let [state, mut number] = self.cells[key as usize];
            let (is_lost, later) = (state < WON, (state & NUMBER) + 1);
            while number != 0 {
                let [source, before] = moves[number as usize - 1];
                let own = &mut self.cells[source as usize][0];
                if *own < LOST && (is_lost || *own == OPEN + 1) {
                    *own = later + if is_lost { WON } else { LOST };
                    self.decided.push_back(source);
                } else if *own < LOST {
                    *own -= 1;
                }
                number = before;
                budget.tick()?;
            }
        }
        Ok(())
    }

    /// The verdict and the remoteness of a key that has been met, after [`DenseRetrograde::work_backwards`].
    #[inline]
    pub fn found(&self, key: u64) -> Option<(Verdict, u32)> {
        match self.cells[key as usize][0] {
            0 => None,
            OPEN..LOST => Some((Verdict::Draw, 0)),
            state => Some((if state < WON { Verdict::Loss } else { Verdict::Win }, state & NUMBER)),
        }
    }
}
