//! Code for calls. Most never leave it: they read a table, or the result of an earlier call.

use std::mem::offset_of;

use super::callback::{MAX_VIEW_ARITY, RawView};
use super::emit::Emitter;
use super::interface::FIRST_VALUE;
use crate::builtin::Builtin;
use crate::ir::Player;
use crate::mir::{Block, Relation, Unary, Variable, Width, Word};
use crate::shape::{Callee, Term};
use crate::value;

/// How many results of a function are kept. Unused places take no memory.
const KEPT_RESULTS: usize = 1 << 16;
/// The same for one argument, which a loop over moves may take through every smaller heap.
const KEPT_FOR_ONE_ARGUMENT: usize = 1 << 20;
/// A result's place has its arguments as digits in this base. Two below it never share a place.
const PLACE_BASE: i64 = 251;

impl Emitter {
    pub fn call(&mut self, callee: &Callee, arguments: &[Term]) -> Word {
        let arguments = self.terms(arguments);
        if let (Callee::Function { function: value::Value::Builtin(Builtin::Gcd), is_bool: false }, &[a, b]) =
            (callee, &arguments[..])
        {
            return self.gcd(a, b);
        }
        let number = self.parts.callees.iter().position(|known| known == callee).unwrap_or_else(|| {
            self.parts.callees.push(callee.clone());
            self.parts.callees.len() - 1
        });
        let (result, done) = (self.code.variable(), self.block());
        let value = match (callee, &arguments[..]) {
            // A loop over moves asks about the same few numbers at every position.
            (Callee::Function { .. }, [_, ..]) if !self.runs_once() || arguments.len() > 1 => {
                self.recall(number, &arguments, result, done)
            }
            (
                Callee::Grundy(ruleset)
                | Callee::Outcome(ruleset)
                | Callee::Remoteness(ruleset)
                | Callee::Score(ruleset, _),
                _,
            ) if self.polls() && arguments.len() <= MAX_VIEW_ARITY => {
                let miss = self.cold_block();
                let cell = self.offsets_in_view(number, ruleset, &arguments);
                self.look_up(number, &cell, callee, result, [miss, done]);
                self.code.switch_to(miss);
                self.ask(number as i64, &arguments)
            }
            _ => self.ask(number as i64, &arguments),
        };
        self.yield_to(result, value, done);
        self.code.switch_to(done);
        self.code.get(result)
    }

    /// Yields a kept result if there is one. Otherwise it asks for the result, keeps it and gives it.
    fn recall(&mut self, number: usize, arguments: &[Word], result: Variable, done: Block) -> Word {
        // Each place holds a key and a result. No key starts with 0, which marks an empty place.
        self.give_up_if(arguments[0], Relation::Equal, i64::MIN);
        let key = [&[self.plus(arguments[0], i64::MIN)], &arguments[1..]].concat();
        let place = arguments[1..].iter().fold(arguments[0], |place, &digit| {
            let shifted = self.times(place, PLACE_BASE);
            self.code.add(shifted, digit)
        });
        let kept = if arguments.len() == 1 { KEPT_FOR_ONE_ARGUMENT } else { KEPT_RESULTS };
        let (words, mask) = (key.len() + 1, self.constant(kept as i64 - 1));
        let (places, place) = (self.scratch(number, words * kept), self.code.and(place, mask));
        let offset = self.times(place, 8 * words as i64);
        let (address, miss) = (self.code.add(places, offset), self.cold_block());
        for (index, &word) in key.iter().enumerate() {
            let its = self.load(address, 8 * index);
            let differs = self.code.compare(Relation::Unequal, its, word);
            self.jump_if(differs, miss);
        }
        let kept = self.load(address, 8 * key.len());
        self.yield_to(result, kept, done);
        self.code.switch_to(miss);
        let value = self.ask(number as i64, arguments);
        self.store_all(address, &[key, vec![value]].concat());
        value
    }

    /// Stein's algorithm, which needs no division and takes at most 126 turns.
    fn gcd(&mut self, a: Word, b: Word) -> Word {
        let [a, b] = [a, b].map(|value| {
            self.give_up_if(value, Relation::Equal, i64::MIN);
            self.size_of(value)
        });
        let ([odd, other, twos], [turn, done]) =
            ([(); 3].map(|()| self.code.variable()), [(); 2].map(|()| self.block()));
        let (either, least, most) = (self.code.or(a, b), self.code.min(a, b), self.code.max(a, b));
        let [common, in_least, in_most] = [either, least, most].map(|word| self.code.unary(Unary::TrailingZeros, word));
        let without_twos = self.code.shift_right_unsigned(most, in_most);
        [(odd, without_twos), (other, least), (twos, in_least)]
            .into_iter()
            .for_each(|(its, word)| self.code.set(its, word));
        self.branch(least, turn, done);
        self.code.switch_to(turn);
        let [a, b, shift] = [odd, other, twos].map(|variable| self.code.get(variable));
        let b = self.code.shift_right_unsigned(b, shift);
        let gap = self.code.subtract(a, b);
        let after = [self.code.min(a, b), self.size_of(gap), self.code.unary(Unary::TrailingZeros, gap)];
        [odd, other, twos].into_iter().zip(after).for_each(|(its, word)| self.code.set(its, word));
        self.branch(gap, turn, done);
        self.code.switch_to(done);
        let odd = self.code.get(odd);
        self.code.shift_left(odd, common)
    }

