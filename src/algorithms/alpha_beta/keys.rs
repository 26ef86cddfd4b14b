//! The packed keys of a ruleset as a tree.

use super::copying::HalfTurn;
use super::table::hash;
use super::tree::{Listing, Score};
use crate::algorithms::search::{Attempt, FLAGS, KeyMoves, Refusal, Verdict};
use crate::ir::{self, Ending, Player};
use crate::shape::packing::{FINISHED, MAX_KEY_WORDS, MORE_PARTS, Packing};
use crate::theory::Convention;

/// Marks a key at which Right is to move. No option here is a sum, so the flag for that is free.
const RIGHT_MOVES: u64 = MORE_PARTS;

pub trait Endings: KeyMoves {
    /// How play ends at the position, if that is quick to tell.
    fn ending(&mut self, key: &[u64]) -> Attempt<Option<Ending>>;
}

#[derive(Clone)]
pub struct KeyTree {
    convention: Convention,
    is_partizan: bool,
    has_endings: bool,
    half_turn: Option<HalfTurn>,
}

impl KeyTree {
    pub fn new(rules: &ir::Game, convention: Convention, packing: &Packing) -> KeyTree {
        let has_endings = !rules.endings.is_empty();
        // Copying only makes sure of the last move.
        let half_turn = HalfTurn::of(packing).filter(|_| convention == Convention::Normal && !has_endings);
        KeyTree { convention, is_partizan: rules.is_partizan, has_endings, half_turn }
    }

    pub fn root(&self, key: &[u64], starter: Player) -> Vec<u64> {
        let mut root = key.to_vec();
        root[0] |= if self.is_partizan && starter == Player::Right { RIGHT_MOVES } else { 0 };
        root
    }

    /// See [`Tree::expand`](super::Tree::expand). It settles each option at which play ends, so an immediate win is
    /// taken before all else.
    #[inline]
    pub fn expand(
        &self,
        moves: &mut impl Endings,
        key: &[u64],
        target: Score,
        listing: &mut Listing,
    ) -> Attempt<Score> {
        let (width, start, mut own) = (key.len(), listing.keys.length, [0; MAX_KEY_WORDS]);
        own.iter_mut().zip(key).for_each(|(word, its)| *word = *its);
        own[0] &= !RIGHT_MOVES;
        let mover = if key[0] & RIGHT_MOVES == 0 { Player::Left } else { Player::Right };
        if let Some(ending) = moves.push_options(&own[..width], mover, &mut listing.keys)? {
            return Ok(Verdict::from(ending).score());
        }
        let (end, stuck) = (listing.keys.length, Verdict::without_a_move(self.convention).score());
        if start == end {
            return Ok(stuck);
        }
        // A move is known by the bits that it changes, leaving out those that every move changes, as where two sets swap.
        let mut telling = [0; MAX_KEY_WORDS];
        for (word, bits) in telling[..width].iter_mut().enumerate() {
            let words = &listing.keys.words[start + word..end];
            *bits = words.iter().step_by(width).fold(0, |bits, its| bits | (its ^ words[0]));
        }
        let (replier, mut best) = (if self.is_partizan { !key[0] & RIGHT_MOVES } else { 0 }, -Score::MAX);
        for at in (start..end).step_by(width) {
            let option = &mut listing.keys.words[at..at + width];
            let settled = match option[0] & FLAGS {
                0 if self.has_endings => moves.ending(option)?.map(|ending| Verdict::from(ending).score()),
                0 => None,
                FINISHED => Some(stuck),
                _ => return Err(Refusal::Splits.into()),
            };
            match settled {
                Some(score) if -score >= target => return Ok(-score),
                Some(score) => best = best.max(-score),
                None => {
                    let change = (0..width).map(|word| (option[word] ^ own[word]) & telling[word]);
                    let label = change.fold(replier, |label, bits| hash(&[label ^ bits]));
                    let copies = self.half_turn.as_ref().is_some_and(|turn| turn.keeps(option));
                    option[0] |= replier;
                    listing.push(at..at + width, (label >> u32::BITS) as u32, -i32::from(copies));
                }
            }
        }
        Ok(best)
    }
}
