//! Equality, hashing and a total order, all by structure. The order is the one in which sets iterate.
//!
//! Sets go by `==`, under which a grid is its string, and a table its cells. A program can still tell those apart, so
//! whatever is remembered for a value is kept under its [`Identity`].

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Closure, Game, Items, Position, Record, Ruleset, Table, Value, Written, number};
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

/// How alike two values must be to count as one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    /// As members of a set.
    Equal,
    /// No program can tell them apart.
    Identical,
}

/// A value as a key that only an identical value finds.
#[derive(Clone)]
pub struct Identity(pub Value);

impl Ord for Identity {
    fn cmp(&self, other: &Identity) -> Ordering {
        self.0.compare(&other.0, Likeness::Identical)
    }
}

impl Hash for Identity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        self.compare(other, Likeness::Equal)
    }
}

impl Value {
    #[inline]
    pub fn is_identical(&self, other: &Value) -> bool {
        self.compare(other, Likeness::Identical).is_eq()
    }

    #[inline]
    fn compare(&self, other: &Value, likeness: Likeness) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            _ => self.compare_kinds(other, likeness),
        }
    }

    fn compare_kinds(&self, other: &Value, likeness: Likeness) -> Ordering {
        use Value::*;
        let is_grid = |value: &Value| likeness == Likeness::Identical && matches!(value, Grid(_));
        match (self, other) {
            (Int(_) | Big(_) | Fraction(_) | Surd(_), Int(_) | Big(_) | Fraction(_) | Surd(_)) => {
                number::compare(self, other)
            }
            (Bool(a), Bool(b)) => a.cmp(b),
            (Text(_) | Grid(_), Text(_) | Grid(_)) => {
                (self.letters(), is_grid(self)).cmp(&(other.letters(), is_grid(other)))
            }
            (Tuple(a), Tuple(b)) | (List(a), List(b)) | (Set(a), Set(b)) => compare_items(a, b, likeness),
            (Dict(a), Dict(b)) => (a.is_group.cmp(&b.is_group))
                .then_with(|| compare_items(&a.keys, &b.keys, likeness))
                .then_with(|| compare_items(&a.values, &b.values, likeness)),
            (Range(a), Range(b)) => a.cmp(b),
            (Outcome(a), Outcome(b)) => a.cmp(b),
            (Game(a), Game(b)) => a.cmp_as_written(b),
            (Ruleset(a), Ruleset(b)) => a.cmp(b),
            (Definition(a), Definition(b)) => a.id.cmp(&b.id),
            (Closure(a), Closure(b)) => {
                a.origin().cmp(&b.origin()).then_with(|| compare_items(&a.captured, &b.captured, Likeness::Identical))
            }
            (Builtin(a), Builtin(b)) => a.cmp(b),
            (Record(a), Record(b)) if !Arc::ptr_eq(a, b) => stack::deep(|| a.compare(b, likeness)),
            (Table(a), Table(b)) if !Arc::ptr_eq(a, b) => a.compare(b, likeness),
            (Positions(a), Positions(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

fn lexicographic<T>(a: &[T], b: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Ordering {
    a.iter().zip(b).map(|(a, b)| compare(a, b)).find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
}

fn compare_items(a: &Arc<Items>, b: &Arc<Items>, likeness: Likeness) -> Ordering {
    if Arc::ptr_eq(a, b) { Ordering::Equal } else { stack::deep(|| lexicographic(a, b, |a, b| a.compare(b, likeness))) }
}

impl Record {
    fn compare(&self, other: &Record, likeness: Likeness) -> Ordering {
        let by_field = |a: &(&str, Value), b: &(&str, Value)| a.0.cmp(b.0).then_with(|| a.1.compare(&b.1, likeness));
        (self.name.cmp(other.name))
            .then_with(|| lexicographic(&self.fields, &other.fields, by_field))
            .then_with(|| self.substance().compare(&other.substance(), likeness))
            .then_with(|| match likeness {
                Likeness::Equal => Ordering::Equal,
                Likeness::Identical => self.wording().compare(&other.wording(), likeness),
            })
    }
}

impl Table {
    fn compare(&self, other: &Table, likeness: Likeness) -> Ordering {
        self.cells.compare(&other.cells, likeness).then_with(|| match likeness {
            Likeness::Equal => Ordering::Equal,
            Likeness::Identical => self.headings().compare(&other.headings(), likeness),
        })
    }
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
            Value::Game(game) => stack::deep(|| game.terms().hash(state)),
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
        ids.then_with(|| compare_items(self.parameters(), other.parameters(), Likeness::Identical))
    }
}

impl Hash for Ruleset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.definition().id, self.parameters().digest()).hash(state);
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Position) -> Ordering {
        let by_coords = || lexicographic(&self.coords, &other.coords, |a, b| a.compare(b, Likeness::Identical));
        self.ruleset.cmp(&other.ruleset).then_with(by_coords)
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.ruleset, &self.coords).hash(state);
    }
}

impl Ord for Written {
    fn cmp(&self, other: &Written) -> Ordering {
        if std::ptr::eq(self, other) {
            return Ordering::Equal;
        }
        let by_side = |a: &Vec<Game>, b: &Vec<Game>| lexicographic(a, b, Game::cmp_as_written);
        (self.value.cmp(&other.value))
            .then(self.outline().cmp(&other.outline()))
            .then_with(|| lexicographic(&self.options, &other.options, by_side))
    }
}

impl Game {
    /// As a value, whose `parts` a program can read in their order.
    fn cmp_as_written(&self, other: &Game) -> Ordering {
        stack::deep(|| (self.is_misere(), self.terms()).cmp(&(other.is_misere(), other.terms())))
    }
}

/// As a position of a search, in which sums that differ only in order are one.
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

equal_by_order!(Value, Identity, Ruleset, Position, Game, Written);
