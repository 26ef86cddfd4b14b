//! A sequence as an OEIS b-file: on each line an index, a space and an integer.

use super::sheet;
use crate::base::{Error, Result};
use crate::value::{Style, Value};

fn pair(term: &Value) -> Option<(Value, Value)> {
    match term {
        Value::Tuple(items) | Value::List(items) if let [index, term] = &items[..] => {
            Some((index.clone(), term.clone()))
        }
        _ => None,
    }
}

/// The indices are a table's own, the first of each pair in a list of pairs, or else 0, 1, 2 and so on.
pub fn write(value: &Value) -> Result<String> {
    const OTHERS: &str = "save it as .csv, .json, .md or .tex";
    let mut terms = sheet::listed(value)?;
    let indices = match value {
        Value::Table(table) => match sheet::ranging(table)[..] {
            [axis] => axis.ticks.clone(),
            _ => return Err(Error::new("a b-file holds one sequence, so its table needs one axis").hint(OTHERS)),
        },
        _ if let Some(pairs) = terms.iter().map(pair).collect::<Option<Vec<_>>>() => {
            let indices;
            (indices, terms) = pairs.into_iter().unzip();
            indices
        }
        _ => (0..terms.len()).map(Value::from).collect(),
    };
    let integer = |value: &Value| match value {
        Value::Int(_) | Value::Big(_) => Ok(sheet::text(value, Style::Ascii)),
        _ => Err(Error::new(format!("a b-file holds only integers, and this has {}", value.described())).hint(OTHERS)),
    };
    let line = |(index, term)| Ok(format!("{} {}\n", integer(index)?, integer(term)?));
    let text = indices.iter().zip(&terms).map(line).collect::<Result<_>>()?;
    for (index, next) in indices.iter().zip(indices.iter().skip(1)) {
        if *next.as_integer()? != &*index.as_integer()? + 1 {
            let message = format!("a b-file's indices go up by one, and {} follows {}", next.brief(), index.brief());
            return Err(Error::new(message).hint(format!("give each index once and in order, or {OTHERS}")));
        }
    }
    Ok(text)
}
