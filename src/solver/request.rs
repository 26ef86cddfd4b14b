//! What is asked of the engines, and what they answer.

use crate::algorithms::period::Period;
use crate::algorithms::search::Verdict;
use crate::algorithms::table::{Answers, PPositions, Quantity};
use crate::base::{Error, words};
use crate::ir;
use crate::prove;
use crate::theory::misere::MisereForm;
use crate::theory::{Form, Player, Points, SmithValue};
use crate::value::{Coords, Game, Position, Value};

/// How many positions an outcome may take where the rules do not show that play ends.
pub const DEFAULT_LIMIT: usize = 50_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    /// With the value, if the game has one and that is how its outcome is found.
    Outcome,
    /// Only how the game goes when this player starts.
    Winner(Player),
    /// The outcome of an impartial game that is known to have no value.
    Verdict,
    /// Under the game's own convention.
    Grundy,
    /// The canonical form.
    Form,
    /// Of one term.
    MisereForm,
    /// Smith's value of an impartial game that may have cycles.
    Smith,
    /// Of an impartial game.
    Remoteness,
    /// The same of any game when this player starts, with the verdict.
    RemotenessFor(Player),
    /// The lead of this player, who starts a scoring game.
    Score(Player),
    /// All of them, where they follow without a look at each option.
    WinningMoves,
    /// Those of the ruleset whose coordinates are at most the position's.
    PPositions,
    /// The same, of a box too large for a table, in which each row along this axis has at most one.
    PPositionsOfRows(usize),
    /// A proved one, from the values up to the position's heap.
    Period,
    /// Of a puzzle.
    Solution,
}

impl Want {
    /// Left, where it does not matter.
    pub fn starter(self) -> Player {
        if let Want::Winner(player) | Want::RemotenessFor(player) | Want::Score(player) = self {
            player
        } else {
            Player::Left
        }
    }

    /// What a table must hold for it.
    pub fn quantity(self) -> Quantity {
        match self {
            Want::Grundy => Quantity::Grundy,
            Want::Remoteness => Quantity::Remoteness,
            _ => Quantity::Outcome,
        }
    }

    /// The answers, if they are of this kind, or are Grundy values where an outcome is wanted.
    pub fn among(self, answers: &Option<Answers>) -> Option<&Answers> {
        answers.as_ref().filter(|answers| match answers.quantity {
            Quantity::Outcome => self == Want::Outcome,
            Quantity::Remoteness => self == Want::Remoteness,
            Quantity::Scores(_) => matches!(self, Want::Score(_)),
            Quantity::Grundy => matches!(self, Want::Grundy | Want::Outcome),
        })
    }

    /// The Grundy value itself, or the number of the outcome that it gives.
    #[inline]
    pub fn known_from(self, grundy: u64) -> u64 {
        if self == Want::Outcome { grundy.min(1) } else { grundy }
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub want: Want,
    /// It carries the convention of play.
    pub game: &'a Game,
    /// How many new positions a search may meet, if not as many as the engine sees fit.
    pub limit: Option<usize>,
    /// False if only a shortcut will do, as when a search waits for this position.
    pub may_search: bool,
    /// A game that lasts more moves than this may be given as a draw, where its remoteness is wanted.
    pub horizon: Option<u32>,
}

impl Request<'_> {
    pub fn new(want: Want, game: &Game, limit: Option<usize>) -> Request<'_> {
        Request { want, game, limit, may_search: true, horizon: None }
    }

    pub fn allowance(&self) -> usize {
        self.limit.unwrap_or(usize::MAX)
    }

    /// For retrograde analysis: whether the remoteness is wanted, and up to how many moves.
    pub fn exactness(&self) -> (bool, u32) {
        (matches!(self.want, Want::Remoteness | Want::RemotenessFor(_)), self.horizon.unwrap_or(u32::MAX))
    }

    /// Those of the game, if it is one position.
    pub fn rules(&self) -> Option<&ir::Game> {
        Some(self.game.position()?.ruleset.rules())
    }

    /// For the shortcuts, which are asked only about one position.
    pub fn position(&self) -> &Position {
        self.game.position().expect("the game is one position")
    }
}

/// A request for the outcome gets any of the first six, and one for the winner any of the first nine.
pub enum Answer {
    Grundy(Value),
    Form(Form),
    /// Whether it is a P-position. It has a Grundy value, which was not needed.
    IsLost(bool),
    /// Of a position beyond any table, from a proved automaton.
    Proved(Verdict),
    /// Of an impartial game, by retrograde analysis.
    Verdict(Verdict),
    /// Of a partizan game without a value: when Left starts, and when Right does.
    Verdicts([Verdict; 2]),
    /// For the player who was asked about.
    Starter(Verdict),
    /// That player's lead. In a game that is impartial by its own rules, it is also the other's.
    Score(Points),
    /// Left's lead when she starts, and Right's when he does.
    Scores([Points; 2]),
    /// None for a draw.
    Remoteness(Option<u32>),
    /// The verdict for the player who was asked about, and the remoteness. None for a draw.
    Decided(Option<(Verdict, u32)>),
    Period(Period),
    PPositions(Box<PPositions>),
    Points(Box<prove::Points>),
    MisereForm(MisereForm),
    Smith(SmithValue),
    /// None if they are too many to list.
    WinningMoves(Option<Vec<Game>>),
    Solution(Solution),
}

pub enum Solution {
    /// The position after each move of a shortest solution.
    Solved(Vec<Coords>),
    Impossible(String),
    Unknown(String),
}

pub fn limit_reached(limit: usize) -> Error {
    Error::too_large(format!("undecided: the limit of {} was reached", words::plural(limit, "position")))
        .hint("play may have no end here; to search further add an argument such as `limit: 10^8`")
}
