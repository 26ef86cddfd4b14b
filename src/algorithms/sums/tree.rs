//! The moves of a sum, between keys that list its parts.
//!
//! A sum is always seen from the player to move, who counts as Left. So a key names no player, and a move negates the rest.

use std::hash::Hash;

use smallvec::SmallVec;

use super::bits::{BitReader, BitWriter};
use super::catalogue::{Id, Value};
use super::guarantee::{Guarantee, ONE, Stops};
use super::values::Values;
use crate::algorithms::alpha_beta::{LOSS, Listing, Score, WIN};
use crate::algorithms::search::{Attempt, Verdict};
use crate::base::{Budget, hash_of};
use crate::theory::{Convention, Player};

/// A part, and whether its negative is meant.
pub type Signed<P> = (P, bool);

/// Gets the parts of one option, and gives whether to go on.
pub type Visit<'a, P> = &'a mut dyn FnMut(&mut P, &[Signed<<P as Parts>::Part>]) -> Attempt<bool>;

/// Where the parts of a sum come from.
pub trait Parts {
    type Part: Clone + Ord + Hash;

    fn budget(&self) -> &Budget;
    fn write(&self, part: &Self::Part, key: &mut BitWriter);
    fn read(&self, key: &mut BitReader) -> Self::Part;
    fn each_option(&mut self, part: &Self::Part, player: Player, visit: Visit<Self>) -> Attempt<()>;
    /// It may change its mind, and give a value for a part that had none. Under misère play the only value is zero, for a
    /// part without moves.
    fn appraise(&mut self, part: &Self::Part, values: &mut Values) -> Attempt<Appraisal>;
}

pub enum Appraisal {
    Value(Value),
    Estimate(Estimate),
}

/// What is known of a part without a value.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    /// For Left and for Right.
    pub guarantees: [Option<Stops>; 2],
    /// Whether its play is proved to end. Only then does it cancel its negative.
    pub ends: bool,
    /// Whether all that play reaches from it is proved to be impartial, so that it is its own negative.
    pub is_impartial: bool,
    /// Guesses that order the search: how far Left is ahead, in units of 1 / [`ONE`], and how hard it is to search.
    pub advantage: i64,
    pub size: i32,
}

#[derive(Clone)]
struct Unvalued<P> {
    part: P,
    is_negated: bool,
    estimate: Estimate,
}

#[derive(Clone)]
struct Sum<P> {
    number: i64,
    /// Both lists are sorted.
    values: SmallVec<[Id; 8]>,
    parts: Vec<Unvalued<P>>,
}

pub struct SumTree<'a> {
    pub values: &'a mut Values,
    pub convention: Convention,
}

/// The options of one position so far.
struct Expansion<'a> {
    listing: &'a mut Listing,
    /// The best score among those that are settled; none until there is an option.
    best: Option<Score>,
}

