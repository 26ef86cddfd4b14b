//! Number + ups + star: the values whose sums and order have closed forms.

use std::cmp::Ordering;
use std::ops::{Add, Neg};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::Player;
use super::dyadic::Dyadic;

/// The derived order is structural; the order of games is [`Nus::at_most`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Nus {
    pub number: Dyadic,
    pub ups: BigInt,
    pub nimber: BigUint,
}

impl From<Dyadic> for Nus {
    fn from(number: Dyadic) -> Nus {
        Nus::starred(number, 0)
    }
}

impl Nus {
    /// `number` + *`nimber`.
    pub fn starred(number: Dyadic, nimber: u64) -> Nus {
        Nus { number, ups: BigInt::ZERO, nimber: nimber.into() }
    }

    pub fn as_number(&self) -> Option<&Dyadic> {
        (self.ups.is_zero() && self.nimber.is_zero()).then_some(&self.number)
    }

    /// The player whom the arrows favour.
    pub fn leader(&self) -> Option<Player> {
        (!self.ups.is_zero()).then(|| if self.ups.is_positive() { Player::Left } else { Player::Right })
    }

    /// This value plus ↑* for Left, or plus ↓* for Right.
    pub fn step_towards(&self, player: Player) -> Nus {
        let ups = &self.ups + if player == Player::Left { 1 } else { -1 };
        Nus { number: self.number.clone(), ups, nimber: &self.nimber ^ BigUint::one() }
    }

    /// ⇑ exceeds every nimber, and ↑ every nimber but *.
    pub fn at_most(&self, other: &Nus) -> bool {
        match (self.number.cmp(&other.number), self.ups.cmp(&other.ups)) {
            (Ordering::Equal, Ordering::Equal) => self.nimber == other.nimber,
            (Ordering::Equal, Ordering::Less) => self.step_towards(Player::Left) != *other,
            (numbers, _) => numbers.is_lt(),
        }
    }

    pub fn times(&self, n: &BigInt) -> Nus {
        let nimber = if n.is_odd() { self.nimber.clone() } else { BigUint::ZERO };
        Nus { number: self.number.times(n), ups: &self.ups * n, nimber }
    }

    /// The longest play sheds one arrow a move, and ends in a nimber or in ↑*.
    pub fn birthday(&self) -> BigUint {
        let last = &self.nimber ^ BigUint::from(self.ups.is_odd());
        let floor = BigUint::from(!self.ups.is_zero());
        self.number.birthday() + self.ups.magnitude() + last.max(floor)
    }
}

impl Add for &Nus {
    type Output = Nus;

    fn add(self, other: &Nus) -> Nus {
        Nus { number: &self.number + &other.number, ups: &self.ups + &other.ups, nimber: &self.nimber ^ &other.nimber }
    }
}

impl Neg for &Nus {
    type Output = Nus;

    fn neg(self) -> Nus {
        Nus { number: -&self.number, ups: -&self.ups, nimber: self.nimber.clone() }
    }
}
