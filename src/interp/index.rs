//! Square brackets: items, slices, and the parameters of a ruleset.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{Host, Values, collections, compare, iterate};
use crate::base::{Error, Result, words};
use crate::value::{Grid, Position, Range, Ruleset, Value};

pub fn get(host: &mut dyn Host, operand: &Value, indices: &[Value]) -> Result<Value> {
    match (operand, indices) {
        (Value::Definition(linked), _) if let Some(game) = linked.game() => {
            if indices.len() != game.parameters {
                let wanted = words::plural(game.parameters, "parameter");
                return Err(Error::new(format!("`{}` takes {wanted}, not {}", linked.heading(), indices.len()))
                    .maybe_hint(
                        (game.parameters == 1).then_some("several numbers make one parameter as a set: `[{1, 3, 4}]`"),
                    ));
            }
            Ok(Value::Ruleset(Ruleset::new(linked.clone(), indices.to_vec())))
        }
        (Value::Table(table), _) => {
            indices.iter().try_fold(table.cells.clone(), |cells, index| get(host, &cells, std::slice::from_ref(index)))
        }
        (Value::Dict(dict), _) => {
            // `d[x, y]` is `d[(x, y)]`.
            let key = compare::member(Position::coords_value(indices))?;
            compare::is_among(host, &dict.keys, &key)
                .map_err(|error| error.note("a key must be of the kind of the others"))?;
            dict.get(&key).ok_or_else(|| {
                Error::new(format!("this dict has no key {}", key.brief())).hint("`key in d` tells whether it has one")
            })
        }
        (Value::Grid(_), _) | (Value::Text(_), [_, _]) => {
            let grid = operand.as_grid()?;
            Ok(Value::Text(Arc::new(grid.text[cell(&grid, indices)?..][..1].into())))
        }
        (Value::Positions(_), _) => {
            let listed = Value::list(iterate::to_vec(host, operand)?);
            get(host, &listed, indices)
        }
        (Value::Tuple(_) | Value::List(_) | Value::Text(_) | Value::Range(_), [Value::Range(range)]) => {
            host.budget().spend(range.len().to_u16().unwrap_or(u16::MAX).into())?;
            slice(operand, &collections::size(host, operand)?, range)
        }
        (Value::Tuple(items) | Value::List(items), [index]) => Ok(items[offset(index, items.len())?].clone()),
        (Value::Text(text), [index]) => Ok(Value::Text(Arc::new(text[offset(index, text.len())?..][..1].into()))),
        (Value::Range(range), [index]) => match index.as_integer()? {
            n if n.is_negative() || *n >= range.len() => Err(out_of_range(index, &range.len())),
            n => Ok((&range.start + &*n).into()),
        },
        (Value::Tuple(_) | Value::List(_) | Value::Text(_) | Value::Range(_), _) => {
            Err(Error::new(format!("{} takes one index", operand.kind())).hint("write `xs[i][j]`"))
        }
        (Value::Ruleset(ruleset), _) => Err(Error::new(format!("`{}` takes no further parameters", ruleset.brief()))
            .hint(format!("coordinates go in round brackets: `{}`", ruleset.signature()))),
        (Value::Set(_), _) => {
            Err(Error::new("a set has no index").hint("`list(s)` gives its items in ascending order"))
        }
        (Value::Game(_), _) => Err(Error::new("a game has no index").hint("write `coords(p)[i]` or `parts(g)[i]`")),
        _ => Err(operand.is_not("a list, tuple or string")),
    }
}

/// `a[start..]`.
pub fn tail(host: &mut dyn Host, operand: &Value, start: &Value) -> Result<Value> {
    let range = Range { start: start.as_integer()?.into_owned(), end: collections::size(host, operand)? };
    get(host, operand, &[Value::Range(Arc::new(range))])
}