impl SumTree<'_> {
    /// The key of the sum of a value and some parts, with this player to move.
    pub fn root<P: Parts>(
        &mut self,
        source: &mut P,
        value: Value,
        parts: &[Signed<P::Part>],
        starter: Player,
    ) -> Attempt<Vec<u64>> {
        let (mut sum, negates) = (Sum { number: 0, values: SmallVec::new(), parts: vec![] }, starter == Player::Right);
        self.add_value(&mut sum, value.negated_if(negates), source.budget())?;
        self.add_parts(source, &mut sum, parts, negates)?;
        Ok(sum.key(source).finish().to_vec())
    }

    /// See [`Tree::expand`](crate::algorithms::alpha_beta::Tree::expand).
    pub fn expand<P: Parts>(&mut self, source: &mut P, key: &[u64], listing: &mut Listing) -> Attempt<Score> {
        // From here on the sum is seen from the player who replies, so the mover is Right.
        let sum = self.negative(source, key)?;
        if let Some(winner) = self.winner(&sum, Player::Right) {
            return Ok(if winner == Player::Right { WIN } else { LOSS });
        }
        let (found, mut after) = (&mut Expansion { listing, best: None }, sum.clone());
        for (index, &id) in
            sum.values.iter().enumerate().filter(|&(index, id)| index == 0 || sum.values[index - 1] != *id)
        {
            for place in 0..self.values.entry(id).options[id.side(Player::Right)].len() {
                let option = self.values.entry(id).options[id.side(Player::Right)][place];
                after.become_like(&sum, None);
                after.values.remove(index);
                self.add_value(&mut after, option.negated_if(id.is_negated()), source.budget())?;
                if !self.list(source, &after, hash_of(&(id, place)), found)? {
                    return Ok(WIN);
                }
            }
        }
        for (index, Unvalued { part, is_negated, .. }) in sum.parts.iter().enumerate() {
            if index > 0 && (&sum.parts[index - 1].part, sum.parts[index - 1].is_negated) == (part, *is_negated) {
                continue;
            }
            let mut label = hash_of(&(part, is_negated));
            source.each_option(
                part,
                if *is_negated { Player::Left } else { Player::Right },
                &mut |source, parts| {
                    after.become_like(&sum, Some(index));
                    self.add_parts(source, &mut after, parts, *is_negated)?;
                    label = label.wrapping_add(0x9e37_79b9_7f4a_7c15);
                    self.list(source, &after, label, found)
                },
            )?;
            if found.best == Some(WIN) {
                return Ok(WIN);
            }
        }
        // The number avoidance theorem fails only if the rest is a number too. A sum of values of mean 0 could then be only
        // 0, and its mean has decided. Other parts may equal any number, so beside them this move is the last resort.
        if !sum.parts.is_empty() && (sum.number < 0 || sum.number % ONE != 0) {
            let step = ONE.min(1 << sum.number.trailing_zeros());
            let before = found.listing.len();
            self.list(source, &Sum { number: sum.number + step, ..sum }, 0, found)?;
            found.listing.put_last(before);
        }
        Ok(found.best.unwrap_or(Verdict::without_a_move(self.convention).score()))
    }

    /// Reads a key, and looks again at each part that had no value.
    fn negative<P: Parts>(&mut self, source: &mut P, key: &[u64]) -> Attempt<Sum<P::Part>> {
        let key = &mut BitReader::new(key);
        let mut sum = Sum { number: -read_number(key), values: SmallVec::new(), parts: vec![] };
        while key.bits(1) == 1 {
            let id = Id(key.short_number() as u32);
            self.values.learn(id);
            sum.values.push(-id);
        }
        sum.values.sort_unstable();
        while key.bits(1) == 1 {
            let (is_negated, part) = (key.bits(1) == 1, source.read(key));
            self.add_parts(source, &mut sum, &[(part, is_negated)], true)?;
        }
        Ok(sum)
    }

    /// Adds it to the first simple value of the sum, or cancels its negative.
    #[inline]
    fn add_value<P>(&mut self, sum: &mut Sum<P>, mut value: Value, budget: &Budget) -> Attempt<()> {
        'merging: loop {
            sum.number += value.number;
            if value.rest == Id::ZERO {
                return Ok(());
            }
            for index in 0..sum.values.len() {
                if let Some(both) = self.values.sum(sum.values[index], value.rest, budget)? {
                    sum.values.remove(index);
                    value = both;
                    continue 'merging;
                }
            }
            sum.values.insert(sum.values.partition_point(|&id| id < value.rest), value.rest);
            return Ok(());
        }
    }

    #[inline]
    fn add_parts<P: Parts>(
        &mut self,
        source: &mut P,
        sum: &mut Sum<P::Part>,
        parts: &[Signed<P::Part>],
        negates: bool,
    ) -> Attempt<()> {
        for (part, is_negated) in parts {
            let estimate = match source.appraise(part, self.values)? {
                Appraisal::Value(value) => {
                    self.add_value(sum, value.negated_if(*is_negated != negates), source.budget())?;
                    continue;
                }
                Appraisal::Estimate(estimate) => estimate,
            };
            let is_negated = *is_negated != negates && !estimate.is_impartial;
            let cancels = |other: &Unvalued<P::Part>| {
                other.part == *part && (other.is_negated != is_negated || estimate.is_impartial)
            };
            match sum.parts.iter().position(cancels).filter(|_| estimate.ends && self.convention == Convention::Normal)
            {
                Some(index) => drop(sum.parts.remove(index)),
                None => {
                    let place = sum.parts.partition_point(|other| (&other.part, other.is_negated) < (part, is_negated));
                    sum.parts.insert(place, Unvalued { part: part.clone(), is_negated, estimate });
                }
            }
        }
        Ok(())
    }

    /// If what the parts guarantee decides it.
    #[inline]
    fn winner<P>(&self, sum: &Sum<P>, starter: Player) -> Option<Player> {
        let wins = |player: Player| {
            let mut total = Guarantee::of_number(if player == Player::Left { sum.number } else { -sum.number });
            for Unvalued { is_negated, estimate, .. } in &sum.parts {
                let value = estimate.guarantees[player as usize ^ usize::from(*is_negated)]?;
                total = total + Guarantee { value, weight: None };
            }
            let total =
                sum.values.iter().fold(total, |total, &id| total + self.values.entry(id).guarantees[id.side(player)]);
            total.wins(player == starter).then_some(player)
        };
        if self.convention == Convention::Normal { wins(Player::Left).or_else(|| wins(Player::Right)) } else { None }
    }

    /// Settles or lists an option, at which Left is to move. False if it wins for the mover.
    #[inline]
    fn list<P: Parts>(&self, source: &P, option: &Sum<P::Part>, label: u64, found: &mut Expansion) -> Attempt<bool> {
        let winner = self.winner(option, Player::Left);
        found.best = Some(if winner == Some(Player::Right) { WIN } else { LOSS });
        source.budget().spend(8 + 2 * (option.values.len() + option.parts.len()))?;
        if winner.is_none() {
            let start = found.listing.keys.length;
            found.listing.keys.push(option.key(source).finish(), source.budget())?;
            found.listing.push(start..found.listing.keys.length, (label >> u32::BITS) as u32, self.cost(option));
        }
        Ok(found.best != Some(WIN))
    }

    /// An option is promising if it leaves the other player behind, no hot move, and little to search. The weights were
    /// fitted on boards of several games, and decide no answer.
    #[inline]
    fn cost<P>(&self, option: &Sum<P>) -> i32 {
        let (mut advantage, mut temperature, mut weight, mut size, mut largest) = (option.number, 0, 0, 0, 0);
        for &id in &option.values {
            let entry = self.values.entry(id);
            let guarantee = &entry.guarantees[id.side(Player::Left)];
            temperature = temperature.max(guarantee.value.temperature);
            weight += guarantee.weight.map_or(0, |its| its.mean);
            size += i64::from(entry.size.ilog2() + 1);
        }
        for Unvalued { is_negated, estimate, .. } in &option.parts {
            advantage += if *is_negated { -estimate.advantage } else { estimate.advantage };
            size += 2 * i64::from(estimate.size);
            largest = largest.max(estimate.size);
        }
        let balance = (128 * advantage + 64 * temperature + 16 * weight) / ONE;
        (balance + size + 6 * i64::from(largest)).clamp(-1 << 30, 1 << 30) as i32
    }
}

