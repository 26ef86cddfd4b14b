//! Sums as packed keys: the numbers of their parts, in descending order.

use smallvec::SmallVec;

use super::options::{KeyMoves, Options};
use crate::algorithms::search::{Attempt, Halt};
use crate::base::Budget;
use crate::ir::{Ending, Player};
use crate::shape::packing::{FLAG_BITS, MAX_KEY_WORDS};

/// From 1 on.
pub type PartNumber = u32;
type Sum = SmallVec<[PartNumber; 32]>;

/// The moves of the single parts.
pub trait PartMoves {
    fn budget(&self) -> &Budget;
    /// Each option is the numbers of its parts.
    fn options(&mut self, part: PartNumber, player: Player) -> Attempt<Vec<Vec<PartNumber>>>;
}

pub struct SumKeys {
    bits: u32,
    pub words: usize,
    /// By part and player, once they are known. Each option descends, and is closed by 0.
    options: Vec<Option<[Vec<PartNumber>; 2]>>,
    /// The parts that are known to have no move, which are left out of a sum.
    is_dead: Vec<bool>,
    /// Set when the layout changes. All that was kept under the old keys must then go.
    pub is_widened: bool,
}

impl Default for SumKeys {
    fn default() -> SumKeys {
        SumKeys { bits: 6, words: 1, options: vec![], is_dead: vec![], is_widened: false }
    }
}

impl SumKeys {
    /// It halts where the sum needs a wider layout.
    #[inline]
    pub fn pack(&mut self, parts: &[PartNumber]) -> Attempt<[u64; MAX_KEY_WORDS]> {
        let (mut key, mut word, mut shift) = ([0; MAX_KEY_WORDS], 0, 0);
        if parts.first().is_some_and(|largest| largest >> self.bits != 0) {
            (self.bits, self.is_widened) = ((self.bits + 3).max(parts[0].ilog2() + 1), true);
            return Err(Halt::Declined(""));
        }
        for &part in parts {
            if shift + self.bits > u64::BITS - FLAG_BITS {
                (word, shift) = (word + 1, 0);
            }
            if word == self.words {
                self.is_widened = self.words < MAX_KEY_WORDS;
                self.words = MAX_KEY_WORDS.min(2 * self.words);
                return Err(Halt::Declined("as a sum has too many parts"));
            }
            key[word] |= u64::from(part) << shift;
            shift += self.bits;
        }
        Ok(key)
    }

    fn unpack(&self, key: &[u64]) -> Sum {
        let parts =
            |word| std::iter::successors(Some(word), |word| Some(word >> self.bits)).take_while(|&word| word != 0);
        key.iter().copied().flat_map(parts).map(|word: u64| (word & ((1 << self.bits) - 1)) as PartNumber).collect()
    }

    fn is_live(&self, part: PartNumber) -> bool {
        self.is_dead.get(part as usize) != Some(&true)
    }

    fn learn(&mut self, part: PartNumber, moves: &mut impl PartMoves) -> Attempt<()> {
        let (index, mut both) = (part as usize, [vec![], vec![]]);
        if self.options.get(index).is_some_and(Option::is_some) {
            return Ok(());
        }
        for (player, listed) in Player::BOTH.into_iter().zip(&mut both) {
            let mut options = moves.options(part, player)?;
            options.iter_mut().for_each(|option| option.sort_unstable_by(|a, b| b.cmp(a)));
            options.sort_unstable();
            options.dedup();
            *listed = options.iter().flat_map(|option| option.iter().copied().chain([0])).collect();
        }
        self.options.resize(self.options.len().max(index + 1), None);
        self.is_dead.resize(self.options.len(), false);
        (self.is_dead[index], self.options[index]) = (both.iter().all(Vec::is_empty), Some(both));
        Ok(())
    }
}

pub struct SumGraph<'a, M> {
    pub keys: &'a mut SumKeys,
    pub moves: M,
}

impl<M: PartMoves> KeyMoves for SumGraph<'_, M> {
    fn budget(&self) -> &Budget {
        self.moves.budget()
    }

    fn push_options(&mut self, key: &[u64], player: Player, options: &mut Options) -> Attempt<Option<Ending>> {
        let (keys, mut after) = (&mut *self.keys, Sum::new());
        let mut parts = keys.unpack(key);
        parts.iter().try_for_each(|&part| keys.learn(part, &mut self.moves))?;
        parts.retain(|part| keys.is_live(*part));
        for (index, &part) in parts.iter().enumerate().filter(|&(index, part)| index == 0 || parts[index - 1] != *part)
        {
            let own = keys.options[part as usize].take();
            let mut listed = own.iter().flat_map(|both| both[player as usize].split_inclusive(|&part| part == 0));
            let pushed = listed.try_for_each(|option| {
                let mut fresh = option.iter().copied().filter(|&part| part != 0 && keys.is_live(part)).peekable();
                after.clear();
                for &other in parts[..index].iter().chain(&parts[index + 1..]) {
                    while let Some(larger) = fresh.next_if(|&part| part > other) {
                        after.push(larger);
                    }
                    after.push(other);
                }
                after.extend(fresh);
                options.push(&keys.pack(&after)?[..key.len()], self.moves.budget())
            });
            drop(listed);
            keys.options[part as usize] = own;
            pushed?;
        }
        Ok(None)
    }
}
