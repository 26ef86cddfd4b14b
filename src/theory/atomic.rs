//! Atomic weights (Siegel, *Combinatorial Game Theory*, II.7).

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::{Form, Forms, Player};
use crate::base::stack::deep;
use crate::base::{Budget, Error, Map, Result};

/// What the atomic weight calculus finds for one position.
#[derive(Clone)]
struct Weighed {
    weight: Form,
    /// A nimber beyond all that occur in the position, which stands for the far star.
    remote: BigUint,
    all_small: bool,
}

/// What the calculus has found for the forms of one store.
#[derive(Default)]
pub struct Weights(Map<Form, Weighed>);

impl Forms {
    /// The atomic weight of an all-small game, of which no position but 0 is a number.
    pub fn weight_if_all_small(&mut self, g: Form, known: &mut Weights, budget: &Budget) -> Result<Option<Form>> {
        if !self.node(g).stops.iter().all(|stop| stop.is_zero()) {
            return Ok(None);
        }
        self.weigh(g, &mut known.0, budget).map(|weighed| weighed.all_small.then_some(weighed.weight))
    }

    /// The game W for which `g` and W·↑ are equivalent modulo the far star.
    pub fn atomic_weight(&mut self, g: Form, budget: &Budget) -> Result<Form> {
        for player in Player::BOTH {
            if !self.stop(g, player, budget)?.is_zero() {
                let error = Error::new("this game has no atomic weight, because it is not infinitesimal");
                return Err(error.hint("both of its stops would have to be 0"));
            }
        }
        let mut known = Map::default();
        let weighed = self.weigh(g, &mut known, budget)?;
        // The calculus is a theorem for all-small games. For others it gives a candidate.
        if weighed.all_small || self.has_weight(g, weighed.weight, &mut known, budget)? {
            return Ok(weighed.weight);
        }
        Err(Error::new("this game is not all small, and the atomic weight calculus gives it no atomic weight"))
    }

    fn weigh(&mut self, g: Form, known: &mut Map<Form, Weighed>, budget: &Budget) -> Result<Weighed> {
        budget.tick()?;
        if let Some(weighed) = known.get(&g) {
            return Ok(weighed.clone());
        }
        if let Some((number, ups, nimber)) = self.as_nus(g) {
            let remote = (nimber | BigUint::one()) + 1u8;
            return Ok(Weighed { weight: self.integer_weight(ups), remote, all_small: number.is_zero() });
        }
        let (mut remote, mut all_small) = (BigUint::zero(), true);
        let mut sides = [vec![], vec![]];
        for ((side, player), shift) in sides.iter_mut().zip(Player::BOTH).zip([-2, 2]) {
            let shift = self.integer_weight(shift.into());
            for option in self.unsorted_options(g, player, budget)? {
                let option = deep(|| self.weigh(option, known, budget))?;
                side.push(self.add(option.weight, shift, budget)?);
                remote = remote.max(option.remote);
                all_small &= option.all_small;
            }
        }
        let mut weight = self.build(&sides[0], &sides[1], budget)?;
        if self.as_number(weight).is_some_and(|number| number.is_integer()) {
            // The integer exception: the far star picks among the integers that fit.
            let far_star = self.ups_and_star(0.into(), &remote);
            weight = match self.compare(g, far_star, budget)? {
                Some(Ordering::Greater) => self.extreme_integer(&sides[1], Player::Left, budget)?,
                Some(Ordering::Less) => self.extreme_integer(&sides[0], Player::Right, budget)?,
                _ => Form::ZERO,
            };
        }
        let weighed = Weighed { weight, remote, all_small };
        known.insert(g, weighed.clone());
        Ok(weighed)
    }

