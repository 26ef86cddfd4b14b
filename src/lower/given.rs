//! The values that a loop is given anew for each run.

use super::compiler::Compiler;
use super::scope::Scope;
use crate::ir::Slot;
use crate::jit::Room;
use crate::jit::representation::Representation;
use crate::jit::types::Type;
use crate::shape::Term;
use crate::shape::packing::Packing;
use crate::value::Value;

/// A slot, with a type and a number of words that hold all its values so far.
#[derive(Clone)]
pub struct Given {
    pub slot: Slot,
    pub(super) kind: Type,
    pub(super) words: usize,
}

impl Given {
    /// It has room for twice as much, as each widening takes new code.
    pub fn of(slot: Slot, value: &Value, earlier: Option<&Given>, room: Room) -> Given {
        let representation = Representation::new(&Packing::default(), room.set_words);
        let (before, words) = earlier.map_or((&Type::Never, 0), |earlier| (&earlier.kind, earlier.words));
        let kind = representation.type_of(value).and_then(|kind| before.cover(&kind.unbounded()));
        let kind = kind.unwrap_or(Type::Handle);
        Given { slot, words: words.max(2 * representation.size(value, &kind)), kind }
    }

    pub fn is_handle(&self) -> bool {
        self.kind == Type::Handle
    }
}

impl Compiler<'_> {
    /// Reads the value from the start of its words.
    pub fn read_given(&mut self, scope: &mut Scope, given: &Given, words: &mut [i64]) {
        let start = Term::Const(words.as_mut_ptr() as i64);
        scope.slots[given.slot] = self.load(&start, &Term::Const(0), &given.kind).into();
    }
}