    fn size_of(&mut self, value: Word) -> Word {
        let negated = self.times(value, -1);
        self.code.max(value, negated)
    }

    fn of_view(&mut self, views: Word, offset: usize) -> Word {
        self.code.load_steady(views, offset as u32)
    }

    /// How far a position is from the first cell of the view with this number. A difference that wraps is in no table.
    fn offsets_in_view(&mut self, number: usize, ruleset: &value::Ruleset, cell: &[Word]) -> Vec<Word> {
        if !ruleset.rules().is_signed() {
            return cell.to_vec();
        }
        let views = self.views();
        let offset = |(axis, &coord): (usize, &Word)| {
            let origin = self.of_view(views, number * size_of::<RawView>() + offset_of!(RawView, origin) + 8 * axis);
            self.code.subtract(coord, origin)
        };
        cell.iter().enumerate().map(offset).collect()
    }

    /// Reads a number, or an outcome by its number, from the view with this number.
    fn look_up(&mut self, number: usize, cell: &[Word], callee: &Callee, result: Variable, [miss, done]: [Block; 2]) {
        let (views, start) = (self.views(), number * size_of::<RawView>());
        let (mut index, wants_outcome) = (self.constant(0), matches!(callee, Callee::Outcome(_)));
        let stays_below = |this: &mut Self, value: Word, field: usize| {
            let bound = this.of_view(views, start + field);
            let is_outside = this.code.compare(Relation::NotBelow, value, bound);
            this.jump_if(is_outside, miss);
        };
        for (axis, &coord) in cell.iter().enumerate() {
            stays_below(self, coord, offset_of!(RawView, sides) + 8 * axis);
            let stride = self.of_view(views, start + offset_of!(RawView, strides) + 8 * axis);
            let part = self.code.multiply(coord, stride);
            index = self.code.add(index, part);
        }
        if cell.len() == 1 {
            index = self.filled_alike(index, views, start, miss);
        } else {
            stays_below(self, index, offset_of!(RawView, filled));
        }
        let field = |this: &mut Self, offset: usize| this.of_view(views, start + offset);
        let [cells, width] = [offset_of!(RawView, cells), offset_of!(RawView, width)].map(|its| field(self, its));
        if wants_outcome {
            let (numbers, is_position) = (self.block(), self.block());
            self.jump_if(width, numbers);
            let exists = field(self, offset_of!(RawView, exists));
            self.jump_if_is(exists, Relation::Equal, 0, is_position);
            let exists = self.bit(exists, index);
            self.branch(exists, is_position, miss);
            self.code.switch_to(is_position);
            let (lost, one) = (self.bit(cells, index), self.constant(1));
            let is_won = self.code.xor(lost, one);
            self.yield_to(result, is_won, done);
            self.code.switch_to(numbers);
        } else {
            self.jump_if_is(width, Relation::AtMost, 0, miss);
        }
        let [mask, zero] = [offset_of!(RawView, mask), offset_of!(RawView, zero)].map(|its| field(self, its));
        let offset = self.code.multiply(index, width);
        let address = self.code.add(cells, offset);
        let wants_score = matches!(callee, Callee::Score(..));
        let bytes = self.code.load(if wants_score { Width::Bits64 } else { Width::Bits32 }, address, 0);
        let code = self.code.and(bytes, mask);
        let [a, b] = if matches!(callee, Callee::Score(_, Player::Right)) { [zero, code] } else { [code, zero] };
        let value = self.code.subtract(a, b);
        let (checked, least) = if wants_score { (code, FIRST_VALUE.into()) } else { (value, 0) };
        self.jump_if_is(checked, Relation::Less, least, miss);
        let last = wants_outcome.then(|| field(self, offset_of!(RawView, last_outcome)));
        let value = last.map_or(value, |last| self.code.min(value, last));
        self.yield_to(result, value, done);
    }

    /// The index of a filled cell with the same value: itself, or one in the last period of the view at `start`.
    fn filled_alike(&mut self, index: Word, views: Word, start: usize, miss: Block) -> Word {
        let (alike, past, done) = (self.code.variable(), self.cold_block(), self.block());
        let filled = self.of_view(views, start + offset_of!(RawView, filled));
        let is_past = self.code.compare(Relation::NotBelow, index, filled);
        self.jump_if(is_past, past);
        self.yield_to(alike, index, done);
        self.code.switch_to(past);
        let period = self.of_view(views, start + offset_of!(RawView, period));
        self.jump_if_is(period, Relation::Equal, 0, miss);
        let first = self.code.subtract(filled, period);
        let distance = self.code.subtract(index, first);
        let offset = self.code.remainder_unsigned(distance, period);
        let earlier = self.code.add(first, offset);
        self.yield_to(alike, earlier, done);
        self.code.switch_to(done);
        self.code.get(alike)
    }
}
