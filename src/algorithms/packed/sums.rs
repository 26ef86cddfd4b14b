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
    fn parts_a_word(&self) -> usize {
        ((u64::BITS - FLAG_BITS) / self.bits) as usize
    }

    /// Widens the layout for a sum with this largest part, or else for one more part than it holds.
    #[cold]
    fn widen(&mut self, largest: PartNumber) -> Halt {
        if largest >> self.bits != 0 {
            (self.bits, self.is_widened) = ((self.bits + 3).max(largest.ilog2() + 1), true);
            return Halt::Declined("");
        }
        self.is_widened = self.words < MAX_KEY_WORDS;
        self.words = MAX_KEY_WORDS.min(2 * self.words);
        Halt::Declined("as a sum has too many parts")
    }

    /// It halts where the sum needs a wider layout.
    pub fn pack(&mut self, parts: &[PartNumber]) -> Attempt<[u64; MAX_KEY_WORDS]> {
        let (mut key, largest) = ([0; MAX_KEY_WORDS], parts.first().copied().unwrap_or(0));
        if largest >> self.bits != 0 || parts.len() > self.words * self.parts_a_word() {
            return Err(self.widen(largest));
        }
        for (word, own) in key.iter_mut().zip(parts.chunks(self.parts_a_word())) {
            *word = own.iter().rev().fold(0, |word, &part| word << self.bits | u64::from(part));
        }
        Ok(key)
    }

    /// Puts a part into a key at a place, and moves the later ones on. False if they do not all fit.
    #[inline]
    fn insert(&self, key: &mut [u64], a_word: usize, mut place: usize, part: PartNumber) -> bool {
        let (mut carried, kept) = (u64::from(part), (a_word as u32 - 1) * self.bits);
        for word in key {
            if place >= a_word {
                place -= a_word;
                continue;
            }
            let (shift, last, others) = (place as u32 * self.bits, *word >> kept, *word & ((1 << kept) - 1));
            *word = (others & ((1 << shift) - 1)) | ((others >> shift) << self.bits | carried) << shift;
            if last == 0 {
                return true;
            }
            (carried, place) = (last, 0);
        }
        false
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
        let keys = &mut *self.keys;
        let (mut parts, a_word) = (keys.unpack(key), keys.parts_a_word());
        parts.iter().try_for_each(|&part| keys.learn(part, &mut self.moves))?;
        parts.retain(|part| keys.is_live(*part));
        for (index, &part) in parts.iter().enumerate().filter(|&(index, part)| index == 0 || parts[index - 1] != *part)
        {
            let mut others = parts.clone();
            others.remove(index);
            let rest = keys.pack(&others)?;
            let own = keys.options[part as usize].as_ref().map_or(&[][..], |both| &both[player as usize]);
            for option in own.split_inclusive(|&part| part == 0) {
                let after = options.push(&rest[..key.len()], self.moves.budget())?;
                // The smallest goes in first, so that it moves no place of a larger one.
                for &fresh in option.iter().rev().filter(|&&part| part != 0 && keys.is_live(part)) {
                    let place = others.iter().filter(|&&other| other > fresh).count();
                    if fresh >> keys.bits != 0 || !keys.insert(after, a_word, place, fresh) {
                        return Err(keys.widen(fresh));
                    }
                }
            }
        }
        Ok(None)
    }
}
