//! What runs of compiled code have shown, for the code that is compiled next.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::types::Type;
use crate::backend::Backend;
use crate::base::{Map, Set, Span};
use crate::value::Items;

/// One solver's compiler.
#[derive(Clone, Default)]
pub struct Jit {
    pub backend: Backend,
    profile: Arc<Mutex<Profile>>,
}

impl Jit {
    pub fn new(backend: Backend) -> Jit {
        Jit { backend, profile: Arc::default() }
    }

    pub fn profile(&self) -> MutexGuard<'_, Profile> {
        self.profile.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Frees the copies of large constants.
    pub fn forget_constants(&self) {
        self.profile().constants.clear();
    }
}

/// An operation that is left to the interpreter: its definition, its place, and which of the values there it gives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin {
    pub owner: u64,
    pub span: Span,
    pub part: usize,
}

/// A constant list as words, with the list itself, which keeps its address from being used again.
#[derive(Clone)]
pub struct Constant {
    pub _list: Arc<Items>,
    pub kind: Type,
    pub words: Arc<[i64]>,
}

/// Each entry only ever widens, so compiling anew comes to an end.
#[derive(Default)]
pub struct Profile {
    /// A type for all that each operation has given.
    pub types: Map<Origin, Type>,
    /// The identities of the recursive functions that make too many calls to do without their memo.
    pub memoised: Set<u64>,
    /// The large lists whose words are the same under every layout, by their addresses.
    pub constants: Map<usize, Constant>,
}
