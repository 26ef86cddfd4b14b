//! Takes canonical forms out of a store and into one.

use std::sync::Arc;

use super::canonical::{General, Shape};
use super::forms::Options;
use super::{Canonical, Form, Forms, Player};
use crate::base::{Budget, Error, Result, hash_of, stack::deep};

impl Forms {
    pub fn export(&mut self, g: Form) -> Canonical {
        if let Some(known) = self.exported.get(&g) {
            return known.clone();
        }
        let shape = match self.compact(g) {
            Some(nus) => Shape::Compact(nus.into_owned()),
            None => Shape::General(deep(|| self.export_general(g))),
        };
        let value = Canonical(Arc::new(shape));
        self.exported.insert(g, value.clone());
        value
    }

    fn export_general(&mut self, g: Form) -> General {
        let options = Player::BOTH.map(|player| {
            let mut side: Vec<_> = self.listed(g, player).map(|index| self.export(self.pool[index])).collect();
            side.sort();
            side
        });
        let [left_stop, right_stop] = &self.node(g).stops;
        let balanced = *left_stop == -right_stop && options[0].len() == options[1].len();
        General {
            symmetric: balanced && self.negative(g) == g,
            height: 1 + options.iter().flatten().filter_map(Canonical::general).map(|g| g.height).fold(0, usize::max),
            hash: hash_of(&options),
            options,
        }
    }

    pub fn import(&mut self, value: &Canonical, budget: &Budget) -> Result<Form> {
        budget.tick()?;
        let general = match &*value.0 {
            Shape::Compact(nus) => return Ok(self.intern_nus(nus.clone())),
            Shape::General(general) => general,
            Shape::Loopy(_) => return Err(Error::new("this needs a short game, not a loopy one")),
        };
        if let Some(&known) = self.imported.get(value) {
            return Ok(known);
        }
        let mut options = [Options::new(), Options::new()];
        for (side, given) in options.iter_mut().zip(&general.options) {
            *side = deep(|| given.iter().map(|option| self.import(option, budget)).collect::<Result<_>>())?;
        }
        let g = self.intern(&mut options);
        self.imported.insert(value.clone(), g);
        Ok(g)
    }
}
