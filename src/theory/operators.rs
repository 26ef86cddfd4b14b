//! The operators on short games that go by value: incentives, Norton's product, overheating, reduced forms and uptimals.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::{Form, Forms, Player};
use crate::base::{Budget, Error, Map, Result, stack::deep};

/// number + *star + ups[0]·↑ + ups[1]·↑² + …
pub struct Uptimal {
    pub number: BigRational,
    pub star: BigUint,
    pub ups: Vec<BigInt>,
}

impl Forms {
    pub(super) fn subtract(&mut self, g: Form, h: Form, budget: &Budget) -> Result<Form> {
        self.negate(h, budget).and_then(|minus| self.add(g, minus, budget))
    }

    /// What each of these players' moves gains: Gᴸ − G and G − Gᴿ.
    fn all_incentives(&mut self, g: Form, players: &[Player], budget: &Budget) -> Result<Vec<Form>> {
        let mut all = vec![];
        for &player in players {
            for option in self.unsorted_options(g, player, budget)? {
                all.push(if player == Player::Left {
                    self.subtract(option, g, budget)?
                } else {
                    self.subtract(g, option, budget)?
                });
            }
        }
        Ok(all)
    }

    /// The maximal ones.
    pub fn incentives(&mut self, g: Form, players: &[Player], budget: &Budget) -> Result<Vec<Form>> {
        let all = self.all_incentives(g, players, budget)?;
        self.maximal(all, |forms, a, b| forms.at_most(b, a, budget))
    }

