//! The insides of collections.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigInt;
use num_traits::Zero;
use smallvec::SmallVec;

use super::Value;
use crate::base::{Name, Span, hash_of, stack};

/// Letters rather than bytes, so that indexing takes constant time.
pub type Text = SmallVec<[char; 4]>;

/// The integers from `start` up to, and without, `end`.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Range {
    pub start: BigInt,
    pub end: BigInt,
}

impl Range {
    pub fn len(&self) -> BigInt {
        (&self.end - &self.start).max(BigInt::zero())
    }
}

/// What the entries of a list's tuples are called, for the axes of a plot or the columns of a file. It is no part of the list's value.
#[derive(PartialEq, Eq)]
pub enum Origin {
    Coordinates(Vec<Name>),
    /// The expression of each entry.
    Comprehension(Vec<Span>),
    /// Of a list that is being saved.
    Columns(Vec<String>),
}

const HOLDS_GAME: u64 = 1;
const IS_HASHED: u64 = 2;

/// The items of a tuple, list or set.
#[derive(Default)]
pub struct Items {
    values: Vec<Value>,
    /// The two flags above, and over them the hash. It is kept, because large collections are hashed at each memoised call.
    summary: AtomicU64,
    pub origin: Option<Box<Origin>>,
}

impl Items {
    pub fn new(values: Vec<Value>) -> Arc<Items> {
        Items::with_origin(values, None)
    }

    pub(super) fn with_origin(values: Vec<Value>, origin: Option<Box<Origin>>) -> Arc<Items> {
        let summary = AtomicU64::new(if values.iter().any(Value::holds_game) { HOLDS_GAME } else { 0 });
        Arc::new(Items { values, summary, origin })
    }

    pub fn holds_game(&self) -> bool {
        self.summary.load(Ordering::Relaxed) & HOLDS_GAME != 0
    }

    pub fn digest(&self) -> u64 {
        let mut summary = self.summary.load(Ordering::Relaxed);
        if summary & IS_HASHED == 0 {
            summary |= (stack::deep(|| hash_of(&self.values)) & !HOLDS_GAME) | IS_HASHED;
            self.summary.store(summary, Ordering::Relaxed);
        }
        summary
    }

    /// Takes the items, without a copy if nothing else holds them.
    pub fn into_vec(self: Arc<Items>) -> Vec<Value> {
        match Arc::try_unwrap(self) {
            Ok(mut items) => std::mem::take(&mut items.values),
            Err(shared) => shared.values.clone(),
        }
    }

    /// Appends in place if nothing else holds the items, so that a long chain of `+` takes linear time.
    pub fn joined(mut self: Arc<Items>, more: &Items) -> Arc<Items> {
        let Some(items) = Arc::get_mut(&mut self) else { return Items::new([&self[..], more].concat()) };
        items.values.extend_from_slice(more);
        *items.summary.get_mut() = if items.holds_game() || more.holds_game() { HOLDS_GAME } else { 0 };
        items.origin = None;
        self
    }
}

impl std::ops::Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        stack::deep(|| self.values.clear());
    }
}
