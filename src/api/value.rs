//! Values as a caller sees them.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::FORMAT;
use crate::base::{Budget, Error, Result, stack, words};
use crate::interp::member;
use crate::render::table;
use crate::theory;
use crate::value::{self as own, Detail, Dict, Range};

/// Deeper data would overflow the stack of a caller that walks or drops it.
const MAX_DEPTH: usize = 200;
const MOST_CELLS_IN_HTML: usize = 10_000;

/// A value of the language.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `none`.
    None,
    /// `true` or `false`.
    Bool(bool),
    /// An integer of any size.
    Integer(BigInt),
    /// A rational number. One that a session gives is never whole.
    Fraction(BigRational),
    /// A string. It is never read as code.
    Text(String),
    /// A tuple.
    Tuple(Vec<Value>),
    /// A list.
    List(Vec<Value>),
    /// A set. One that a session gives ascends.
    Set(Vec<Value>),
    /// A dict, as pairs of a key and its value.
    Dict(Vec<(Value, Value)>),
    /// The integers from the start up to, and without, the end.
    Range(std::ops::Range<BigInt>),
    /// Who wins.
    Outcome(Outcome),
    /// Anything else.
    Object(Object),
}

/// Who wins a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player: whoever starts loses.
    P,
    /// The next player.
    N,
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
    /// Nobody: it is a draw.
    D,
}

const OUTCOMES: [(Outcome, theory::Outcome); 5] = {
    use theory::Outcome::{D, L, N, P, R};
    [(Outcome::P, P), (Outcome::N, N), (Outcome::L, L), (Outcome::R, R), (Outcome::D, D)]
};

/// Tells sessions apart, by its address.
pub(super) type Owner = Arc<()>;

/// A game, ruleset, function, record, table, plot, grid or number with a root. It displays as the language shows it, and can
/// be given back to its session. `==` compares how two are written; the language's `==` compares games by value.
#[derive(Clone)]
pub struct Object {
    pub(super) value: own::Value,
    owner: Owner,
}

impl Object {
    pub(super) fn new(value: own::Value, owner: &Owner) -> Object {
        Object { value, owner: owner.clone() }
    }

