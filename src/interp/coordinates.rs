//! Checks coordinates against their kinds, and makes positions of them.

use super::{Constraints, Host, boards, iterate};
use crate::base::{Error, Result};
use crate::ir::{Coordinate, Kind};
use crate::value::{Coords, Position, Ruleset, Value};

/// Whether there is a position at these coordinates, which are converted to their kinds.
pub fn exists(host: &mut dyn Host, constraints: &mut Constraints, coords: &mut [Value]) -> Result<bool> {
    let mut pairs = constraints.rules.coordinates.iter().zip(&mut *coords);
    let is_natural =
        pairs.try_fold(true, |so_far, (coordinate, value)| conform(host, coordinate, value).map(|is| is && so_far))?;
    Ok(is_natural && constraints.admit(host, coords)?)
}

/// The position at coordinates that a user gave.
pub fn position(host: &mut dyn Host, ruleset: &Ruleset, mut coords: Coords) -> Result<Position> {
    for (coordinate, value) in ruleset.rules().coordinates.iter().zip(&mut coords) {
        if !conform(host, coordinate, value)? {
            let message =
                format!("`{}` of `{}` cannot be negative: found {}", coordinate.name, ruleset.brief(), value.brief());
            let mark = if coordinate.kind == Kind::List { "any" } else { "int" };
            let hint =
                format!("coordinates hold natural numbers; to allow negative ones write `{}: {mark}`", coordinate.name);
            return Err(Error::new(message).hint(hint));
        }
    }
    boards::check_symbols(host, ruleset, &coords)?;
    let position = Position { ruleset: ruleset.clone(), coords };
    match Constraints::of(ruleset).broken(host, &position.coords)? {
        Some(rule) => Err(Error::new(format!("there is no position {}: it breaks `{}`", position.brief(), rule.text))
            .related(rule.span, "the constraint")),
        None => Ok(position),
    }
}

/// Checks a value against its coordinate's kind, and converts it where that is plain. False if a natural is negative.
#[inline]
pub(super) fn conform(host: &mut dyn Host, coordinate: &Coordinate, value: &mut Value) -> Result<bool> {
    let wrong =
        |value: &Value, wanted: &str| value.is_not(&format!("{wanted} for the coordinate `{}`", coordinate.name));
    match (coordinate.kind, &*value) {
        (Kind::Natural, Value::Int(n)) => Ok(*n >= 0),
        (Kind::Natural, Value::Big(_)) => Ok(!value.is_negative()),
        (Kind::Int, Value::Int(_) | Value::Big(_)) | (Kind::Set, Value::Set(_)) | (Kind::Any, _) => Ok(true),
        (Kind::Natural | Kind::Int, Value::Fraction(_)) => {
            Err(wrong(value, "an integer").hint("`/` is exact; `a // b` and `⌊a / b⌋` round down"))
        }
        (Kind::Natural | Kind::Int, _) => Err(wrong(value, "an integer")
            .hint("mark a coordinate of another kind with `: list`, `: set`, `: grid` or `: any`")),
        (Kind::List, Value::List(items)) => match items.iter().find(|item| !item.is_integer()) {
            Some(item) => {
                Err(wrong(item, "integers in the list").hint("mark the coordinate `: any` to hold other items"))
            }
            None => Ok(!items.iter().any(Value::is_negative)),
        },
        (Kind::List, Value::Range(_)) => {
            *value = Value::list(iterate::to_vec(host, value)?);
            conform(host, coordinate, value)
        }
        (Kind::Set, Value::Range(_)) => {
            *value = Value::set(iterate::to_vec(host, value)?);
            Ok(true)
        }
        (Kind::Grid, _) => {
            *value = Value::Grid(value.as_grid()?);
            Ok(true)
        }
        (Kind::List, _) => Err(wrong(value, "a list")),
        (Kind::Set, _) => Err(wrong(value, "a set")),
    }
}
