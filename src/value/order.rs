//! Equality, hashing and a total order, all by structure. The order is the one in which sets iterate.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Closure, Game, Items, Ruleset, Value, Written, number};
use crate::base::{hash_of, stack};

impl Value {
    fn rank(&self) -> u8 {
        match self {
            Value::None => 0,
            Value::Bool(_) => 1,
            Value::Int(_) | Value::Big(_) | Value::Fraction(_) | Value::Surd(_) => 2,
            Value::Game(_) => 3,
            Value::Outcome(_) => 4,
            Value::Text(_) | Value::Grid(_) => 5,
            Value::Tuple(_) => 6,
            Value::List(_) => 7,
            Value::Set(_) => 8,
            Value::Range(_) => 9,
            Value::Ruleset(_) => 10,
            Value::Definition(_) => 11,
            Value::Closure(_) => 12,
            Value::Builtin(_) => 13,
            Value::Record(_) => 14,
            Value::Table(_) => 15,
            Value::Positions(_) => 16,
            Value::Naturals => 17,
            Value::Dict(_) => 18,
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        use Value::*;
        match (self, other) {
            (Int(a), Int(b)) => a.cmp(b),
            (Int(_) | Big(_) | Fraction(_) | Surd(_), Int(_) | Big(_) | Fraction(_) | Surd(_)) => {
                number::compare(self, other)
            }
            (Bool(a), Bool(b)) => a.cmp(b),
            (Text(_) | Grid(_), Text(_) | Grid(_)) => self.letters().cmp(&other.letters()),
            (Tuple(a), Tuple(b)) | (List(a), List(b)) | (Set(a), Set(b)) => compare_items(a, b),
            (Dict(a), Dict(b)) => (a.is_group.cmp(&b.is_group))
                .then_with(|| compare_items(&a.keys, &b.keys))
                .then_with(|| compare_items(&a.values, &b.values)),
            (Range(a), Range(b)) => a.cmp(b),
            (Outcome(a), Outcome(b)) => a.cmp(b),
            (Game(a), Game(b)) => a.cmp(b),
            (Ruleset(a), Ruleset(b)) => a.cmp(b),
            (Definition(a), Definition(b)) => a.id.cmp(&b.id),
            (Closure(a), Closure(b)) => {
                a.origin().cmp(&b.origin()).then_with(|| compare_items(&a.captured, &b.captured))
            }
            (Builtin(a), Builtin(b)) => a.cmp(b),
            (Record(a), Record(b)) => (a.name, &a.fields).cmp(&(b.name, &b.fields)),
            (Table(a), Table(b)) => a.cells.cmp(&b.cells),
            (Positions(a), Positions(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

fn compare_items(a: &Arc<Items>, b: &Arc<Items>) -> Ordering {
    if Arc::ptr_eq(a, b) { Ordering::Equal } else { stack::deep(|| a[..].cmp(&b[..])) }
}

impl Closure {
    fn origin(&self) -> (u64, usize, usize) {
        (self.owner.id, self.function.body.span.start(), self.function.body.span.end())
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Int(n) => return n.hash(state),
            Value::None | Value::Naturals => {}
            Value::Bool(truth) => truth.hash(state),
            Value::Big(n) => n.hash(state),
            Value::Fraction(q) => (q.numer(), q.denom()).hash(state),
            Value::Surd(surd) => surd.hash(state),
            Value::Text(_) | Value::Grid(_) => self.letters().hash(state),
            Value::Tuple(items) | Value::List(items) | Value::Set(items) => items.digest().hash(state),
            Value::Dict(dict) => (dict.keys.digest(), dict.values.digest()).hash(state),
            Value::Range(range) => range.hash(state),
            Value::Outcome(outcome) => outcome.hash(state),
            Value::Game(game) => game.hash(state),
            Value::Ruleset(ruleset) => ruleset.hash(state),
            Value::Definition(linked) => linked.id.hash(state),
            Value::Closure(closure) => (closure.origin(), closure.captured.digest()).hash(state),
            Value::Builtin(builtin) => builtin.hash(state),
            Value::Record(record) => record.fields.hash(state),
            Value::Table(table) => table.cells.hash(state),
            Value::Positions(stream) => stream.hash(state),
        }
        self.rank().hash(state);
    }
}

impl Ord for Ruleset {
    fn cmp(&self, other: &Ruleset) -> Ordering {
        let ids = (self.definition().id, self.is_misere(), self.lengths(), self.free()).cmp(&(
            other.definition().id,
            other.is_misere(),
            other.lengths(),
            other.free(),
        ));
        ids.then_with(|| compare_items(self.parameters(), other.parameters()))
    }
}

impl Hash for Ruleset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.definition().id, self.parameters().digest()).hash(state);
    }
}

/// Sums that differ only in order are one position.
impl Ord for Game {
    fn cmp(&self, other: &Game) -> Ordering {
        stack::deep(|| (self.is_misere(), self.sorted_terms()).cmp(&(other.is_misere(), other.sorted_terms())))
    }
}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        stack::deep(|| self.terms().iter().map(hash_of).fold(0, u64::wrapping_add)).hash(state);
    }
}

macro_rules! equal_by_order {
    ($($kind:ty),*) => {$(
        impl PartialOrd for $kind {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $kind {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $kind {}
    )*};
}

equal_by_order!(Value, Ruleset, Game, Written);
