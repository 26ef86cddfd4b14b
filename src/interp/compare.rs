//! The language's comparisons, in which games go by value.

use std::cmp::Ordering;

use super::{Constraints, Host, iterate};
use crate::base::{Error, Result, stack};
use crate::ir::Comparison;
use crate::value::{Dict, Items, PositionStream, Value};

#[inline]
pub fn holds(host: &mut dyn Host, comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
    match (comparison, left, right) {
        (Comparison::In, ..) => contains(host, right, left),
        (Comparison::NotIn, ..) => contains(host, right, left).map(|found| !found),
        (_, Value::Int(a), Value::Int(b)) => Ok(comparison.holds(a.cmp(b))),
        (Comparison::Equal | Comparison::Unequal, Value::Game(g), Value::Game(h)) if g.is_misere() && h.is_misere() => {
            Ok(host.are_equal_in_misere_play(g, h)? == (comparison == Comparison::Equal))
        }
        (_, Value::Game(_), _) | (_, _, Value::Game(_)) if is_game(left) && is_game(right) => {
            let order = host.compare(&left.as_game()?, &right.as_game()?)?;
            Ok(order.map_or(comparison == Comparison::Unequal, |order| comparison.holds(order)))
        }
        (Comparison::Equal | Comparison::Unequal, ..) => {
            let same = match (left, right) {
                (Value::None, other) | (other, Value::None) => matches!(other, Value::None),
                (Value::Game(_), _) | (_, Value::Game(_)) => return Err(unlike(left, right)),
                _ => equal(host, &member(left.clone())?, &member(right.clone())?)?,
            };
            Ok(same == (comparison == Comparison::Equal))
        }
        _ => Ok(comparison.holds(strict_order(left, right)?)),
    }
}

fn is_game(value: &Value) -> bool {
    value.is_number() || matches!(value, Value::Game(_))
}

/// A value as it stands in a set, beside `in`, or inside a collection under `==`.
pub fn member(value: Value) -> Result<Value> {
    match &value {
        _ if !value.holds_game() => Ok(value),
        Value::Game(game) if game.terms().is_empty() && !game.is_misere() => Ok(Value::Int(0)),
        Value::Game(game) if game.is_misere_value() => Ok(value),
        Value::Game(game) if let Some(value) = game.value() => match value.is_unique() {
            true => Ok(value.clone().into()),
            false => Err(Error::new(format!("{} has no simplest form, so only `==` can compare it", game.brief()))),
        },
        Value::Game(game) => Err(Error::new(format!(
            "`{}` cannot be compared inside a collection: games compare by value, and every P-position equals 0",
            game.brief()
        ))
        .hint("use `coords(p)` to tell positions apart, or `value(g)` or `grundy(g)` to compare their values")),
        Value::Dict(dict) => {
            let values = stack::deep(|| dict.values.iter().cloned().map(member).collect::<Result<_>>())?;
            Ok(Value::Dict(
                Dict { keys: dict.keys.clone(), values: Items::new(values), is_group: dict.is_group }.into(),
            ))
        }
        _ => {
            let items = value.items().map_or(&[][..], |items| items);
            let members = stack::deep(|| items.iter().cloned().map(member).collect::<Result<Vec<_>>>())?;
            Ok(match value {
                Value::Tuple(_) => Value::tuple(members),
                Value::Set(_) => value,
                _ => Value::list(members),
            })
        }
    }
}

