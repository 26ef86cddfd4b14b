//! What the compiler keeps of the functions that it calls, and does not inline.

use crate::jit::interface::Recursion;
use crate::jit::memo::{Form, Sizes};
use crate::jit::sites::Input;
use crate::jit::types::Type;
use crate::mir::{FunctionId, Variable};
use crate::shape::Term;
use crate::shape::packing::Packing;

/// The frame of the function that is being written.
pub struct StackFrame {
    pub start: Term,
    /// How many words its buffers have so far.
    pub words: usize,
    /// Where the frames of its calls start.
    pub end: Variable,
}

/// A function, compiled for these arguments.
#[derive(Clone)]
pub struct Instance {
    pub function: u64,
    pub arguments: Vec<Input>,
    pub id: FunctionId,
    /// While the function is being written, this is only what it is assumed to give.
    pub result: Type,
    /// Where it leaves the words of that.
    pub address: i64,
}

/// What the members of a recursion give, and how that is kept.
#[derive(Clone, PartialEq)]
pub struct Results {
    pub kinds: Vec<Type>,
    pub words: usize,
    pub form: Form,
}

impl Results {
    /// Of the memo for them, under keys of this layout.
    pub fn sizes(&self, keys: &Packing) -> Sizes {
        let row_bits = keys.columns.iter().rev().nth(1).map_or(0, |column| column.items_at.shift);
        Sizes { key_words: keys.words, key_bits: keys.bits, row_bits, result_words: self.words }
    }
}

/// The recursion that is being written.
#[derive(Clone)]
pub struct Memoised {
    pub recursion: Recursion,
    pub results: Results,
    pub ids: Vec<FunctionId>,
    /// Where a member leaves the words of its result.
    pub address: i64,
}
