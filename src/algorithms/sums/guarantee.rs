//! What one player can be sure of in a sum under normal play, from a few numbers for each part.
//!
//! The theorems are those of Siegel, *Combinatorial Game Theory*, II.3, II.5 and II.7.

use std::ops::Add;

/// Numbers are counted in such fractions of a move.
pub const ONE: i64 = 1 << 16;

/// Bounds from below on a game, as one player sees it: for Right, on its negative.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stops {
    pub mean: i64,
    /// The temperature of a sum is at most the highest of its parts'.
    pub temperature: i64,
    /// The player's stop when the other starts. That of a sum is at least the sum of the parts'.
    pub second: i64,
    /// The most that starting adds to that in any one part.
    pub gain: i64,
    /// 0 if each part is at least its mean; 1 if all but one are, and that one is confused with its mean; else more.
    pub doubts: u8,
}

impl Stops {
    pub fn of_number(number: i64) -> Stops {
        Stops { mean: number, second: number, ..Stops::default() }
    }

    /// A stop is within the temperature of the mean, and the starter's is on the starter's side of it.
    #[inline]
    fn wins(self, starts: bool) -> bool {
        if starts {
            self.mean.max(self.second + self.gain) > 0 || (self.mean == 0 && self.doubts == 1)
        } else {
            (self.mean - self.temperature).max(self.second) > 0 || (self.mean >= 0 && self.doubts == 0)
        }
    }
}

impl Add for Stops {
    type Output = Stops;

    #[inline]
    fn add(self, other: Stops) -> Stops {
        Stops {
            mean: self.mean + other.mean,
            temperature: self.temperature.max(other.temperature),
            second: self.second + other.second,
            gain: self.gain.max(other.gain),
            doubts: self.doubts.saturating_add(other.doubts),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Guarantee {
    pub value: Stops,
    /// The same of its atomic weight, if it is an all-small game plus its mean.
    pub weight: Option<Stops>,
}

impl Guarantee {
    pub fn of_number(number: i64) -> Guarantee {
        Guarantee { value: Stops::of_number(number), weight: Some(Stops::default()) }
    }

    /// Whether the player surely wins. An all-small game is won by a player whose atomic weight is at least 2, and by a
    /// starter who would win that weight as a game.
    #[inline]
    pub fn wins(self, starts: bool) -> bool {
        let by_weight = |weight: Stops| (weight + Stops::of_number(if starts { 0 } else { -2 * ONE })).wins(starts);
        self.value.wins(starts) || (self.value.mean == 0 && self.weight.is_some_and(by_weight))
    }
}

impl Add for Guarantee {
    type Output = Guarantee;

    #[inline]
    fn add(self, other: Guarantee) -> Guarantee {
        Guarantee { value: self.value + other.value, weight: self.weight.zip(other.weight).map(|(a, b)| a + b) }
    }
}