/// Where in its text a grid has the cell `[row, column]`. A strip needs no row.
fn cell(grid: &Grid, indices: &[Value]) -> Result<usize> {
    match indices {
        [row, column] => Ok(grid.offset(offset(row, grid.rows())?, offset(column, grid.columns)?)),
        [Value::Tuple(pair)] => cell(grid, pair),
        [column] if grid.rows() == 1 => offset(column, grid.columns),
        _ => Err(Error::new("a grid takes two indices").hint("write `b[row, column]`")),
    }
}

/// Checks an index into `length` items.
pub fn offset(index: &Value, length: usize) -> Result<usize> {
    match index {
        Value::Int(n) if (*n as u64) < length as u64 => Ok(*n as usize),
        _ => Err(index.as_integer().err().unwrap_or_else(|| out_of_range(index, &length.into()))),
    }
}

#[cold]
fn out_of_range(index: &Value, length: &BigInt) -> Error {
    Error::new(format!("the index {} is out of range for a length of {length}", index.brief())).hint(
        if index.is_negative() {
            "there are no negative indices; `last(xs)` gives the last item"
        } else {
            "indices start at 0"
        },
    )
}

fn slice(operand: &Value, length: &BigInt, range: &Arc<Range>) -> Result<Value> {
    if [&range.start, &range.end].into_iter().any(|end| end.is_negative() || end > length) {
        return Err(out_of_range(&Value::Range(range.clone()), length).hint("`a..b` includes b, and `a..<b` does not"));
    }
    let end = (&range.end).max(&range.start);
    let part = || range.start.to_usize().unwrap_or(0)..end.to_usize().unwrap_or(0);
    Ok(match operand {
        Value::Range(whole) => {
            Value::Range(Arc::new(Range { start: &whole.start + &range.start, end: &whole.start + end }))
        }
        Value::Text(text) => Value::Text(Arc::new(text[part()].into())),
        Value::Tuple(items) => Value::tuple(items[part()].to_vec()),
        _ => operand.items().map_or(&[][..], |items| &items[part()]).iter().cloned().collect(),
    })
}

/// `whole` with the part at the end of `path` changed.
pub fn update(whole: Value, path: &[Values], change: &mut dyn FnMut(Value) -> Result<Value>) -> Result<Value> {
    let Some((indices, deeper)) = path.split_first() else { return change(whole) };
    let is_tuple = matches!(whole, Value::Tuple(_));
    match (whole, &indices[..]) {
        (Value::List(items) | Value::Tuple(items), [index]) => {
            let at = offset(index, items.len())?;
            let mut items = items.into_vec();
            items[at] = update(std::mem::take(&mut items[at]), deeper, change)?;
            Ok(if is_tuple { Value::tuple(items) } else { Value::list(items) })
        }
        (Value::Text(mut text), [index]) => {
            let at = offset(index, text.len())?;
            Arc::make_mut(&mut text)[at] = changed_letter(text[at], deeper, change)?;
            Ok(Value::Text(text))
        }
        (Value::Grid(mut grid), _) => {
            let at = cell(&grid, indices)?;
            match changed_letter(grid.text[at], deeper, change)? {
                letter if Grid::can_hold(letter) => Arc::make_mut(&mut grid).text[at] = letter,
                _ => return Err(Error::new("a bar or a line end separates rows, and cannot stand in a cell")),
            }
            Ok(Value::Grid(grid))
        }
        (whole, [_]) => Err(whole.is_not("a list to update")),
        (whole, _) => Err(Error::new(format!("{} takes one index", whole.kind())).hint("write `xs[i][j]`")),
    }
}

fn changed_letter(old: char, path: &[Values], change: &mut dyn FnMut(Value) -> Result<Value>) -> Result<char> {
    let new = update(Value::Text(Arc::new([old][..].into())), path, change)?;
    match new.as_text().map(|text| &text[..]) {
        Ok([letter]) => Ok(*letter),
        _ => Err(new.is_not("a string of one letter")),
    }
}