    /// Of those that are as good as each other, the first.
    fn maximal(
        &mut self,
        all: Vec<Form>,
        is_as_good: impl Fn(&mut Forms, Form, Form) -> Result<bool>,
    ) -> Result<Vec<Form>> {
        let mut best = vec![];
        'all: for form in all {
            for place in (0..best.len()).rev() {
                if is_as_good(self, best[place], form)? {
                    continue 'all;
                } else if is_as_good(self, form, best[place])? {
                    best.remove(place);
                }
            }
            best.push(form);
        }
        Ok(best)
    }

    /// Integers become multiples of the unit, and every other move gains each of the bonuses.
    fn scaled(
        &mut self,
        g: Form,
        unit: Form,
        bonuses: &[Form],
        known: &mut Map<Form, Form>,
        budget: &Budget,
    ) -> Result<Form> {
        if let Some(n) = self.as_number(g).filter(BigRational::is_integer) {
            return self.multiple(&n.to_integer(), unit, budget);
        } else if let Some(&scaled) = known.get(&g) {
            return Ok(scaled);
        }
        let mut options = [vec![], vec![]];
        for player in Player::BOTH {
            for option in self.unsorted_options(g, player, budget)? {
                let option = deep(|| self.scaled(option, unit, bonuses, known, budget))?;
                for &bonus in bonuses {
                    options[player as usize].push(if player == Player::Left {
                        self.add(option, bonus, budget)?
                    } else {
                        self.subtract(option, bonus, budget)?
                    });
                }
            }
        }
        let scaled = self.build(&options[0], &options[1], budget)?;
        known.insert(g, scaled);
        Ok(scaled)
    }

    /// g copies of the unit.
    pub fn norton_product(&mut self, g: Form, unit: Form, budget: &Budget) -> Result<Form> {
        if self.compare(unit, Form::ZERO, budget)? != Some(Ordering::Greater) {
            return Err(Error::new("the unit of a Norton product must be positive")
                .hint("it is the second argument, as in `norton_product(1/2, up)`"));
        }
        let incentives = self.incentives(unit, &Player::BOTH, budget)?;
        let bonuses =
            incentives.into_iter().map(|incentive| self.add(unit, incentive, budget)).collect::<Result<Vec<_>>>()?;
        self.scaled(g, unit, &bonuses, &mut Map::default(), budget)
    }

    pub fn overheat(&mut self, g: Form, from: Form, to: Form, budget: &Budget) -> Result<Form> {
        self.scaled(g, from, &[to], &mut Map::default(), budget)
    }

    /// The simplest game that differs from g by an infinitesimal (Grossman and Siegel).
    pub fn reduced(&mut self, g: Form, budget: &Budget) -> Result<Form> {
        self.reduced_with(g, &mut Map::default(), budget)
    }

    /// Whether the player likes g as much as h, but for an infinitesimal.
    fn nearly_prefers(&mut self, player: Player, g: Form, h: Form, budget: &Budget) -> Result<bool> {
        let gain = if player == Player::Left { self.subtract(g, h, budget)? } else { self.subtract(h, g, budget)? };
        Ok(self.stop(gain, Player::Right, budget)? >= BigRational::zero())
    }

    fn reduced_with(&mut self, g: Form, known: &mut Map<Form, Form>, budget: &Budget) -> Result<Form> {
        let [left, right] = self.node(g).stops.clone();
        if left == right {
            return Ok(self.intern_nus(left.into()));
        } else if let Some(&reduced) = known.get(&g) {
            return Ok(reduced);
        }
        let mut sides = [vec![], vec![]];
        for player in Player::BOTH {
            let (mut open, mut kept) = (self.unsorted_options(g, player, budget)?, vec![]);
            'options: while let Some(option) = open.pop() {
                let option = deep(|| self.reduced_with(option, known, budget))?;
                // A move to a number is never reversed, as the game is hot.
                let replies = if self.dyadic(option).is_some() {
                    vec![]
                } else {
                    self.unsorted_options(option, player.other(), budget)?
                };
                for reply in replies {
                    if self.nearly_prefers(player, g, reply, budget)? {
                        open.extend(self.moves(reply, player, budget)?.map(|index| self.pool[index]));
                        continue 'options;
                    }
                }
                kept.push(option);
            }
            sides[player as usize] = self.maximal(kept, |forms, a, b| forms.nearly_prefers(player, a, b, budget))?;
        }
        let reduced = self.build(&sides[0], &sides[1], budget)?;
        known.insert(g, reduced);
        Ok(reduced)
    }

    /// ↑ + ↑² + … + ↑ⁿ, which is {↑ + … + ↑ⁿ⁻¹ | *}.
    pub(super) fn sum_of_up_powers(&mut self, n: u32, budget: &Budget) -> Result<Form> {
        let star = self.nimber(1);
        (0..n).try_fold(Form::ZERO, |sum, _| self.build(&[sum], &[star], budget))
    }

    /// ↑ⁿ = {0 | * − ↑ − … − ↑ⁿ⁻¹}, for n ≥ 1.
    pub fn up_power(&mut self, n: u32, budget: &Budget) -> Result<Form> {
        let (lower, star) = (self.sum_of_up_powers(n - 1, budget)?, self.nimber(1));
        let right = self.subtract(star, lower, budget)?;
        self.build(&[Form::ZERO], &[right], budget)
    }

    pub fn uptimal(&mut self, g: Form, budget: &Budget) -> Result<Option<Uptimal>> {
        if let Some((number, ups, star)) = self.as_nus(g) {
            return Ok(Some(Uptimal { number, star, ups: Vec::from_iter((!ups.is_zero()).then_some(ups)) }));
        }
        let (number, right) = (self.stop(g, Player::Left, budget)?, self.stop(g, Player::Right, budget)?);
        let days = self.birthday(g, budget)?.to_u32().unwrap_or(u32::MAX);
        for star in (0..=self.node(g).remote_star).take_while(|_| number == right) {
            let base = self.nus(&number, &BigInt::ZERO, &star.into());
            let rest = self.subtract(g, base, budget)?;
            if let Some(ups) = self.coefficients(rest, days, budget)? {
                return Ok(Some(Uptimal { number, star: star.into(), ups }));
            }
        }
        Ok(None)
    }

    /// Each power of ↑ exceeds all multiples of the next, so its coefficient is the one that leaves less than half of it.
    /// A game that is born by some day has no later power, and no larger coefficient.
    fn coefficients(&mut self, mut rest: Form, days: u32, budget: &Budget) -> Result<Option<Vec<BigInt>>> {
        let mut ups = vec![];
        while rest != Form::ZERO {
            let (power, mut count) = (self.up_power(ups.len() as u32 + 1, budget)?, 0i64);
            let Some(sign) = self.compare(rest, Form::ZERO, budget)?.filter(|_| ups.len() <= days as usize) else {
                return Ok(None);
            };
            let (leader, step) =
                if sign.is_gt() { (Player::Left, power) } else { (Player::Right, self.negate(power, budget)?) };
            loop {
                let less = self.subtract(rest, step, budget)?;
                let excess =
                    if self.prefers(leader, less, Form::ZERO, budget)? { less } else { self.add(rest, less, budget)? };
                if !self.prefers(leader, excess, Form::ZERO, budget)? {
                    break;
                } else if count.unsigned_abs() > u64::from(days) {
                    return Ok(None);
                }
                (rest, count) = (less, count + sign as i64);
            }
            ups.push(count.into());
        }
        Ok(Some(ups))
    }
}
