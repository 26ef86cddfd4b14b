//! What the search knows of a game.

use crate::algorithms::search::{Attempt, Options, Refusal, Verdict};
use crate::base::Budget;
use crate::theory::Gain;

/// For the player to move. That of the other player is its negative.
pub type Score = i32;

/// No target and no gain of one move is larger than this, so that each sum of two is within the bounds of the table.
pub const MOST_POINTS: Score = 16_000;

pub const WIN: Score = 1;
pub const LOSS: Score = -WIN;

impl Verdict {
    pub fn score(self) -> Score {
        self as Score + LOSS
    }
}

/// The points and whether the mover goes on, unless those or the target are beyond the search.
#[inline]
pub fn small_gain(Gain { points, again }: &Gain, target: Score) -> Result<(Score, bool), Refusal> {
    let points =
        points.small().filter(|points| points.unsigned_abs().max(target.unsigned_abs().into()) <= MOST_POINTS as u64);
    Ok((points.ok_or(Refusal::PointsNotSmall)? as Score, *again))
}

/// The moves that bring most are tried first.
#[inline]
pub fn cost_of_gain(points: Score, again: bool) -> i32 {
    -2 * points - Score::from(again)
}

/// What is known of a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lower: Score,
    pub upper: Score,
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds { lower: -(i16::MAX as Score), upper: i16::MAX as Score };

    /// From the result of a test: a score that reaches the target is a lower bound, and any other an upper one.
    #[inline]
    pub fn from_test(score: Score, target: Score) -> Bounds {
        if score >= target {
            Bounds { lower: score, ..Bounds::UNKNOWN }
        } else {
            Bounds { upper: score, ..Bounds::UNKNOWN }
        }
    }

    /// The reverse: the bound that tells whether the score reaches the target, if one does.
    #[inline]
    pub fn test(self, target: Score) -> Option<Score> {
        if self.lower >= target { Some(self.lower) } else { (self.upper < target).then_some(self.upper) }
    }
}

/// An option that is still to be searched.
#[derive(Clone, Copy)]
pub(super) struct Child {
    /// Its key is on the stack from `start` to `end`.
    pub start: u32,
    pub end: u32,
    pub label: u32,
    pub cost: i32,
    pub hash: u64,
    /// By the history. It orders the children of equal cost.
    pub merit: i32,
    /// What the move brings its player, and whether that player is to move in the child too.
    pub points: i16,
    pub again: bool,
}

impl Child {
    /// The target whose test on the child tells whether the move reaches this one.
    #[inline]
    pub fn target(&self, parents: Score) -> Score {
        let rest = parents - Score::from(self.points);
        if self.again { rest } else { 1 - rest }
    }

    /// What the move scores, from a bound on the child's score.
    #[inline]
    pub fn lead(&self, score: Score) -> Score {
        Score::from(self.points) + if self.again { score } else { -score }
    }
}

/// The options of all the positions on a path.
#[derive(Default)]
pub struct Listing {
    pub keys: Options,
    pub(super) children: Vec<Child>,
}

impl Listing {
    /// Lists the key that stands at these words of `keys`. Like moves from other positions should have the same label.
    /// The cost is a guess at how hard it is to win by the move, and only orders the search. Under [`MoveOrder::Replies`]
    /// it is 0, or less for a move that is to be tried first.
    #[inline]
    pub fn push(&mut self, words: std::ops::Range<usize>, label: u32, cost: i32) {
        self.push_with_gain(words, label, cost, (0, false));
    }

    /// The same for a move that brings points, or another move.
    #[inline]
    pub fn push_with_gain(
        &mut self,
        words: std::ops::Range<usize>,
        label: u32,
        cost: i32,
        (points, again): (i16, bool),
    ) {
        let (start, end) = (words.start as u32, words.end as u32);
        self.children.push(Child { start, end, label, cost, hash: 0, merit: 0, points, again });
    }

    pub fn len(&self) -> usize {
        self.children.len()
    }

    /// The options from this place in the listing on are tried after all the others.
    pub fn put_last(&mut self, first: usize) {
        self.children[first..].iter_mut().for_each(|child| child.cost = i32::MAX);
    }

    #[inline]
    pub(super) fn key(&self, child: &Child) -> &[u64] {
        &self.keys.words[child.start as usize..child.end as usize]
    }
}

/// How the search orders the options of a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveOrder {
    /// By the costs that the tree gives them.
    Costs,
    /// By the number of replies, for which it looks some moves ahead, unless one has a negative cost.
    Replies,
    /// By [`cost_of_gain`], and then by the number of replies. A further look seldom settles a score, so it takes none.
    Gains,
}

/// A game whose positions, each with the player to move, are keys of any length. Words of zeros at a key's end mean nothing.
pub trait Tree {
    fn budget(&self) -> &Budget;

    /// Lists the options of a position, and gives the best score among those that it settles itself instead, or the score
    /// of a game that is over. Once that reaches the target, it need list no more.
    fn expand(&mut self, key: &[u64], target: Score, listing: &mut Listing) -> Attempt<Score>;

    fn order(&self) -> MoveOrder;
}

/// A [`Tree`] that any thread may walk, under that thread's budget.
pub trait Helper: Send {
    fn expand(&mut self, key: &[u64], target: Score, listing: &mut Listing, budget: &Budget) -> Attempt<Score>;
    fn order(&self) -> MoveOrder;
}

pub struct WithBudget<'a>(pub &'a mut dyn Helper, pub &'a Budget);

impl Tree for WithBudget<'_> {
    fn budget(&self) -> &Budget {
        self.1
    }

    fn expand(&mut self, key: &[u64], target: Score, listing: &mut Listing) -> Attempt<Score> {
        self.0.expand(key, target, listing, self.1)
    }

    fn order(&self) -> MoveOrder {
        self.0.order()
    }
}
