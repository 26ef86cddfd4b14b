//! Finds an item in a constant collection, or a key in a constant dict.

use std::sync::Arc;

use super::compiler::{Compiler, UNSUPPORTED, Written};
use super::types::{Datum, INT, Type, Typed, opposite};
use crate::base::stack;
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
                let place = |key| keys.binary_search(&key).unwrap_or(keys.len()) as i64;
                let key = item.words[0].clone().apply(Op::Max, Term::Const(-1)).apply(Op::Min, Term::Const(last + 1));
                let key = self.fix(key.plus(1));
                Ok(self.fix(Term::Item(key.into(), (-1..=last + 1).map(place).collect())))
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
            let parts = this.typed(&entry)?.parts(this.room.set_words).unwrap_or_default();
            let is_same = this.equal(item, &parts[0])?;
            this.assign(found, &parts[1].words[0]);
            this.demand(&opposite(is_same), done);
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
            Value::Text(text) => Some(text.iter().map(|&letter| self.letter(letter)).fold(before, step)),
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
        let [key] = indices else { return Err(UNSUPPORTED) };
        let place = self.place_among(&dict.keys, key)?;
        // A missing key leads past the values: in a group to an empty list, and in a dict to the interpreter's error.
        let values = dict.values.iter().cloned().chain(dict.is_group.then(|| Value::list(vec![])));
        self.index(&Datum::Known(values.collect()), &[Typed { kind: INT, words: vec![place] }])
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
