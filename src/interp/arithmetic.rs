//! The arithmetic operators on every kind of value.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Host, iterate};
use crate::base::{Error, Result};
use crate::ir::Operator;
use crate::value::{Atom, Detail, Game, Items, MOST_COPIES_WRITTEN_OUT, Record, Term, Value, number};

pub fn apply(host: &mut dyn Host, operator: Operator, left: Value, right: &Value) -> Result<Value> {
    use Operator::{Add, BitAnd, Multiply, Subtract};
    if left.is_number() && right.is_number() {
        let result = number::apply(operator, &left, right)?;
        host.budget().spend((left.words() + right.words() + result.words()) * 4)?;
        return Ok(result);
    }
    let is_game = |value: &Value| value.is_number() || matches!(value, Value::Game(_));
    let is_list = |value: &Value| matches!(value, Value::List(_) | Value::Range(_) | Value::Table(_));
    match (operator, left, right) {
        (Add | Subtract, left, _) if is_game(&left) && is_game(right) => {
            let (g, h) = summands(into_game(left)?, right.as_summand()?)?;
            host.budget().reserve::<Term>(h.terms().len() * 2)?;
            let signed = |game: Game| if operator == Add { game } else { game.negated() };
            let Some((a, b)) = value_of(&g).zip(value_of(&h)) else { return Ok(g.plus(&signed(h)).into()) };
            let value = host.canonical(&BigInt::one(), &a.plus(&signed(b)))?;
            Ok(g.plus(&signed(h)).valued(value))
        }
        (Multiply, times, Value::Game(_)) if times.is_integer() => multiple(host, &times, &right.as_summand()?),
        (Add, left, _)
            if matches!((&left, right), (Value::List(_), _) | (_, Value::List(_)))
                && is_list(&left)
                && is_list(right) =>
        {
            let (front, back) = (into_items(host, left)?, into_items(host, right.clone())?);
            charge::<Value>(host, if Arc::strong_count(&front) == 1 { 0 } else { front.len() } + back.len())?;
            Ok(Value::List(front.joined(&back)))
        }
        (Add, Value::Text(mut front), Value::Text(back)) => {
            charge::<char>(host, if Arc::strong_count(&front) == 1 { 0 } else { front.len() } + back.len())?;
            Arc::make_mut(&mut front).extend_from_slice(back);
            Ok(Value::Text(front))
        }
        (Multiply, left @ (Value::List(_) | Value::Text(_)), times) if times.is_number() => repeat(host, &left, times),
        (Multiply, times, Value::List(_) | Value::Text(_)) if times.is_number() => repeat(host, right, &times),
        (Add | Subtract | BitAnd, Value::Set(a), Value::Set(b)) => {
            charge::<Value>(host, a.len() + b.len())?;
            Ok(match operator {
                Add => Value::set([&a[..], &b[..]].concat()),
                _ => Value::set(
                    a.iter().filter(|x| b.binary_search(x).is_ok() == (operator == BitAnd)).cloned().collect(),
                ),
            })
        }
        (Add, Value::Record(ref a), Value::Record(b))
            if let (Detail::Plot(a), Detail::Plot(b)) = (&a.detail, &b.detail) =>
        {
            a.plus(b).map(Record::plot)
        }
        (_, left, _) => Err(mismatch(operator, &left, right)),
    }
}

/// A scoring game adds only to others, and to `zero`. The number 0 stands for that, as an empty `sum` gives it.
fn summands(g: Game, h: Game) -> Result<(Game, Game)> {
    if g.is_scoring() == h.is_scoring() {
        return Ok((g, h));
    }
    let (scoring, other) = if g.is_scoring() { (&g, &h) } else { (&h, &g) };
    if !other.terms().iter().all(Term::is_zero) {
        let message =
            format!("{} is a scoring game and {} is not, so they have no sum", scoring.brief(), other.brief());
        return Err(
            Error::new(message).hint("a scoring game adds to scoring games; for a head start add to `score(g)`")
        );
    }
    Ok(if g.is_scoring() { (g, Game::sum([])) } else { (Game::sum([]), h) })
}

/// The value of a game without positions, as a short sum.
fn value_of(game: &Game) -> Option<Game> {
    game.value()
        .map(|value| Atom::Value(value.clone()).into())
        .or_else(|| game.terms().is_empty().then(|| game.clone()))
}

