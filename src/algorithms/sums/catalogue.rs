//! The canonical forms that a search has met, each as a number plus a game of mean 0.

use std::ops::Neg;
use std::sync::Arc;

use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::guarantee::{Guarantee, ONE, Stops};
use crate::base::{Budget, Map, Result, stack};
use crate::theory::{Form, Forms, Player, Weights};

/// A larger number could overflow in a long sum.
const LARGEST: u64 = (ONE as u64) << 24;

/// A game of mean 0. Above its two lowest bits is its place in the catalogue. The lowest is set for the negative of the
/// game there, and the next if that game is its own negative.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(super) u32);

impl Id {
    pub const ZERO: Id = Id(2);

    pub(super) fn index(self) -> usize {
        self.0 as usize >> 2
    }

    /// Who has the moves of this player in the catalogue's own game.
    pub(super) fn side(self, player: Player) -> usize {
        player as usize ^ (self.0 as usize & 1)
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Neg for Id {
    type Output = Id;

    fn neg(self) -> Id {
        Id(self.0 ^ (!self.0 >> 1 & 1))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value {
    /// In units of 1 / [`ONE`].
    pub number: i64,
    pub rest: Id,
}

impl Value {
    pub const ZERO: Value = Value { number: 0, rest: Id::ZERO };

    pub fn negated_if(self, negates: bool) -> Value {
        if negates { Value { number: -self.number, rest: -self.rest } } else { self }
    }
}

pub(super) struct Entry {
    form: Form,
    /// Left's and Right's.
    pub options: [Box<[Value]>; 2],
    pub guarantees: [Guarantee; 2],
    /// The positions of its game tree. That of ups and a star counts as one, as such games add by a formula.
    pub size: u32,
}

pub struct Catalogue {
    pub forms: Forms,
    pub(super) entries: Vec<Arc<Entry>>,
    values: Map<Form, Option<Value>>,
    weights: Weights,
}

impl Default for Catalogue {
    fn default() -> Catalogue {
        let zero =
            Entry { form: Form::ZERO, options: Default::default(), guarantees: [Guarantee::of_number(0); 2], size: 0 };
        Catalogue {
            forms: Forms::default(),
            entries: vec![zero.into()],
            values: Map::default(),
            weights: Weights::default(),
        }
    }
}

fn fixed(number: &BigRational) -> Option<i64> {
    let (numerator, denominator) = (number.numer().to_i64()?, number.denom().to_i64().filter(|&its| its <= ONE)?);
    numerator.checked_mul(ONE / denominator).filter(|units| units.unsigned_abs() < LARGEST)
}

impl Catalogue {
    /// None if some number in the form is too large or too fine.
    pub fn value(&mut self, form: Form, budget: &Budget) -> Result<Option<Value>> {
        if let Some(&known) = self.values.get(&form) {
            return Ok(known);
        }
        let value = stack::deep(|| self.new_value(form, budget))?;
        let negative = self.forms.negate(form, budget)?;
        self.values.extend([(negative, value.map(|value| value.negated_if(true))), (form, value)]);
        Ok(value)
    }

    pub(super) fn sum(&mut self, ids: [Id; 2], budget: &Budget) -> Result<Option<Value>> {
        let [a, b] = ids.map(|id| match self.entries[id.index()].form {
            form if id.is_negated() => self.forms.negate(form, budget),
            form => Ok(form),
        });
        let sum = self.forms.add(a?, b?, budget)?;
        self.value(sum, budget)
    }

    fn new_value(&mut self, form: Form, budget: &Budget) -> Result<Option<Value>> {
        budget.spend(64)?;
        if let Some(number) = self.forms.as_number(form) {
            return Ok(fixed(&number).map(|number| Value { number, ..Value::ZERO }));
        }
        let Some(stops) = self.stops(form, budget)? else { return Ok(None) };
        if stops[0].mean != 0 {
            let opposite = self.forms.number(&BigRational::new((-stops[0].mean).into(), ONE.into()));
            let rest = self.forms.add(form, opposite, budget)?;
            return Ok(self.value(rest, budget)?.map(|value| Value { number: stops[0].mean, ..value }));
        }
        let mut options = [vec![], vec![]];
        for player in Player::BOTH {
            for option in self.forms.unsorted_options(form, player, budget)? {
                let Some(value) = self.value(option, budget)? else { return Ok(None) };
                options[player as usize].push(value);
            }
        }
        let weight = self.forms.weight_if_all_small(form, &mut self.weights, budget)?;
        let weights = weight.map(|weight| self.stops(weight, budget)).transpose()?.flatten();
        let below = options.iter().flatten().map(|option| self.entries[option.rest.index()].size);
        let size = if self.forms.as_nus(form).is_some() { 1 } else { below.fold(2, u32::saturating_add) };
        let guarantees = [0, 1].map(|side| Guarantee { value: stops[side], weight: weights.map(|both| both[side]) });
        let is_own_negative = self.forms.negate(form, budget)? == form;
        self.entries.push(Entry { form, options: options.map(Vec::into_boxed_slice), guarantees, size }.into());
        Ok(Some(Value { number: 0, rest: Id((self.entries.len() as u32 - 1) << 2 | u32::from(is_own_negative) << 1) }))
    }

    /// As Left sees the game, and as Right does.
    fn stops(&mut self, form: Form, budget: &Budget) -> Result<Option<[Stops; 2]>> {
        let [left, right] = Player::BOTH.map(|player| self.forms.stop(form, player, budget));
        let (left, right) = (left?, right?);
        let (mean, temperature) = if left == right {
            (left.clone(), BigRational::default())
        } else {
            self.forms.thermograph(form, budget).map(|walls| (walls.mean, walls.temperature))?
        };
        let number = self.forms.number(&mean);
        let order = self.forms.compare(form, number, budget)?;
        let [Some(left), Some(right), Some(mean), Some(temperature)] = [&left, &right, &mean, &temperature].map(fixed)
        else {
            return Ok(None);
        };
        let view = |sign: i64, second: i64| {
            let doubts = order.map_or(1, |order| if order as i64 * sign >= 0 { 0 } else { 2 });
            Stops { mean: sign * mean, temperature, second: sign * second, gain: left - right, doubts }
        };
        Ok(Some([view(1, right), view(-1, left)]))
    }
}
