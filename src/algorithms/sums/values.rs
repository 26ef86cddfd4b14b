//! One thread's view of the catalogue that all share. It takes the lock only for a value that is new to it.

use std::sync::{Arc, Mutex, PoisonError};

use super::catalogue::{Catalogue, Entry, Id, Value};
use super::guarantee::Stops;
use crate::base::{Budget, Map, Result};
use crate::theory::{Canonical, Player};

/// About what a value and the forms below it take.
const BYTES_A_VALUE: usize = 600;
/// Two values are added up if the product of their sizes is no more than this.
const LARGEST_PRODUCT: u64 = 48;

#[derive(Clone, Default)]
pub struct Values {
    catalogue: Arc<Mutex<Catalogue>>,
    entries: Vec<Arc<Entry>>,
    sums: Map<[Id; 2], Option<Value>>,
}

impl Values {
    pub fn bytes(&self) -> usize {
        self.entries.len() * BYTES_A_VALUE
    }

    /// New values may take half of the memory that the table leaves. From then on parts stay as they are.
    pub fn may_grow(budget: &Budget) -> bool {
        budget.room() > budget.spare_memory() / 2
    }

    pub fn with_catalogue<T>(&mut self, work: impl FnOnce(&mut Catalogue) -> T) -> T {
        let mut catalogue = self.catalogue.lock().unwrap_or_else(PoisonError::into_inner);
        let result = work(&mut catalogue);
        self.entries.extend_from_slice(&catalogue.entries[self.entries.len()..]);
        result
    }

    /// Whether a new value is worth finding now. It is not once memory is short, or while another thread has the catalogue:
    /// the search is as right without it, and waiting costs more than it saves.
    pub fn is_ready(&self, budget: &Budget) -> bool {
        Values::may_grow(budget) && self.catalogue.try_lock().is_ok()
    }

    /// See [`Catalogue::value`].
    pub fn of_canonical(&mut self, value: &Canonical, budget: &Budget) -> Result<Option<Value>> {
        self.with_catalogue(|catalogue| {
            catalogue.forms.import(value, budget).and_then(|form| catalogue.value(form, budget))
        })
    }

    /// To be called for an id that may have come from another thread.
    #[inline]
    pub(super) fn learn(&mut self, id: Id) {
        if id.index() >= self.entries.len() {
            self.with_catalogue(|_| ());
        }
    }

    #[inline]
    pub(super) fn entry(&self, id: Id) -> &Entry {
        &self.entries[id.index()]
    }

    #[inline]
    pub fn stops(&self, value: Value, player: Player) -> Stops {
        let number = if player == Player::Left { value.number } else { -value.number };
        self.entry(value.rest).guarantees[value.rest.side(player)].value + Stops::of_number(number)
    }

    /// None unless both are simple. The canonical form of a sum of others may be as large as their product.
    #[inline]
    pub(super) fn sum(&mut self, a: Id, b: Id, budget: &Budget) -> Result<Option<Value>> {
        if a == -b {
            return Ok(Some(Value::ZERO));
        } else if u64::from(self.entry(a).size) * u64::from(self.entry(b).size) > LARGEST_PRODUCT {
            return Ok(None);
        }
        let ids = [a.min(b), a.max(b)];
        match self.sums.get(&ids) {
            Some(&known) => Ok(known),
            None if self.is_ready(budget) => {
                let sum = self.with_catalogue(|catalogue| catalogue.sum(ids, budget))?;
                Ok(*self.sums.entry(ids).or_insert(sum))
            }
            None => Ok(None),
        }
    }
}
