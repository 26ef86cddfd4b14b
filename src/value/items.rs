//! The insides of collections.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigInt;
use num_traits::Zero;
use smallvec::SmallVec;

use super::Value;
use crate::base::{hash_of, stack};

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

/// The items of a tuple, list or set.
#[derive(Default)]
pub struct Items {
    values: Vec<Value>,
    holds_game: bool,
    /// 0 until it is first needed. Kept, because large collections are hashed at each memoised call.
    hash: AtomicU64,
}

impl Items {
    pub fn new(values: Vec<Value>) -> Arc<Items> {
        Arc::new(Items { holds_game: values.iter().any(Value::holds_game), values, hash: AtomicU64::new(0) })
    }

    pub fn holds_game(&self) -> bool {
        self.holds_game
    }

    pub fn digest(&self) -> u64 {
        let mut hash = self.hash.load(Ordering::Relaxed);
        if hash == 0 {
            hash = stack::deep(|| hash_of(&self.values)) | 1;
            self.hash.store(hash, Ordering::Relaxed);
        }
        hash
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
        items.holds_game |= more.holds_game;
        *items.hash.get_mut() = 0;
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
