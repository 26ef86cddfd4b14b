//! The partial order of games.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::dyadic::Dyadic;
use super::nus::Nus;
use super::{Form, Forms, Player};
use crate::base::{Budget, Result, stack::deep};

/// Whether G ≤ H, if their stops decide it: stops are monotone, and L(G) < R(H) implies G < H.
#[inline]
pub(super) fn at_most_by_stops([g_left, g_right]: &[Dyadic; 2], [h_left, h_right]: &[Dyadic; 2]) -> Option<bool> {
    if g_left > h_left || g_right > h_right { Some(false) } else { (g_left < h_right).then_some(true) }
}

impl Forms {
    /// Whether g ≤ h.
    #[inline]
    pub fn at_most(&mut self, g: Form, h: Form, budget: &Budget) -> Result<bool> {
        if g == h {
            return Ok(true);
        }
        match at_most_by_stops(&self.node(g).stops, &self.node(h).stops) {
            Some(verdict) => Ok(verdict),
            None => self.at_most_by_play(g, h, budget),
        }
    }

    /// None if the games are confused.
    pub fn compare(&mut self, g: Form, h: Form, budget: &Budget) -> Result<Option<Ordering>> {
        Ok(if g == h {
            Some(Ordering::Equal)
        } else if self.at_most(g, h, budget)? {
            Some(Ordering::Less)
        } else {
            self.at_most(h, g, budget)?.then_some(Ordering::Greater)
        })
    }

    /// Whether `player` likes `g` at least as much as `h`.
    #[inline]
    pub(super) fn prefers(&mut self, player: Player, g: Form, h: Form, budget: &Budget) -> Result<bool> {
        if player == Player::Left { self.at_most(h, g, budget) } else { self.at_most(g, h, budget) }
    }

    fn at_most_by_play(&mut self, g: Form, h: Form, budget: &Budget) -> Result<bool> {
        if let Some(&known) = self.order.get(&(g, h)) {
            return Ok(known);
        }
        let verdict = match (self.compact(g), self.compact(h)) {
            (Some(g), Some(h)) => g.at_most(&h),
            _ => {
                let (g, h) = (self.stand_in(g, h), self.stand_in(h, g));
                deep(|| self.has_no_refutation(g, h, budget))?
            }
        };
        self.order.insert((g, h), verdict);
        Ok(verdict)
    }

    /// G ≤ H unless some Gᴸ ≥ H or some Hᴿ ≤ G.
    fn has_no_refutation(&mut self, g: Form, h: Form, budget: &Budget) -> Result<bool> {
        for (player, from, rival) in [(Player::Left, g, h), (Player::Right, h, g)] {
            for index in self.moves(from, player, budget)? {
                budget.tick()?;
                if self.prefers(player, self.pool[index], rival, budget)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// A form that compares with `rival` as `g` does, and has few arrows and a small star.
    /// All remote stars are alike, and so are all atomic weights that are out of the rival's reach.
    fn stand_in(&mut self, g: Form, rival: Form) -> Form {
        let Some(nus) = self.compact(g) else { return g };
        let (star, ups) = (self.node(rival).remote_star, self.node(rival).remote_ups);
        let exceeds = |n: &BigUint, bound| bound < u32::MAX && n.to_u32().is_none_or(|n| n > bound);
        let smaller = if exceeds(nus.ups.magnitude(), ups) {
            Nus { ups: BigInt::from_biguint(nus.ups.sign(), ups.into()), ..nus.number.clone().into() }
        } else if exceeds(&nus.nimber, star) {
            Nus { nimber: star.into(), ..nus.into_owned() }
        } else {
            return g;
        };
        self.intern_nus(smaller)
    }
}
