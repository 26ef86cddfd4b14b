//! The thermographs of games, cooling and heating (Siegel, *Combinatorial Game Theory*, II.5).

use std::sync::Arc;

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::thermograph::{best, close, of_number};
use super::{Form, Forms, Player, Thermograph};
use crate::base::stack::deep;
use crate::base::{Budget, Error, Map, Result};

/// An operator that adds a fixed game to each of Left's options, and its negative to each of Right's.
struct Tax {
    /// For Left and for Right.
    shifts: [Form; 2],
    done: Map<Form, Form>,
}

/// The result of an operator at the positions where its recursion ends.
type Base<'a> = &'a dyn Fn(&mut Forms, Form) -> Result<Option<Form>>;

impl Forms {
    pub fn thermograph(&mut self, g: Form, budget: &Budget) -> Result<Thermograph> {
        self.shared_thermograph(g, budget).map(Arc::unwrap_or_clone)
    }

    /// That of a number with ups and a star is the number.
    pub fn mean(&mut self, g: Form, budget: &Budget) -> Result<BigRational> {
        match self.compact(g) {
            Some(nus) => Ok(nus.number.to_rational()),
            None => Ok(self.shared_thermograph(g, budget)?.mean.clone()),
        }
    }

    /// The walls of a number are quick to make and large to keep.
    pub(super) fn shared_thermograph(&mut self, g: Form, budget: &Budget) -> Result<Arc<Thermograph>> {
        budget.tick()?;
        if let Some(known) = self.walls.get(&g) {
            return Ok(known.clone());
        }
        let thermograph = Arc::new(match self.as_nus(g) {
            Some((number, ups, nimber)) if ups.is_zero() && nimber.is_zero() => {
                return of_number(number, budget).map(Arc::new);
            }
            Some((number, ups, nimber)) => {
                // Further ups and larger nimbers only repeat the walls of the options.
                let alike = self.nus(&number, &ups.clamp((-3).into(), 3.into()), &nimber.min(3u8.into()));
                self.thermograph_by_options(alike, budget)?
            }
            None => self.thermograph_by_options(g, budget)?,
        });
        self.walls.insert(g, thermograph.clone());
        Ok(thermograph)
    }

    /// For any `g` but an integer, so that both players have options.
    pub(super) fn thermograph_by_options(&mut self, g: Form, budget: &Budget) -> Result<Thermograph> {
        let mut scaffolds = [vec![], vec![]];
        for (scaffold, player) in scaffolds.iter_mut().zip(Player::BOTH) {
            for option in self.options(g, player, budget)? {
                let option = deep(|| self.shared_thermograph(option, budget))?;
                let wall = if player == Player::Left { &option.right } else { &option.left };
                *scaffold = if scaffold.is_empty() { wall.clone() } else { best(scaffold, wall, player, budget)? };
            }
        }
        close(&scaffolds[0], &scaffolds[1], budget)
    }

    /// `g` cooled by `t`, a dyadic number that is at least −1.
    pub fn cool(&mut self, g: Form, t: &BigRational, budget: &Budget) -> Result<Form> {
        if t.denom().magnitude().count_ones() != 1 {
            let error = Error::new("a game can be cooled only by a dyadic number");
            return Err(error.hint("the denominator must be a power of 2, as in 3/8"));
        }
        if *t < -BigRational::one() {
            return Err(Error::new("a game cannot be cooled by less than -1"));
        }
        if t.is_zero() {
            return Ok(g);
        }
        let frozen = |forms: &mut Forms, g| {
            let thermograph = forms.shared_thermograph(g, budget)?;
            let is_integer = thermograph.temperature == -BigRational::one();
            Ok((is_integer || *t > thermograph.temperature).then(|| forms.number(&thermograph.mean)))
        };
        let shift = self.number(&-t);
        self.shift_options(g, shift, &frozen, budget)
    }

    /// `g` heated by the game `t`. Numbers stay as they are.
    pub fn heat(&mut self, g: Form, t: Form, budget: &Budget) -> Result<Form> {
        if t == Form::ZERO {
            return Ok(g);
        }
        self.shift_options(g, t, &|forms, g| Ok(forms.as_number(g).map(|_| g)), budget)
    }

    /// f(g), where f(G) = {f(Gᴸ) + shift | f(Gᴿ) − shift} wherever `base` gives no result.
    pub(super) fn shift_options(&mut self, g: Form, shift: Form, base: Base, budget: &Budget) -> Result<Form> {
        let mut tax = Tax { shifts: [shift, self.negate(shift, budget)?], done: Map::default() };
        self.taxed(g, &mut tax, base, budget)
    }