pub fn negate(host: &mut dyn Host, value: &Value) -> Result<Value> {
    match value {
        Value::Game(_) => multiple(host, &Value::Int(-1), &value.as_summand()?),
        _ if value.is_number() => number::negate(value),
        _ => Err(value.is_not("a number or a game")),
    }
}

/// Keeps a sum unshared, so that adding to it takes constant time.
fn into_game(value: Value) -> Result<Game> {
    match value {
        // A longer sum has been checked as it was built.
        Value::Game(game) if game.terms().len() > 8 && !game.is_misere() => Ok(game),
        _ => value.as_summand(),
    }
}

fn into_items(host: &mut dyn Host, value: Value) -> Result<Arc<Items>> {
    if let Value::List(items) = value { Ok(items) } else { Ok(Items::new(iterate::to_vec(host, &value)?)) }
}

/// Pays the time and checks the memory for `count` new items.
fn charge<T>(host: &dyn Host, count: usize) -> Result<()> {
    host.budget().reserve::<T>(count)?;
    host.budget().spend(count)
}

fn multiple(host: &mut dyn Host, times: &Value, game: &Game) -> Result<Value> {
    let times = times.as_integer()?;
    let value = game.value().is_some().then(|| host.canonical(&times, game)).transpose()?;
    if let Some(value) = value.clone().filter(|_| times.is_zero()) {
        return Ok(value.into());
    }
    let written_out = times.magnitude().to_usize().filter(|&copies| copies <= MOST_COPIES_WRITTEN_OUT);
    charge::<Term>(host, game.terms().len() * written_out.unwrap_or(1))?;
    let sum = if times.is_negative() { game.negated() } else { game.clone() }.times(times.magnitude());
    Ok(value.map_or_else(|| sum.clone().into(), |value| sum.clone().valued(value)))
}

fn repeat(host: &mut dyn Host, sequence: &Value, times: &Value) -> Result<Value> {
    fn cycled<T: Clone>(host: &dyn Host, items: &[T], times: usize) -> Result<Vec<T>> {
        let count = items.len().saturating_mul(times);
        charge::<T>(host, count)?;
        let mut all = Vec::with_capacity(count);
        while all.len() < count {
            all.extend_from_slice(items);
            host.budget().spend(items.len())?;
        }
        Ok(all)
    }
    let times = times.as_count()?;
    match sequence {
        Value::Text(text) => Ok(Value::Text(Arc::new(cycled(host, text, times)?.into()))),
        _ => Ok(Value::list(cycled(host, sequence.items().map_or(&[], |items| items), times)?)),
    }
}

#[cold]
fn mismatch(operator: Operator, left: &Value, right: &Value) -> Error {
    let either = |is: fn(&Value) -> bool| is(left) || is(right);
    let hint = match (operator, left, right) {
        (Operator::Multiply, Value::Game(_), Value::Int(_) | Value::Big(_)) => {
            Some("a multiple of a game is written `3 * g`")
        }
        (Operator::Xor, ..) if either(|v| matches!(v, Value::Game(_))) => {
            Some("add games with `+`, or xor their `grundy` values")
        }
        (Operator::Xor, Value::Bool(_), Value::Bool(_)) => Some("for booleans write `a != b`"),
        (Operator::BitAnd, Value::Bool(_), Value::Bool(_)) => Some("for booleans write `and`"),
        _ if either(|v| matches!(v, Value::Bool(_))) => Some("`int(b)` turns a boolean into 1 or 0"),
        _ if either(|v| matches!(v, Value::Ruleset(_))) => Some("call a ruleset to get a position, as in `Nim(3)`"),
        (Operator::Add, ..) if either(|v| matches!(v, Value::Text(_))) => {
            Some("`str(x)` turns any value into a string")
        }
        (Operator::Add | Operator::Subtract, Value::Set(_), _) => {
            Some("to add or remove one item write `s + {x}` or `s - {x}`")
        }
        (Operator::Add, Value::List(_), _) => Some("to add one item write `xs + [x]`"),
        (_, Value::Tuple(_), _) => Some("tuples have no arithmetic: write out each entry, as in `(x + a, y + b)`"),
        _ => None,
    };
    Error::new(format!("`{}` does not apply to {} and {}", operator.sign(), left.described(), right.described()))
        .maybe_hint(hint)
}