    /// What it is, such as "a game" or "a table".
    pub fn kind(&self) -> &'static str {
        self.value.kind()
    }

    /// The names of its fields, if it is a record.
    pub fn fields(&self) -> Vec<&'static str> {
        let own::Value::Record(record) = &self.value else { return vec![] };
        record.fields.iter().map(|(name, _)| *name).collect()
    }

    /// The length of each axis that ranges, if it is a table.
    pub fn shape(&self) -> Option<Vec<usize>> {
        let own::Value::Table(table) = &self.value else { return None };
        Some(table.axes.iter().filter(|axis| axis.ranges).map(|axis| axis.ticks.len()).collect())
    }

    /// The cells of a table whose values are integers of 64 bits, with -1 for `none` unless it holds both. The last axis runs fastest.
    pub fn integers(&self) -> Option<Vec<i64>> {
        fn push(cells: &own::Value, axes: usize, all: &mut Vec<Option<i64>>) -> Option<()> {
            match axes {
                0 => (matches!(cells, own::Value::None) || cells.small().is_some()).then(|| all.push(cells.small())),
                _ => cells.items()?.iter().try_for_each(|inner| push(inner, axes - 1, all)),
            }
        }
        let own::Value::Table(table) = &self.value else { return None };
        let mut all = Vec::with_capacity(table.size());
        push(&table.cells, self.shape()?.len(), &mut all)?;
        let is_ambiguous = all.contains(&None) && all.contains(&Some(-1));
        (!is_ambiguous).then(|| all.into_iter().map(|cell| cell.unwrap_or(-1)).collect())
    }

    /// A table of up to 10,000 cells as HTML.
    pub fn html(&self) -> Option<String> {
        let own::Value::Table(its) = &self.value else { return None };
        let grids = (1..=MOST_CELLS_IN_HTML).contains(&its.size()).then(|| FORMAT.grids(its).ok())??;
        Some(table::html(&grids)).filter(|html| !html.is_empty())
    }

    /// Whether its text only draws it in letters, so that a picture says all.
    pub fn is_drawing(&self) -> bool {
        match &self.value {
            own::Value::Record(record) => record.is_drawn() || matches!(record.detail, Detail::Graph(_)),
            other => matches!(other, own::Value::Grid(_) | own::Value::Table(_)),
        }
    }

    /// The value for a session. What rests on definitions means something only in its own.
    pub(super) fn inside(&self, owner: &Owner) -> Result<own::Value> {
        let is_free = match &self.value {
            own::Value::Game(game) => game.value().is_some(),
            other => matches!(other, own::Value::Grid(_) | own::Value::Surd(_)),
        };
        if is_free || Arc::ptr_eq(&self.owner, owner) {
            return Ok(self.value.clone());
        }
        Err(Error::new(format!("{} belongs to another session", self.value.brief()))
            .hint("pass its `value` or its coordinates"))
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Object) -> bool {
        other.inside(&self.owner).is_ok_and(|other| other == self.value)
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(FORMAT.value(&self.value).unwrap_or_else(|_| self.value.brief()).trim_end_matches('\n'))
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.value.brief())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Value {
        Value::Integer(number.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}

fn deeper(depth: usize) -> Result<usize> {
    let refusal = || {
        Error::too_large(format!("this value is nested too deeply: the limit is {}", words::plural(MAX_DEPTH, "level")))
    };
    (depth < MAX_DEPTH).then_some(depth + 1).ok_or_else(refusal)
}

impl Value {
    /// A value that shares its parts can be far larger outside, so each part is charged.
    pub(super) fn outside(value: &own::Value, owner: &Owner, budget: &Budget, depth: usize) -> Result<Value> {
        let one = |item: &own::Value| stack::deep(|| Value::outside(item, owner, budget, deeper(depth)?));
        let all = |items: &[own::Value]| {
            budget.reserve::<Value>(items.len())?;
            items.iter().map(one).collect::<Result<Vec<_>>>()
        };
        budget.spend(value.words())?;
        Ok(match value {
            own::Value::None => Value::None,
            own::Value::Bool(truth) => Value::Bool(*truth),
            own::Value::Int(number) => (*number).into(),
            own::Value::Big(number) => Value::Integer(BigInt::clone(number)),
            own::Value::Fraction(number) => Value::Fraction(BigRational::clone(number)),
            own::Value::Text(text) => budget.spend(text.len()).map(|()| Value::Text(text.iter().collect()))?,
            own::Value::Tuple(items) => Value::Tuple(all(items)?),
            own::Value::List(items) => Value::List(all(items)?),
            own::Value::Set(items) => Value::Set(all(items)?),
            own::Value::Dict(dict) => {
                let pair = |pair: own::Value| pair.items().map(|both| Ok((one(&both[0])?, one(&both[1])?)));
                Value::Dict(dict.pairs().filter_map(pair).collect::<Result<_>>()?)
            }
            own::Value::Range(range) => Value::Range(range.start.clone()..range.end.clone()),
            own::Value::Outcome(outcome) => {
                Value::Outcome(OUTCOMES.iter().find(|(_, its)| its == outcome).map_or(Outcome::D, |its| its.0))
            }
            other => Value::Object(Object::new(other.clone(), owner)),
        })
    }

    /// About what its items take inside a session.
    pub(super) fn bytes(&self) -> usize {
        let one = |item: &Value| size_of::<own::Value>() + stack::deep(|| item.bytes());
        match self {
            Value::Text(text) => text.len(),
            Value::Tuple(items) | Value::List(items) | Value::Set(items) => items.iter().map(one).sum(),
            Value::Dict(pairs) => pairs.iter().map(|(key, value)| one(key) + one(value)).sum(),
            _ => 0,
        }
    }

    pub(super) fn inside(&self, owner: &Owner, budget: &Budget, depth: usize) -> Result<own::Value> {
        let one = |item: &Value| stack::deep(|| item.inside(owner, budget, deeper(depth)?));
        let all = |items: &[Value]| {
            budget.spend(items.len())?;
            budget.reserve::<own::Value>(items.len())?;
            items.iter().map(one).collect::<Result<Vec<_>>>()
        };
        Ok(match self {
            Value::None => own::Value::None,
            Value::Bool(truth) => (*truth).into(),
            Value::Integer(number) => own::number::checked(number.clone())?,
            Value::Fraction(number) if *number.denom() == BigInt::ZERO => {
                return Err(Error::new("this fraction divides by zero"));
            }
            Value::Fraction(number) => number.reduced().into(),
            Value::Text(text) => budget.spend(text.len()).map(|()| own::Value::text(text))?,
            Value::Tuple(items) => own::Value::tuple(all(items)?),
            Value::List(items) => own::Value::list(all(items)?),
            Value::Set(items) => own::Value::set(all(items)?.into_iter().map(member).collect::<Result<_>>()?),
            Value::Dict(pairs) => {
                let pairs = pairs.iter().map(|(key, value)| Ok((member(one(key)?)?, one(value)?)));
                own::Value::Dict(Dict::new(pairs.collect::<Result<_>>()?, false)?.into())
            }
            Value::Range(range) => {
                own::Value::Range(Range { start: range.start.clone(), end: range.end.clone() }.into())
            }
            Value::Outcome(outcome) => own::Value::Outcome(OUTCOMES[*outcome as usize].1),
            Value::Object(object) => object.inside(owner)?,
        })
    }
}
