//! Outcome classes, the players and the conventions of play.

use std::fmt;

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// The previous player.
    P,
    /// The next player.
    N,
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
    /// Nobody: a draw.
    D,
}

impl Outcome {
    /// By their numbers.
    pub const ALL: [Outcome; 5] = [Outcome::P, Outcome::N, Outcome::L, Outcome::R, Outcome::D];
}

/// Who wins when the player to move has no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Convention {
    /// That player loses.
    Normal,
    /// That player wins.
    Misere,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    Left,
    Right,
}

impl Player {
    pub const BOTH: [Player; 2] = [Player::Left, Player::Right];

    pub fn other(self) -> Player {
        if self == Player::Left { Player::Right } else { Player::Left }
    }

    /// The outcome in which this player wins whoever starts.
    pub fn outcome(self) -> Outcome {
        if self == Player::Left { Outcome::L } else { Outcome::R }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