/// Both are members already.
fn equal(host: &mut dyn Host, a: &Value, b: &Value) -> Result<bool> {
    use Value::{Builtin, Closure, Definition, List, Positions, Range, Set, Table, Tuple};
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok(a == b),
        (Value::None, _) | (_, Value::None) => Ok(a == b),
        (Tuple(x), Tuple(y)) | (List(x), List(y)) => {
            host.budget().spend(x.len())?;
            if x.len() != y.len() || std::sync::Arc::ptr_eq(x, y) {
                return Ok(x.len() == y.len());
            }
            for (x, y) in x.iter().zip(y.iter()) {
                if !stack::deep(|| equal(host, x, y))? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (Set(x), Set(y)) => {
            if let (Some(x), Some(y)) = (x.last(), y.last()) {
                stack::deep(|| equal(host, x, y))?;
            }
            Ok(a == b)
        }
        (Value::Dict(x), Value::Dict(y)) => equal(host, &x.pairs().collect(), &y.pairs().collect()),
        (Value::Text(_), Value::Grid(_)) | (Value::Grid(_), Value::Text(_)) => Ok(a == b),
        (Range(x), Range(y)) => Ok(x == y || (x.start >= x.end && y.start >= y.end)),
        // A range may be too long to list.
        (List(items), Range(range)) | (Range(range), List(items))
            if range.start < range.end && &range.end - &range.start != items.len().into() =>
        {
            Ok(false)
        }
        (List(_) | Range(_) | Table(_) | Positions(_), List(_) | Range(_) | Table(_) | Positions(_)) => {
            let (a, b) = (Value::list(iterate::to_vec(host, a)?), Value::list(iterate::to_vec(host, b)?));
            equal(host, &a, &b)
        }
        (Definition(_) | Closure(_) | Builtin(_), Definition(_) | Closure(_) | Builtin(_)) => Ok(a == b),
        _ if (is_game(a) && is_game(b)) || std::mem::discriminant(a) == std::mem::discriminant(b) => Ok(a == b),
        _ => Err(unlike(a, b)),
    }
}

#[cold]
fn unlike(a: &Value, b: &Value) -> Error {
    let hint = match (a, b) {
        (Value::Game(_), Value::Outcome(_)) | (Value::Outcome(_), Value::Game(_)) => {
            Some("ask for the outcome first: `outcome(g) == P`")
        }
        (Value::Game(_), Value::Tuple(_)) | (Value::Tuple(_), Value::Game(_)) => {
            Some("`coords(p)` gives a position's coordinates")
        }
        (Value::Dict(_), _) | (_, Value::Dict(_)) => Some("`list(d)` gives its pairs"),
        _ if a.items().is_some() && b.items().is_some() => Some("`list(xs)` and `set(xs)` convert between collections"),
        _ => None,
    };
    Error::new(format!("cannot compare {} with {}", a.described(), b.described())).maybe_hint(hint)
}

/// The order of `<`, `min` and `max`: of numbers, and lexicographic for strings, tuples and lists.
pub fn strict_order(a: &Value, b: &Value) -> Result<Ordering> {
    match (a, b) {
        (Value::Text(_), Value::Text(_)) => Ok(a.cmp(b)),
        _ if a.is_number() && b.is_number() => Ok(a.cmp(b)),
        (Value::Tuple(x), Value::Tuple(y)) | (Value::List(x), Value::List(y)) => {
            for (x, y) in x.iter().zip(y.iter()) {
                match stack::deep(|| strict_order(x, y))? {
                    Ordering::Equal => {}
                    order => return Ok(order),
                }
            }
            Ok(x.len().cmp(&y.len()))
        }
        (Value::Set(_), Value::Set(_)) => {
            Err(Error::new("sets have no order").hint("for inclusion write `a - b == {}`"))
        }
        _ => Err(Error::new(format!("{} and {} have no order", a.described(), b.described()))),
    }
}

/// The items are sorted by kind too, so the last one shows whether the kinds are unlike.
pub fn is_among(host: &mut dyn Host, ascending: &[Value], item: &Value) -> Result<bool> {
    let Some(last) = ascending.last() else { return Ok(false) };
    if ascending.binary_search(item).is_ok() || equal(host, item, last)? {
        return Ok(true);
    } else if !may_equal_a_list(item) && !may_equal_a_list(last) {
        return Ok(false);
    }
    ascending.iter().try_fold(false, |is_found, other| Ok(is_found || equal(host, item, other)?))
}

/// Whether it is or holds what equals the list of its items, and is not sorted beside that list.
fn may_equal_a_list(value: &Value) -> bool {
    match value {
        Value::Range(_) | Value::Table(_) | Value::Positions(_) => true,
        Value::Tuple(items) | Value::List(items) => stack::deep(|| items.iter().any(may_equal_a_list)),
        _ => false,
    }
}

fn contains(host: &mut dyn Host, collection: &Value, item: &Value) -> Result<bool> {
    let item = member(item.clone())?;
    match (collection, &item) {
        (_, Value::Text(part)) if let Some(text) = collection.letters() => {
            Ok(text.iter().collect::<String>().contains(&part.iter().collect::<String>()))
        }
        (Value::Range(_) | Value::Naturals, _) if !item.is_integer() => {
            equal(host, &item, &Value::Int(0)).map(|_| false)
        }
        (Value::Range(range), _) => Ok((&range.start..&range.end).contains(&&*item.as_integer()?)),
        (Value::Naturals, _) => Ok(!item.is_negative()),
        (Value::Positions(stream), _) => {
            let PositionStream { ruleset, bounds } = &**stream;
            let coords = match &item {
                Value::Tuple(coords) if ruleset.arity() > 1 => coords,
                _ => std::slice::from_ref(&item),
            };
            if coords.len() != ruleset.arity() || !coords.iter().all(Value::is_integer) {
                return Err(item.is_not(&format!("the coordinates of `{}`", ruleset.signature())));
            }
            let is_inside = |(coord, bound): (&Value, &Option<i64>)| {
                !coord.is_negative() && bound.is_none_or(|bound| *coord <= Value::Int(bound))
            };
            Ok(coords.iter().zip(bounds).all(is_inside) && Constraints::of(ruleset).admit(host, coords)?)
        }
        (Value::Set(items), _) => is_among(host, items, &item),
        (Value::Dict(dict), _) => is_among(host, &dict.keys, &item),
        _ => {
            let members = member(collection.clone())?;
            let items = members.items().ok_or_else(|| match collection {
                Value::Text(_) => unlike(&item, collection),
                _ => collection.is_not("a collection"),
            })?;
            host.budget().spend(items.len())?;
            for other in items.iter() {
                if equal(host, &item, other)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}
