//! Functions that are called, not inlined. Each call has its buffers in a frame of its own.

use super::compiler::Compiler;
use super::data::Typed;
use super::functions::StackFrame;
use super::stop::{Shortage, Stop, Written};
use crate::backend::STACK_BYTES;
use crate::jit::types::Type;
use crate::mir::{FunctionId, Word};
use crate::shape::{Interval, Term};

/// Addresses are far from overflowing.
pub const ADDRESSES: Interval = Interval { high: 1 << 60, ..Interval::NATURAL };

impl Compiler<'_> {
    /// The address of so many words, which may hold anything.
    pub fn buffer(&mut self, words: usize) -> Term {
        match &mut self.local.frame {
            Some(frame) => {
                frame.words += words.max(1);
                frame.start.clone().plus(8 * (frame.words - words.max(1)) as i64)
            }
            None => Term::Const(self.emit.buffer(vec![0; words.max(1)])),
        }
    }

    /// The address of the memory for all frames.
    fn stack(&mut self) -> i64 {
        *self.stack.get_or_insert_with(|| self.emit.buffer(vec![0; STACK_BYTES / 8]))
    }

    /// Writes a function of so many words. `body` gives its result's type, which is `Never` if it always gives up.
    pub fn define_function(
        &mut self,
        (id, name): (FunctionId, &str),
        words: usize,
        body: impl FnOnce(&mut Self, &[Word]) -> Written<Type>,
    ) -> Written<Type> {
        let (outer, parameters) = self.emit.suspend(name, 1 + words);
        let outer_local = std::mem::take(&mut self.local);
        let (start, end) = (self.name(parameters[0], ADDRESSES), self.emit.code.variable());
        self.local.frame = Some(StackFrame { start: start.clone(), words: 0, end });
        // The first block is written last, when the frame's size is known.
        let [prologue, first, last] = [(); 3].map(|()| self.emit.block());
        self.emit.jump(prologue);
        self.emit.code.switch_to(first);
        let result = match body(self, &parameters[1..]) {
            Err(Stop::Dead) => Ok(Type::Never),
            result => result,
        };
        if result.is_ok() {
            self.emit.jump(last);
            self.emit.code.switch_to(prologue);
            // The machine's own stack needs no more than a place for each word, so this bounds that too.
            let words = self.local.frame.as_ref().map_or(0, |frame| frame.words).max(self.emit.code.size());
            let (own_end, limit) = (start.plus(8 * words as i64), self.stack() + STACK_BYTES as i64);
            let too_deep = self.short_of(Shortage::Depth);
            self.demand(&own_end.clone().at_most(Term::Const(limit)), too_deep);
            self.assign(end, &own_end);
            self.emit.jump(first);
            self.emit.code.switch_to(last);
            self.write_shortages();
        } else {
            self.emit.code.switch_to(last);
        }
        self.local = outer_local;
        self.emit.resume(outer, id);
        result
    }

    /// Gives how the function has ended.
    pub fn call_function(&mut self, id: FunctionId, arguments: &[Word]) -> Word {
        let frame = match &self.local.frame {
            Some(frame) => self.emit.code.get(frame.end),
            None => {
                let stack = self.stack();
                self.emit.constant(stack)
            }
        };
        self.emit.call_function(id, &[&[frame], arguments].concat())
    }

    /// A value of this type from the front of the words.
    pub fn take_value(&mut self, kind: &Type, words: &mut impl Iterator<Item = Word>) -> Typed {
        let ranges = kind.ranges(self.room.set_words).into_iter();
        Typed { kind: kind.clone(), words: ranges.zip(words).map(|(range, word)| self.name(word, range)).collect() }
    }
}
