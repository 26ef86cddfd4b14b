//! Code for calls. Most never leave it: they read a table, or the result of an earlier call.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::Variable;

use super::callback::{MAX_VIEW_ARITY, RawView, Shared};
use super::emit::Emitter;
use crate::builtin::Builtin;
use crate::shape::{Callee, Term};
use crate::value;

/// How many results of a function are kept. Unused places take no memory.
const KEPT_RESULTS: usize = 1 << 16;
/// The same for one argument, which a loop over moves may take through every smaller heap.
const KEPT_FOR_ONE_ARGUMENT: usize = 1 << 20;
/// A result's place has its arguments as digits in this base. Two below it never share a place.
const PLACE_BASE: i64 = 251;

impl Emitter<'_> {
    pub fn call(&mut self, callee: &Callee, arguments: &[Term]) -> Value {
        let arguments = self.terms(arguments);
        if let (Callee::Function { function: value::Value::Builtin(Builtin::Gcd), is_bool: false }, &[a, b]) =
            (callee, &arguments[..])
        {
            return self.gcd(a, b);
        }
        let number = self.callees.iter().position(|known| known == callee).unwrap_or_else(|| {
            self.callees.push(callee.clone());
            self.callees.len() - 1
        });
        let (result, done) = (self.code.declare_var(I64), self.block());
        let value = match (callee, &arguments[..]) {
            // A loop over moves asks about the same few numbers at every position.
            (Callee::Function { .. }, [_, ..]) if !self.is_query || arguments.len() > 1 => {
                self.recall(number, &arguments, result, done)
            }
            (Callee::Grundy(_) | Callee::Outcome(_) | Callee::Remoteness(_), _)
                if self.is_query && arguments.len() <= MAX_VIEW_ARITY =>
            {
                let miss = self.cold_block();
                self.look_up(number, &arguments, matches!(callee, Callee::Outcome(_)), result, [miss, done]);
                self.code.switch_to_block(miss);
                self.ask(number, &arguments)
            }
            _ => self.ask(number, &arguments),
        };
        self.yield_to(result, value, done);
        self.code.switch_to_block(done);
        self.code.use_var(result)
    }

    fn ask(&mut self, number: usize, arguments: &[Value]) -> Value {
        self.request(number as i64, arguments);
        self.get(offset_of!(Shared, result))
    }

    /// Yields a kept result if there is one. Otherwise it asks for the result, keeps it and gives it.
    fn recall(&mut self, number: usize, arguments: &[Value], result: Variable, done: Block) -> Value {
        // Each place holds a key and a result. No key starts with 0, which marks an empty place.
        self.give_up_if(arguments[0], IntCC::Equal, i64::MIN);
        let key = [&[self.plus(arguments[0], i64::MIN)], &arguments[1..]].concat();
        let place = arguments[1..].iter().fold(arguments[0], |place, &digit| {
            let shifted = self.times(place, PLACE_BASE);
            self.code.ins().iadd(shifted, digit)
        });
        let kept = if arguments.len() == 1 { KEPT_FOR_ONE_ARGUMENT } else { KEPT_RESULTS };
        let (words, mask) = (key.len() + 1, self.constant(kept as i64 - 1));
        let (places, place) = (self.scratch(number, words * kept), self.code.ins().band(place, mask));
        let offset = self.times(place, 8 * words as i64);
        let (address, miss) = (self.code.ins().iadd(places, offset), self.cold_block());
        for (index, &word) in key.iter().enumerate() {
            let its = self.load(address, 8 * index);
            let differs = self.code.ins().icmp(IntCC::NotEqual, its, word);
            self.jump_if(differs, miss);
        }
        let kept = self.load(address, 8 * key.len());
        self.yield_to(result, kept, done);
        self.code.switch_to_block(miss);
        let value = self.ask(number, arguments);
        for (&word, offset) in key.iter().chain([&value]).zip((0..).step_by(8)) {
            self.code.ins().store(MemFlagsData::trusted(), word, address, offset);
        }
        value
    }

    /// Euclid's algorithm, which takes fewer than a hundred turns.
    fn gcd(&mut self, a: Value, b: Value) -> Value {
        let ([larger, smaller], [turn, done]) =
            ([(); 2].map(|()| self.code.declare_var(I64)), [(); 2].map(|()| self.block()));
        for (variable, value) in [(larger, a), (smaller, b)] {
            self.give_up_if(value, IntCC::Equal, i64::MIN);
            let size = self.code.ins().iabs(value);
            self.code.def_var(variable, size);
        }
        self.enter(turn);
        let (a, b) = (self.code.use_var(larger), self.code.use_var(smaller));
        self.jump_if_is(b, IntCC::Equal, 0, done);
        let rest = self.code.ins().urem(a, b);
        self.code.def_var(larger, b);
        self.yield_to(smaller, rest, turn);
        self.code.switch_to_block(done);
        self.code.use_var(larger)
    }

    /// Reads a number, or an outcome by its number, from the view with this number.
    fn look_up(
        &mut self,
        number: usize,
        cell: &[Value],
        wants_outcome: bool,
        result: Variable,
        [miss, done]: [Block; 2],
    ) {
        let (views, start) = (self.get(offset_of!(Shared, views)), number * size_of::<RawView>());
        let mut index = self.constant(0);
        let stays_below = |this: &mut Self, value: Value, field: usize| {
            let bound = this.load(views, start + field);
            let is_outside = this.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, value, bound);
            this.jump_if(is_outside, miss);
        };
        for (axis, &coord) in cell.iter().enumerate() {
            stays_below(self, coord, offset_of!(RawView, sides) + 8 * axis);
            let stride = self.load(views, start + offset_of!(RawView, strides) + 8 * axis);
            let part = self.code.ins().imul(coord, stride);
            index = self.code.ins().iadd(index, part);
        }
        if cell.len() == 1 {
            index = self.filled_alike(index, views, start, miss);
        } else {
            stays_below(self, index, offset_of!(RawView, filled));
        }
        let [cells, width, last_outcome] =
            [offset_of!(RawView, cells), offset_of!(RawView, width), offset_of!(RawView, last_outcome)]
                .map(|field| self.load(views, start + field));
        let one = self.constant(1);
        // The likeliest width comes first.
        for kind in if wants_outcome { [I8, I16, I32] } else { [I16, I8, I32] } {
            let other = self.block();
            self.jump_if_is(width, IntCC::NotEqual, kind.bytes().into(), other);
            let code = self.item(cells, index, kind);
            let zero = if kind == I32 { self.load(views, start + offset_of!(RawView, zero)) } else { self.constant(2) };
            let value = self.code.ins().isub(code, zero);
            self.jump_if_is(value, IntCC::SignedLessThan, 0, miss);
            let value = if wants_outcome { self.code.ins().smin(value, last_outcome) } else { value };
            self.yield_to(result, value, done);
            self.code.switch_to_block(other);
        }
        if !wants_outcome {
            return self.jump(miss);
        }
        let (exists, is_position) = (self.load(views, start + offset_of!(RawView, exists)), self.block());
        self.jump_if_is(exists, IntCC::Equal, 0, is_position);
        let exists = self.bit(exists, index);
        self.branch(exists, is_position, miss);
        self.code.switch_to_block(is_position);
        let lost = self.bit(cells, index);
        let won = self.code.ins().bxor(lost, one);
        self.yield_to(result, won, done);
    }

    /// The index of a filled cell with the same value: itself, or one in the last period of the view at `start`.
    fn filled_alike(&mut self, index: Value, views: Value, start: usize, miss: Block) -> Value {
        let (alike, past, done) = (self.code.declare_var(I64), self.cold_block(), self.block());
        let filled = self.load(views, start + offset_of!(RawView, filled));
        let is_past = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, filled);
        self.jump_if(is_past, past);
        self.yield_to(alike, index, done);
        self.code.switch_to_block(past);
        let period = self.load(views, start + offset_of!(RawView, period));
        self.jump_if_is(period, IntCC::Equal, 0, miss);
        let first = self.code.ins().isub(filled, period);
        let distance = self.code.ins().isub(index, first);
        let offset = self.code.ins().urem(distance, period);
        let earlier = self.code.ins().iadd(first, offset);
        self.yield_to(alike, earlier, done);
        self.code.switch_to_block(done);
        self.code.use_var(alike)
    }
}
