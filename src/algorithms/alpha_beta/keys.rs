//! The packed keys of a ruleset as a tree.

use super::copying::HalfTurn;
use super::table::hash;
use super::tree::{Listing, MOST_POINTS, MoveOrder, Score, cost_of_gain, small_gain};
use crate::algorithms::search::{Attempt, FLAGS, KeyMoves, Refusal, Verdict};
use crate::ir::{self, Ending, Player};
use crate::shape::packing::{FINISHED, MAX_KEY_WORDS, MORE_PARTS, Packing};
use crate::theory::{Convention, Gain};

/// Marks a key at which Right is to move. No option here is a sum or is finished, so the flags for those are free.
const RIGHT_MOVES: u64 = MORE_PARTS;
/// Under [`Aim::Haste`], marks a key at which the player who is to win is to move.
const WINNER_MOVES: u64 = FINISHED;

/// The score of a game that is won without another move, under [`Aim::Haste`].
pub const WON_AT_ONCE: Score = MOST_POINTS - 1;

pub trait Endings: KeyMoves {
    /// How play ends at the position, if that is quick to tell.
    fn ending(&mut self, key: &[u64], mover: Player) -> Attempt<Option<Ending>>;
}

/// What the score measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// A win is 1, a draw 0 and a loss −1.
    Win,
    /// The points of a scoring game.
    Lead,
    /// One player is to win, and pays the other a point for each move until then. Any other end is worth nothing to
    /// the first, so every target is a win within so many moves.
    Haste,
}

#[derive(Clone)]
pub struct KeyTree {
    aim: Aim,
    convention: Convention,
    has_endings: bool,
    pub has_sided_endings: bool,
    /// Whether a word with its gain follows each option.
    has_gains: bool,
    /// The flags that change with the player to move.
    turn: u64,
    half_turn: Option<HalfTurn>,
}

impl KeyTree {
    pub fn new(rules: &ir::Game, (aim, convention): (Aim, Convention), packing: &Packing) -> KeyTree {
        let (has_endings, has_gains) = (!rules.endings.is_empty() && !rules.is_scoring, rules.has_gains());
        // Copying only makes sure of the last move.
        let half_turn =
            HalfTurn::of(packing).filter(|_| convention == Convention::Normal && !has_endings && !has_gains);
        let turn = if rules.is_partizan { RIGHT_MOVES } else { 0 } | if aim == Aim::Haste { WINNER_MOVES } else { 0 };
        KeyTree { aim, convention, has_endings, has_sided_endings: rules.has_sided_endings, has_gains, turn, half_turn }
    }

    /// The winner matters only under [`Aim::Haste`].
    pub fn root(&self, key: &[u64], starter: Player, winner: Player) -> Vec<u64> {
        let mut root = key.to_vec();
        root[0] |= self.turn
            & (if starter == Player::Right { RIGHT_MOVES } else { 0 }
                | if starter == winner { WINNER_MOVES } else { 0 });
        root
    }

    pub fn order(&self) -> MoveOrder {
        if self.aim == Aim::Lead { MoveOrder::Gains } else { MoveOrder::Replies }
    }

    /// The score of the player to move where play has ended. `flags` are those of the key.
    #[inline]
    fn at_the_end(&self, verdict: Verdict, flags: u64) -> Score {
        match (self.aim, verdict, flags & WINNER_MOVES != 0) {
            (Aim::Win, ..) => verdict.score(),
            (Aim::Haste, Verdict::Win, true) => WON_AT_ONCE,
            (Aim::Haste, Verdict::Loss, false) => -WON_AT_ONCE,
            _ => 0,
        }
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
        own[0] &= !FLAGS;
        let (flags, stride) = (key[0] & FLAGS, width + usize::from(self.has_gains));
        if let Some(ending) = moves.push_options(&own[..width], mover(flags), &mut listing.keys)? {
            return Ok(self.at_the_end(Verdict::declared(ending, mover(flags)), flags));
        }
        let (end, stuck) = (listing.keys.length, Verdict::without_a_move(self.convention));
        if start == end {
            return Ok(self.at_the_end(stuck, flags));
        }
        let toll = if self.aim != Aim::Haste {
            0
        } else if flags & WINNER_MOVES != 0 {
            -1
        } else {
            1
        };
        // One more move is needed, and the target may leave no time for that.
        if (toll < 0 && target >= WON_AT_ONCE) || (toll > 0 && target <= 1 - WON_AT_ONCE) {
            return Ok(toll * (1 - WON_AT_ONCE));
        } else if toll != 0 && target.abs() > MOST_POINTS {
            return Err(Refusal::TooDeep.into());
        }
        // A move is known by the bits that it changes, leaving out those that every move changes, as where two sets swap.
        let mut telling = [0; MAX_KEY_WORDS];
        for (word, bits) in telling[..width].iter_mut().enumerate() {
            let words = &listing.keys.words[start + word..end];
            *bits = words.iter().step_by(stride).fold(0, |bits, its| bits | (its ^ words[0]));
        }
        let mut best = -Score::MAX;
        for at in (start..end).step_by(stride) {
            let (option, gain) = listing.keys.words[at..at + stride].split_at_mut(width);
            let (points, again) =
                gain.first().map_or(Ok((0, false)), |&word| small_gain(&Gain::from_word(word), target))?;
            let (points, next) = (points + toll, if again { flags } else { flags ^ self.turn });
            let verdict = match option[0] & FLAGS {
                0 if self.has_endings => {
                    moves.ending(option, mover(next))?.map(|its| Verdict::declared(its, mover(next)))
                }
                0 => None,
                FINISHED => Some(stuck),
                _ => return Err(Refusal::Splits.into()),
            };
            match verdict.map(|verdict| points + self.at_the_end(verdict, next) * if again { 1 } else { -1 }) {
                Some(lead) if lead >= target => return Ok(lead),
                Some(lead) => best = best.max(lead),
                None => {
                    let change = (0..width).map(|word| (option[word] ^ own[word]) & telling[word]);
                    let label = change.fold(!flags & self.turn, |label, bits| hash(&[label ^ bits]));
                    let cost = match self.aim {
                        Aim::Lead => cost_of_gain(points, again),
                        _ => -i32::from(self.half_turn.as_ref().is_some_and(|turn| turn.keeps(option))),
                    };
                    option[0] |= next;
                    listing.push_with_gain(at..at + width, (label >> u32::BITS) as u32, cost, (points as i16, again));
                }
            }
        }
        Ok(best)
    }
}

fn mover(flags: u64) -> Player {
    if flags & RIGHT_MOVES == 0 { Player::Left } else { Player::Right }
}
