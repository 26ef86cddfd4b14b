//! Points, and what a move brings its player.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg};

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::Player;

/// An exact number of points. It is `Small` if it can be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Points {
    Small(i64),
    Large(Box<BigRational>),
}

impl Points {
    pub const ZERO: Points = Points::Small(0);

    pub fn small(&self) -> Option<i64> {
        if let Points::Small(n) = self { Some(*n) } else { None }
    }

    pub fn to_rational(&self) -> BigRational {
        match self {
            Points::Small(n) => BigRational::from_integer((*n).into()),
            Points::Large(q) => (**q).clone(),
        }
    }

    /// Left's lead, where these are the lead of this player.
    pub fn for_left(self, player: Player) -> Points {
        if player == Player::Left { self } else { -&self }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_rational().fmt(f)
    }
}

impl Default for Points {
    fn default() -> Points {
        Points::ZERO
    }
}

impl From<BigRational> for Points {
    fn from(q: BigRational) -> Points {
        q.numer().to_i64().filter(|_| q.is_integer()).map_or_else(|| Points::Large(q.into()), Points::Small)
    }
}

impl Add for &Points {
    type Output = Points;

    #[inline]
    fn add(self, other: &Points) -> Points {
        let small = self.small().zip(other.small()).and_then(|(a, b)| a.checked_add(b));
        small.map_or_else(|| (self.to_rational() + other.to_rational()).into(), Points::Small)
    }
}

impl Neg for &Points {
    type Output = Points;

    #[inline]
    fn neg(self) -> Points {
        self.small().and_then(i64::checked_neg).map_or_else(|| (-self.to_rational()).into(), Points::Small)
    }
}

impl Ord for Points {
    #[inline]
    fn cmp(&self, other: &Points) -> Ordering {
        match (self, other) {
            (Points::Small(a), Points::Small(b)) => a.cmp(b),
            _ => self.to_rational().cmp(&other.to_rational()),
        }
    }
}

impl PartialOrd for Points {
    fn partial_cmp(&self, other: &Points) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What a move brings its player. The default is that of an ordinary move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gain {
    pub points: Points,
    /// Whether the same player is to move next.
    pub again: bool,
}

impl Gain {
    /// The searches take the end of play for a last move to the finished game, which pays the `final` points.
    pub fn at_the_end(points: Points) -> Gain {
        Gain { points, again: true }
    }

    pub fn next_mover(&self, mover: Player) -> Player {
        if self.again { mover } else { mover.other() }
    }

    /// The mover's lead, from that which the next mover gains in the rest of the game.
    #[inline]
    pub fn lead(&self, rest: &Points) -> Points {
        if self.again { &self.points + rest } else { &self.points + &-rest }
    }

    /// `+2`, `-1/2, again` or `again`; none for an ordinary move.
    pub fn spelled(&self) -> Option<String> {
        let points = (self.points != Points::ZERO)
            .then(|| format!("{}{}", if self.points > Points::ZERO { "+" } else { "" }, self.points));
        points
            .into_iter()
            .chain(self.again.then(|| "again".to_owned()))
            .reduce(|points, again| format!("{points}, {again}"))
    }

    /// Compiled code writes it after an option's key: twice the points, and 1 more for another move.
    pub fn to_word(&self) -> Option<u64> {
        Some(self.points.small()?.checked_mul(2)? as u64 | u64::from(self.again))
    }

    #[inline]
    pub fn from_word(word: u64) -> Gain {
        Gain { points: Points::Small(word as i64 >> 1), again: word & 1 == 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_leave_a_word_and_come_back() {
        let (most, half) = (Points::Small(i64::MAX), Points::from(BigRational::new(1.into(), 2.into())));
        let beyond = &most + &Points::Small(1);
        assert!(beyond > most && beyond.small().is_none() && -&beyond == Points::Small(i64::MIN));
        assert_eq!((-&Points::Small(i64::MIN), &half + &half), (beyond, Points::Small(1)));
    }

    #[test]
    fn a_gain_is_a_word_unless_it_is_large() {
        let gain = Gain { points: Points::Small(-7), again: true };
        assert_eq!(gain.to_word().map(Gain::from_word), Some(gain));
        assert_eq!(Gain { points: Points::Small(1 << 62), again: false }.to_word(), None);
    }
}