impl<P: Clone> Sum<P> {
    /// Copies another sum, less one of its parts, into the room that this one has.
    #[inline]
    fn become_like(&mut self, other: &Sum<P>, left_out: Option<usize>) {
        self.number = other.number;
        self.values.clear();
        self.values.extend_from_slice(&other.values);
        self.parts.clear();
        let kept = other.parts.iter().enumerate().filter(|(index, _)| Some(*index) != left_out);
        self.parts.extend(kept.map(|(_, part)| part.clone()));
    }

    /// The number comes first. Each value follows a set bit, and so does each part. Each of those lists ends with a clear bit.
    #[inline]
    fn key(&self, source: &impl Parts<Part = P>) -> BitWriter {
        let mut key = BitWriter::default();
        write_number(self.number, &mut key);
        for Id(id) in &self.values {
            key.bits(1, 1);
            key.short_number((*id).into());
        }
        key.bits(0, 1);
        for Unvalued { part, is_negated, .. } in &self.parts {
            key.bits(1 | u64::from(*is_negated) << 1, 2);
            source.write(part, &mut key);
        }
        key
    }
}

/// As the places of its fraction, and then its numerator with the sign in the lowest bit.
#[inline]
fn write_number(number: i64, key: &mut BitWriter) {
    let zeros = number.trailing_zeros().min(ONE.ilog2());
    key.number((ONE.ilog2() - zeros).into());
    key.number(2 * (number >> zeros).unsigned_abs() + u64::from(number < 0));
}

fn read_number(key: &mut BitReader) -> i64 {
    let (places, code) = (key.number(), key.number() as i64);
    (code / 2 * (ONE >> places)) * (1 - code % 2 * 2)
}