    fn taxed(&mut self, g: Form, tax: &mut Tax, base: Base, budget: &Budget) -> Result<Form> {
        budget.tick()?;
        if let Some(&known) = tax.done.get(&g) {
            return Ok(known);
        }
        if let Some(result) = base(self, g)? {
            return Ok(result);
        }
        let mut sides = [vec![], vec![]];
        for ((side, player), shift) in sides.iter_mut().zip(Player::BOTH).zip(tax.shifts) {
            for option in self.options(g, player, budget)? {
                let option = deep(|| self.taxed(option, tax, base, budget))?;
                side.push(self.add(option, shift, budget)?);
            }
        }
        let result = self.build(&sides[0], &sides[1], budget)?;
        tax.done.insert(g, result);
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering;

    use super::*;
    use crate::base::Limits;
    use crate::theory::thermograph::wall_at;

    fn setup() -> (Forms, Budget) {
        (Forms::default(), Budget::new(Limits::default()))
    }

    fn fraction(numerator: i32, denominator: i32) -> BigRational {
        BigRational::new(numerator.into(), denominator.into())
    }

    fn random_game(depth: u32, forms: &mut Forms, random: &mut fastrand::Rng, budget: &Budget) -> Form {
        if depth == 0 || random.u8(0..5) == 0 {
            let number = fraction(random.i32(-12..=12), 1 << random.u8(0..3));
            return forms.nus(&number, &(random.i32(-2..=2) / 2).into(), &(random.u8(0..5) / 3).into());
        }
        let [left, right] = [(); 2].map(|()| -> Vec<Form> {
            (0..random.u8(1..=2)).map(|_| random_game(depth - 1, forms, random, budget)).collect()
        });
        forms.build(&left, &right, budget).unwrap()
    }

    #[test]
    fn textbook_values() {
        let (mut forms, budget) = setup();
        for (text, mean, temperature) in [
            ("{2|-1/2}", "3/4", "5/4"),
            ("3/8", "3/8", "-1/8"),
            ("1000000000000", "1000000000000", "-1"),
            ("{3||2|1}", "9/4", "3/4"),
            ("1/2^1000000*1000000", "1/2", "0"),
        ] {
            let g = forms.from_cgsuite(text, &budget).unwrap().as_short().unwrap();
            let thermograph = forms.thermograph(g, &budget).unwrap();
            assert_eq!([thermograph.mean.to_string(), thermograph.temperature.to_string()], [mean, temperature]);
        }
        let mut read = |text| forms.from_cgsuite(text, &budget).unwrap().as_short().unwrap();
        let [hot, cooled, star, one, switch] = ["{4|0}", "{3|1}", "*", "1", "+-1"].map(&mut read);
        assert!(forms.cool(hot, &fraction(1, 1), &budget).unwrap() == cooled);
        assert!(forms.heat(star, one, &budget).unwrap() == switch);
        assert!(forms.cool(hot, &fraction(1, 3), &budget).is_err());
        assert!(forms.cool(hot, &fraction(-3, 2), &budget).is_err());
    }

    #[test]
    fn closed_forms_agree_with_the_options() {
        let (mut forms, budget) = setup();
        for numerator in -33..=33 {
            for (ups, nimber) in (-5..=5).flat_map(|ups| (0..6u8).map(move |nimber| (ups, nimber))) {
                if numerator % 32 != 0 || (ups, nimber) != (0, 0) {
                    let g = forms.nus(&fraction(numerator, 32), &ups.into(), &nimber.into());
                    let by_options = forms.thermograph_by_options(g, &budget).unwrap();
                    assert_eq!(forms.thermograph(g, &budget).unwrap(), by_options, "{numerator} {ups} {nimber}");
                }
            }
        }
    }

    #[test]
    fn walls_are_the_stops_of_the_cooled_game() {
        let (mut forms, budget) = setup();
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..150 {
            let g = random_game(3, &mut forms, &mut random, &budget);
            let thermograph = forms.thermograph(g, &budget).unwrap();
            let corners = thermograph.left.iter().chain(&thermograph.right).map(|corner| corner.0.clone());
            for t in corners.chain([fraction(random.i32(-15..64), 16)]) {
                let cooled = forms.cool(g, &t, &budget).unwrap();
                for (wall, player) in [&thermograph.left, &thermograph.right].into_iter().zip(Player::BOTH) {
                    assert_eq!(forms.stop(cooled, player, &budget).unwrap(), wall_at(wall, &t));
                }
            }
        }
    }

    #[test]
    fn mean_and_cooling_are_additive() {
        let (mut forms, budget) = setup();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..150 {
            let [g, h] = [(); 2].map(|()| random_game(2, &mut forms, &mut random, &budget));
            let games = [g, h, forms.add(g, h, &budget).unwrap()];
            let [a, b, sum] = games.map(|game| forms.thermograph(game, &budget).unwrap());
            assert_eq!(a.mean + b.mean, sum.mean);
            assert!(sum.temperature <= a.temperature.max(b.temperature));
            let t = fraction(random.i32(0..24), 8);
            let [a, b, sum] = games.map(|game| forms.cool(game, &t, &budget).unwrap());
            let added = forms.add(a, b, &budget).unwrap();
            assert_eq!(forms.compare(added, sum, &budget).unwrap(), Some(Ordering::Equal));
        }
    }
}
