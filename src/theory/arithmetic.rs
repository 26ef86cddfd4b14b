//! Sums, negatives and multiples.

use num_bigint::BigInt;
use num_traits::Signed;

use super::forms::Options;
use super::{Form, Forms, Player};
use crate::base::{Budget, Result, stack::deep};

impl Forms {
    pub fn add(&mut self, g: Form, h: Form, budget: &Budget) -> Result<Form> {
        let (g, h) = (g.min(h), g.max(h));
        if g == Form::ZERO {
            return Ok(h);
        }
        budget.tick()?;
        if let Some(&known) = self.sums.get(&(g, h)) {
            return Ok(known);
        }
        let sum = match (self.compact(g), self.compact(h)) {
            (Some(x), Some(y)) => self.intern_nus(&*x + &*y),
            _ if self.negatives.get(&g) == Some(&h) => Form::ZERO,
            _ => deep(|| self.add_by_options(g, h, budget))?,
        };
        self.sums.insert((g, h), sum);
        Ok(sum)
    }

    fn add_by_options(&mut self, g: Form, h: Form, budget: &Budget) -> Result<Form> {
        let mut options = [Options::new(), Options::new()];
        for (moved, rest) in [(g, h), (h, g)] {
            // Beside a hot switch, a move in an infinitesimal is a gift horse.
            if self.compact(moved).is_some() && self.is_hot_switch(rest) {
                continue;
            }
            for player in Player::BOTH {
                for index in self.moves(moved, player, budget)? {
                    options[player as usize].push(self.add(self.pool[index], rest, budget)?);
                }
            }
        }
        // The number translation theorem: a canonical form stays canonical.
        if self.dyadic(g).is_some() || self.dyadic(h).is_some() {
            return Ok(self.intern(&mut options));
        }
        self.build(&options[0], &options[1], budget)
    }

    /// Whether `g` is hot, and each player has one option, which is compact.
    fn is_hot_switch(&self, g: Form) -> bool {
        let node = self.node(g);
        node.stops[0] > node.stops[1]
            && node.sides(&self.pool).iter().all(|side| matches!(side, &&[only] if self.compact(only).is_some()))
    }

    pub fn negate(&mut self, g: Form, budget: &Budget) -> Result<Form> {
        let before = self.negatives.len();
        let negative = self.negative(g);
        budget.spend(1 + self.negatives.len() - before)?;
        Ok(negative)
    }

    /// It needs no budget, as it only mirrors what the store holds.
    pub(super) fn negative(&mut self, g: Form) -> Form {
        if let Some(&known) = self.negatives.get(&g) {
            return known;
        }
        let negative = match self.compact(g) {
            Some(nus) => self.intern_nus(-&*nus),
            None => deep(|| {
                let mut options = Player::BOTH
                    .map(|player| self.listed(g, player.other()).map(|i| self.negative(self.pool[i])).collect());
                self.intern(&mut options)
            }),
        };
        self.negatives.extend([(g, negative), (negative, g)]);
        negative
    }

    /// The sum of `n` copies of `g`, by doubling.
    pub fn multiple(&mut self, n: &BigInt, g: Form, budget: &Budget) -> Result<Form> {
        if let Some(nus) = self.compact(g) {
            return Ok(self.intern_nus(nus.times(n)));
        }
        let mut sum = Form::ZERO;
        for bit in (0..n.bits()).rev() {
            sum = self.add(sum, sum, budget)?;
            if n.magnitude().bit(bit) {
                sum = self.add(sum, g, budget)?;
            }
        }
        if n.is_negative() { self.negate(sum, budget) } else { Ok(sum) }
    }
}
