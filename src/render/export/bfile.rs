//! A sequence as an OEIS b-file: on each line an index, a space and an integer.

use super::sheet;
use crate::base::{Error, Result};
use crate::value::{Style, Value};

pub fn write(value: &Value) -> Result<String> {
    const OTHERS: &str = "save it as .csv, .json, .md or .tex";
    let terms = sheet::listed(value)?;
    let indices = match value {
        Value::Table(table) => match sheet::ranging(table)[..] {
            [axis] => axis.ticks.clone(),
            _ => return Err(Error::new("a b-file holds one sequence, so its table needs one axis").hint(OTHERS)),
        },
        _ => (0..terms.len()).map(Value::from).collect(),
    };
    let integer = |value: &Value| match value {
        Value::Int(_) | Value::Big(_) => Ok(sheet::text(value, Style::Ascii)),
        _ => Err(Error::new(format!("a b-file holds only integers, and this has {}", value.described())).hint(OTHERS)),
    };
    indices.iter().zip(&terms).map(|(index, term)| Ok(format!("{} {}\n", integer(index)?, integer(term)?))).collect()
}