    /// For Left, the greatest integer that is less than or confused with each of `bounds`. For Right, the reverse.
    fn extreme_integer(&mut self, bounds: &[Form], player: Player, budget: &Budget) -> Result<Form> {
        let mut extremes = vec![];
        for &bound in bounds {
            let bound = if player == Player::Left { bound } else { self.negate(bound, budget)? };
            let floor = self.stop(bound, Player::Left, budget)?.floor().to_integer();
            let candidate = self.integer_weight(floor.clone());
            extremes.push(floor - u8::from(self.at_most(bound, candidate, budget)?));
        }
        let extreme = extremes.into_iter().min().unwrap_or_default();
        Ok(self.integer_weight(if player == Player::Left { extreme } else { -extreme }))
    }

    /// Whether `g` − `weight`·↑ lies between ↓ and ↑, each plus a far star.
    fn has_weight(&mut self, g: Form, weight: Form, known: &mut Map<Form, Weighed>, budget: &Budget) -> Result<bool> {
        let multiple = self.times_up(weight, budget)?;
        let negative = self.negate(multiple, budget)?;
        let difference = self.add(g, negative, budget)?;
        let remote = self.weigh(difference, known, budget)?.remote;
        let [below, above] = [-1, 1].map(|ups| self.ups_and_star(ups.into(), &remote));
        Ok(self.at_most(below, difference, budget)? && self.at_most(difference, above, budget)?)
    }

    /// The Norton product g·↑: g copies of ↑ for an integer, and otherwise {gᴸ·↑ + ⇑* | gᴿ·↑ − ⇑*}.
    fn times_up(&mut self, g: Form, budget: &Budget) -> Result<Form> {
        let copies = |forms: &mut Forms, g| {
            let integer = forms.as_number(g).filter(BigRational::is_integer);
            Ok(integer.map(|n| forms.ups_and_star(n.to_integer(), &BigUint::zero())))
        };
        let shift = self.ups_and_star(2.into(), &BigUint::one());
        self.shift_options(g, shift, &copies, budget)
    }

    fn integer_weight(&mut self, n: BigInt) -> Form {
        self.number(&n.into())
    }

    pub(super) fn ups_and_star(&mut self, ups: BigInt, nimber: &BigUint) -> Form {
        self.nus(&BigRational::zero(), &ups, nimber)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    fn random_all_small(depth: u32, forms: &mut Forms, random: &mut fastrand::Rng, budget: &Budget) -> Form {
        if depth == 0 || random.u8(0..5) == 0 {
            return forms.ups_and_star(random.i32(-4..=4).into(), &random.u8(0..3).into());
        }
        let [left, right] = [(); 2].map(|()| -> Vec<Form> {
            (0..random.u8(1..=2)).map(|_| random_all_small(depth - 1, forms, random, budget)).collect()
        });
        forms.build(&left, &right, budget).unwrap()
    }

    #[test]
    fn textbook_values() {
        let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
        for (text, weight) in [
            ("vv*", "-2"),
            ("*1000000", "0"),
            ("^1000000", "1000000"),
            ("^<2>", "0"),
            ("^[3]", "1"),
            ("{^^|vv}", "*"),
            ("{^^|v}", "1/2"),
            ("Tiny(2)", "0"),
        ] {
            let [g, weight] = [text, weight].map(|text| forms.from_cgsuite(text, &budget).unwrap().as_short().unwrap());
            assert!(forms.atomic_weight(g, &budget).unwrap() == weight, "{text}");
        }
        for text in ["1", "+-1", "1/2^", "{1|0}"] {
            let g = forms.from_cgsuite(text, &budget).unwrap().as_short().unwrap();
            assert!(forms.atomic_weight(g, &budget).unwrap_err().message.contains("not infinitesimal"));
        }
    }

    #[test]
    fn weights_meet_the_definition_and_add() {
        let (mut forms, budget) = (Forms::default(), Budget::new(Limits::default()));
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..150 {
            let [g, h] = [(); 2].map(|()| random_all_small(2, &mut forms, &mut random, &budget));
            let [a, b, sum] =
                [g, h, forms.add(g, h, &budget).unwrap()].map(|game| forms.atomic_weight(game, &budget).unwrap());
            assert!(forms.has_weight(g, a, &mut Map::default(), &budget).unwrap());
            assert!(forms.add(a, b, &budget).unwrap() == sum);
        }
    }
}
