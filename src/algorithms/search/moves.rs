//! The moves between keys. A key is a packed position, or the number of a node.

use super::graph::{Attempt, sums};
use super::nodes::Node;
use crate::base::Budget;
use crate::ir::{Ending, Player};
use crate::shape::packing::{FINISHED, MORE_PARTS};

/// Where play may have no end, a longer path is left to retrograde analysis.
pub const MAX_DEPTH: usize = 200_000;
pub const FLAGS: u64 = FINISHED | MORE_PARTS;

/// A stack of keys, word by word. The words past its length are room to write in.
#[derive(Default)]
pub struct Options {
    pub words: Vec<u64>,
    pub length: usize,
}

impl Options {
    pub fn grow(&mut self, budget: &Budget) -> Attempt<()> {
        budget.reserve::<u64>(2 * self.words.len())?;
        self.words.resize((2 * self.words.len()).max(128), 0);
        Ok(())
    }

    /// Gives the key in its new place.
    #[inline]
    pub fn push(&mut self, key: &[u64], budget: &Budget) -> Attempt<&mut [u64]> {
        if self.length + key.len() > self.words.len() {
            self.grow(budget)?;
        }
        let pushed = &mut self.words[self.length..][..key.len()];
        match key {
            [only] => pushed[0] = *only,
            _ => pushed.copy_from_slice(key),
        }
        self.length += key.len();
        Ok(pushed)
    }

    /// Appends options that are sums of nodes, as keys of one word.
    pub fn push_nodes(&mut self, options: &[Node], budget: &Budget) -> Attempt<()> {
        for parts in sums(options) {
            let (last, others) = parts.split_last().map_or((FINISHED, parts), |(&last, others)| (last.into(), others));
            for key in others.iter().map(|&part| u64::from(part) | MORE_PARTS).chain([last]) {
                self.push(&[key], budget)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn keys<const W: usize>(&mut self) -> &mut [[u64; W]] {
        self.words[..self.length].as_chunks_mut().0
    }
}

pub trait KeyMoves {
    fn budget(&self) -> &Budget;
    /// Appends a player's options, unless the rules end play here. A puzzle's goal counts as a win. Where a
    /// ruleset has gains, the word of its [`Gain`](crate::theory::Gain) follows each packed key.
    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>>;
}
