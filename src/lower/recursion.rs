//! Functions that call each other through one memo. Their arguments are its key, and its code is part of theirs.

use std::mem::offset_of;

use super::compiler::Compiler;
use super::data::Datum;
use super::functions::{Memoised, Results};
use super::scope::Scope;
use super::stop::{Shortage, UNSUPPORTED, Written, supported};
use crate::jit::callback::{MAKE_ROOM, Shared};
use crate::jit::interface::Recursion;
use crate::jit::memo::{Form, HASH_FACTOR, Header, TAKEN};
use crate::jit::types::Type;
use crate::mir::{Block, FunctionId, Relation, Width, Word};
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const ZERO: Term = Term::Const(0);
/// The types of the results settle in two or three rounds, unless they grow for ever.
const MOST_ROUNDS: usize = 8;

impl Compiler<'_> {
    /// The inputs are a key, whose result the code puts in the memo. That keeps its form if its results keep theirs.
    pub fn recursion(&mut self, recursion: &Recursion, earlier: Option<&Results>) -> Written<Results> {
        let ids: Vec<FunctionId> = recursion.members.iter().map(|_| self.emit.declare_function()).collect();
        let mut kinds = earlier.map_or_else(|| vec![Type::Never; ids.len()], |earlier| earlier.kinds.clone());
        // A table of the recursion would be filled by the interpreter.
        self.steps_for_tables = 0;
        for _ in 0..MOST_ROUNDS {
            let words = kinds.iter().map(|kind| kind.words(self.room.set_words)).max().unwrap_or(0);
            let kept = earlier.filter(|earlier| earlier.kinds == kinds && earlier.words == words);
            let results = kept.cloned().unwrap_or(Results { kinds: kinds.clone(), words, form: Form::Hashed });
            let address = self.emit.buffer(vec![0; words]);
            let memoised =
                Memoised { recursion: recursion.clone(), results: results.clone(), ids: ids.clone(), address };
            self.memoised = Some(memoised.clone());
            for (member, kind) in kinds.iter_mut().enumerate() {
                let (linked, words) = (&recursion.members[member], self.packing.words);
                let body = |this: &mut Self, key: &[Word]| this.member(&memoised, member, key);
                let given = self.define_function((ids[member], &linked.unit.name), words, body)?;
                let wider = kind.join(&given.unbounded(), true).filter(Type::is_flat);
                *kind = wider.ok_or(UNSUPPORTED.at(linked.unit.span))?;
            }
            if kinds == results.kinds {
                return self.call_at_input(&memoised).map(|()| results);
            }
            self.instances.clear();
            self.emit.drop_functions_after(ids[ids.len() - 1]);
        }
        Err(UNSUPPORTED)
    }

    fn call_at_input(&mut self, memoised: &Memoised) -> Written<()> {
        let (key, tag) = (self.emit.variables[..self.packing.words].to_vec(), &self.packing.columns[0]);
        let own = if memoised.ids.len() > 1 { self.read(&key, tag.item, tag.items_at) } else { ZERO };
        memoised.ids.iter().zip(0..).try_for_each(|(&id, member)| {
            self.case(|this, next| {
                this.demand(&own.clone().apply(Op::Equal, Term::Const(member)), next);
                this.call_member(id, &key);
                Ok(())
            })
        })
    }

    fn member(&mut self, memoised: &Memoised, member: usize, key: &[Word]) -> Written<Type> {
        let Memoised { recursion, results, address, .. } = memoised;
        let (linked, packing) = (&recursion.members[member], self.packing);
        let (function, mut scope) = (supported(linked.function())?, Scope::new(linked));
        for (&slot, source) in function.parameters.iter().zip(recursion.sources(member)) {
            scope.slots[slot] = match source {
                Ok(constant) => Datum::Known(constant.clone()),
                Err(index) => self.unpack(key, supported(packing.columns.get(index))?)?,
            };
        }
        let result = self.value(&mut scope, &function.body)?;
        if let Some(words) = self.converted(&result, &results.kinds[member]) {
            let words = self.emit.terms(&words);
            self.remember(results, key, &words);
            let address = self.emit.constant(*address);
            self.emit.store_all(address, &words);
        }
        Ok(result.kind)
    }

    /// A call of a member of the recursion.
    pub fn recurse(&mut self, member: usize, arguments: &[Datum]) -> Written<Datum> {
        let Memoised { recursion, results, ids, address } = supported(self.memoised.clone())?;
        let is_passed_on = |(argument, source): (&Datum, Result<&Value, usize>)| {
            source.ok().is_none_or(|constant| matches!(argument, Datum::Known(value) if value.is_identical(constant)))
        };
        let fits = arguments.len() == recursion.places[member].len();
        supported((fits && arguments.iter().zip(recursion.sources(member)).all(is_passed_on)).then_some(()))?;
        let varying = recursion.coords(member, arguments, Datum::Known);
        let mut key = vec![self.emit.constant(0); self.packing.words];
        for (argument, column) in varying.iter().zip(&self.packing.columns) {
            self.pack(&mut key, column, argument)?;
        }
        let (kind, miss, done) = (&results.kinds[member], self.emit.cold_block(), self.emit.block());
        let variables = Vec::from_iter((0..kind.words(self.room.set_words)).map(|_| self.emit.code.variable()));
        for (&variable, word) in variables.iter().zip(self.recall(&results, &key, miss)) {
            self.emit.code.set(variable, word);
        }
        self.emit.jump(done);
        self.emit.code.switch_to(miss);
        self.call_member(ids[member], &key);
        let result = self.load(&Term::Const(address), &ZERO, kind);
        variables.iter().zip(&result.words).for_each(|(&variable, word)| self.assign(variable, word));
        self.emit.enter(done);
        // A call whose result does not fit its cell ends the code.
        let kind = match (kind, results.form) {
            (Type::Never, _) => return Err(self.fail()),
            (Type::Int(_), Form::Dense(width, _)) if width != Width::Bits64 => {
                Type::Int(Interval::new((-half(width)).into(), half(width).into()))
            }
            _ => kind.clone(),
        };
        Ok(self.gather(kind, &variables).into())
    }

    /// Where the calls do not end well, the header gets the key of the innermost, and their number.
    fn call_member(&mut self, id: FunctionId, key: &[Word]) {
        let (exit, [failed, leave, done]) = (self.call_function(id, key), [(); 3].map(|()| self.emit.cold_block()));
        let goes_on = self.emit.block();
        self.emit.branch(exit, failed, goes_on);
        self.emit.code.switch_to(failed);
        let (header, depth) = (self.emit.get(offset_of!(Shared, cells)), self.add_to_header(offset_of!(Header, depth)));
        self.emit.branch(depth, leave, done);
        self.emit.code.switch_to(done);
        let stuck = self.emit.plus(header, offset_of!(Header, stuck) as i64);
        self.emit.store_all(stuck, key);
        self.emit.enter(leave);
        self.emit.leave_unless_done(exit);
        self.emit.code.switch_to(goes_on);
    }

    fn header(&mut self, field: usize) -> Word {
        let header = self.emit.get(offset_of!(Shared, cells));
        self.emit.load(header, field)
    }

    /// Adds 1 to a field, and gives what it was.
    fn add_to_header(&mut self, field: usize) -> Word {
        let header = self.emit.get(offset_of!(Shared, cells));
        let before = self.emit.load(header, field);
        let after = self.emit.plus(before, 1);
        self.emit.code.store(Width::Bits64, after, header, field as u32);
        before
    }

    /// The words of the key's result. Where it has none, the code goes to `miss`.
    fn recall(&mut self, results: &Results, key: &[Word], miss: Block) -> Vec<Word> {
        if let Form::Dense(width, start) = results.form {
            let (start, index) = (self.emit.constant(start), self.index_in_array(results, key[0]));
            let cell = self.emit.item(start, index, width);
            self.emit.jump_if_is(cell, Relation::Equal, 0, miss);
            return vec![self.emit.plus(cell, half(width).wrapping_neg())];
        }
        let slot = self.probe(results, key, Some(miss));
        (0..results.words).map(|word| self.emit.load(slot, 8 * (key.len() + word))).collect()
    }

    fn index_in_array(&mut self, results: &Results, key: Word) -> Word {
        let Some((mask, distance)) = results.sizes(self.packing).tiling() else { return key };
        let ([mask, distance], code) = ([mask, distance.into()].map(|n| self.emit.constant(n)), &mut self.emit.code);
        let higher = code.shift_right_unsigned(key, distance);
        let differing = code.xor(higher, key);
        let low = code.and(differing, mask);
        let high = code.shift_left(low, distance);
        [low, high].into_iter().fold(key, |index, bits| code.xor(index, bits))
    }

    fn remember(&mut self, results: &Results, key: &[Word], words: &[Word]) {
        if let Form::Dense(width, start) = results.form {
            let cell = self.emit.plus(words[0], half(width));
            let less = self.emit.plus(cell, -1);
            let is_too_wide = self.emit.is(less, Relation::NotBelow, (u64::MAX >> (64 - width.bits())) as i64);
            self.make_room_if(is_too_wide);
            let index = self.index_in_array(results, key[0]);
            let (start, offset) = (self.emit.constant(start), self.emit.times(index, width.bytes().into()));
            let address = self.emit.code.add(start, offset);
            self.emit.code.store(width, cell, address, 0);
        } else {
            let [count, capacity] =
                [offset_of!(Header, count), offset_of!(Header, capacity)].map(|its| self.header(its));
            let is_full = self.emit.code.compare(Relation::AtLeast, count, capacity);
            self.make_room_if(is_full);
            let (slot, taken) = (self.probe(results, key, None), self.emit.plus(key[0], TAKEN));
            self.emit.store_all(slot, &[&[taken], &key[1..], words].concat());
        }
        self.add_to_header(offset_of!(Header, count));
    }

    /// The code ends if that changes the memo's form.
    fn make_room_if(&mut self, condition: Word) {
        let (grow, goes_on, outdated) = (self.emit.cold_block(), self.emit.block(), self.short_of(Shortage::Profile));
        self.emit.branch(condition, grow, goes_on);
        self.emit.code.switch_to(grow);
        let has_changed = self.emit.ask(MAKE_ROOM, &[]);
        self.emit.branch(has_changed, outdated, goes_on);
        self.emit.code.switch_to(goes_on);
    }

    /// The address of the key's slot, where the code has a `miss` to go to. Otherwise that of the first free one.
    fn probe(&mut self, results: &Results, key: &[Word], miss: Option<Block>) -> Word {
        let fields = [offset_of!(Header, start), offset_of!(Header, shift), offset_of!(Header, mask)];
        let ([start, shift, mask], emit) = (fields.map(|field| self.header(field)), &mut *self.emit);
        let (index, again, other, half) = (emit.code.variable(), emit.block(), emit.block(), emit.constant(32));
        let first = emit.times(key[0], HASH_FACTOR);
        let hash = key[1..].iter().fold(first, |hash, &word| {
            let upper = emit.code.shift_right_unsigned(hash, half);
            let mixed = emit.code.xor(hash, upper);
            let mixed = emit.code.xor(mixed, word);
            emit.times(mixed, HASH_FACTOR)
        });
        let (home, taken) = (emit.code.shift_right_unsigned(hash, shift), emit.plus(key[0], TAKEN));
        emit.yield_to(index, home, again);
        emit.code.switch_to(other);
        let present = emit.code.get(index);
        let following = emit.plus(present, 1);
        let following = emit.code.and(following, mask);
        emit.yield_to(index, following, again);
        emit.code.switch_to(again);
        let present = emit.code.get(index);
        let offset = emit.times(present, 8 * (key.len() + results.words) as i64);
        let slot = emit.code.add(start, offset);
        let head = emit.load(slot, 0);
        let Some(miss) = miss else {
            emit.jump_if(head, other);
            return slot;
        };
        emit.jump_if_is(head, Relation::Equal, 0, miss);
        let differences = key.iter().enumerate().skip(1).fold(emit.code.xor(head, taken), |all, (place, &word)| {
            let its = emit.load(slot, 8 * place);
            let difference = emit.code.xor(its, word);
            emit.code.or(all, difference)
        });
        emit.jump_if(differences, other);
        slot
    }
}

/// The highest bit of a cell.
fn half(width: Width) -> i64 {
    1 << (width.bits() - 1)
}
