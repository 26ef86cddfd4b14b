//! Finds an item in a constant collection, or a key in a constant dict.

use std::sync::Arc;

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::stop::{UNSUPPORTED, Written, supported};
use crate::base::stack;
use crate::jit::types::{INT, Type};
use crate::shape::{Interval, Op, Term};
use crate::value::{Dict, Value};

/// The longest table that is made to find items by a key.
pub const MAX_INDEX_KEYS: i64 = 1 << 22;
/// A shorter constant list is scanned, not indexed.
pub const LEAST_INDEXED: usize = 12;
const ZERO: Term = Term::Const(0);
/// A hash has 31 bits, so that no step of it overflows.
const HASH_MASK: i64 = (1 << 31) - 1;
const HASH_FACTOR: i64 = 1_000_003;

impl Compiler<'_> {
    /// The place of the item among the constants, or their number if it is none of them.
    pub fn place_among(&mut self, constants: &[Value], item: &Typed) -> Written<Term> {
        let small = |key: &Value| key.small().filter(|key| (0..MAX_INDEX_KEYS).contains(key));
        match constants.iter().map(small).collect::<Option<Vec<i64>>>().filter(|keys| keys.is_sorted()) {
            Some(keys) if let (Type::Int(_), Some(&last)) = (&item.kind, keys.last()) => {
                let mut places = vec![keys.len() as i64; last as usize + 3];
                keys.iter().enumerate().rev().for_each(|(place, &key)| places[key as usize + 1] = place as i64);
                let key = item.words[0].clone().apply(Op::Max, Term::Const(-1)).apply(Op::Min, Term::Const(last + 1));
                let (key, places) = (self.fix(key.plus(1)), Term::Const(self.emit.buffer(places)));
                Ok(self.load(&places, &key, &Type::Int(Interval::new(0, keys.len() as i128))).words.remove(0))
            }
            _ => self.place_by_hash(constants, item),
        }
    }

    fn place_by_hash(&mut self, constants: &[Value], item: &Typed) -> Written<Term> {
        let hashes = constants.iter().map(|constant| self.hash_of_constant(0, constant)).collect::<Option<Vec<_>>>();
        let (buckets, hashes) = match hashes.filter(|_| is_hashed(&item.kind)) {
            Some(hashes) => (2 * constants.len() as i64 + 1, hashes),
            None => (1, vec![0; constants.len()]),
        };
        let mut entries = Vec::from_iter(hashes.iter().map(|hash| hash % buckets).zip(0..constants.len()));
        entries.sort_unstable();
        let starts: Arc<[i64]> =
            (0..=buckets).map(|bucket| entries.partition_point(|&(own, _)| own < bucket) as i64).collect();
        let hash = if buckets > 1 { self.hash(ZERO, item)? } else { ZERO };
        let bucket = self.apply(&hash, Op::REMAINDER, &Term::Const(buckets));
        let [first, end] = [0, 1].map(|step| self.fix(Term::Item(bucket.clone().plus(step).into(), starts.clone())));
        let entry = |&(_, place): &(i64, usize)| Value::tuple(vec![constants[place].clone(), place.into()]);
        let entries = self.typed(&Datum::Known(entries.iter().map(entry).collect()))?;
        let entries = self.slice(&entries, &first, Some(&end))?;
        let (found, done, missing) = (self.variable(&ZERO), self.emit.block(), constants.len() as i64);
        self.each(&entries.into(), false, &mut |this, entry, _| {
            let parts = supported(this.typed(&entry)?.parts(this.room.set_words))?;
            let is_same = this.equal(item, &parts[0])?;
            this.assign(found, &parts[1].words[0]);
            this.demand(&is_same.not(), done);
            Ok(())
        })?;
        self.assign(found, &Term::Const(missing));
        self.emit.enter(done);
        Ok(self.current(found, Interval::new(0, missing.into())))
    }

    /// What [`Compiler::hash`] gives for an equal value.
    fn hash_of_constant(&self, before: i64, constant: &Value) -> Option<i64> {
        let step = |hash: i64, word: i64| (hash * HASH_FACTOR + (word & HASH_MASK)) & HASH_MASK;
        match constant {
            Value::Int(n) => Some(step(before, *n)),
            Value::Text(text) => {
                Some(text.iter().map(|&letter| self.sites.representation.letter(letter)).fold(before, step))
            }
            Value::Tuple(items) | Value::List(items) | Value::Set(items) => {
                items.iter().try_fold(before, |hash, item| stack::deep(|| self.hash_of_constant(hash, item)))
            }
            _ => None,
        }
    }

    fn hash(&mut self, before: Term, value: &Typed) -> Written<Term> {
        let masked = |term: Term| term.apply(Op::AND, Term::Const(HASH_MASK));
        if let Type::Int(_) | Type::Letter = value.kind {
            let scaled = before.apply(Op::MULTIPLY, Term::Const(HASH_FACTOR));
            return Ok(self.fix(masked(scaled.apply(Op::ADD, masked(value.words[0].clone())))));
        } else if let Some(parts) = value.parts(self.room.set_words) {
            return parts.iter().try_fold(before, |hash, part| self.hash(hash, part));
        }
        let (hash, range) = (self.variable(&before), Interval::new(0, HASH_MASK.into()));
        self.each(&value.clone().into(), false, &mut |this, item, _| {
            let (before, item) = (this.current(hash, range), this.typed(&item)?);
            this.hash(before, &item).map(|after| this.assign(hash, &after))
        })?;
        Ok(self.current(hash, range))
    }

    pub fn look_up(&mut self, dict: &Dict, indices: &[Typed]) -> Written<Typed> {
        let ([key], false) = (indices, dict.keys.is_empty()) else { return Err(UNSUPPORTED) };
        let place = self.place_among(&dict.keys, key)?;
        let (values, last) =
            (Datum::Known(Value::List(dict.values.clone())), Term::Const(dict.values.len() as i64 - 1));
        // A missing key leads past the values. In a dict that is the interpreter's error, and in a group an empty list.
        if !dict.is_group {
            return self.index(&values, &[Typed { kind: INT, words: vec![place] }]);
        }
        let nearest = self.apply(&place, Op::Min, &last);
        let mut list = self.index(&values, &[Typed { kind: INT, words: vec![nearest] }])?;
        supported(matches!(list.kind, Type::List(_)).then_some(()))?;
        list.words[1] = self.fix(place.at_most(last).choose(list.words[1].clone(), ZERO));
        Ok(list)
    }
}

fn is_hashed(kind: &Type) -> bool {
    match kind {
        Type::Int(_) | Type::Letter | Type::Text => true,
        Type::List(item) | Type::Set(item) => is_hashed(item),
        Type::Tuple(parts) => parts.iter().all(is_hashed),
        _ => false,
    }
}
