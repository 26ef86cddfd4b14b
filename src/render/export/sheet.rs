//! A table or a list as rows and columns.

use std::slice;

use num_traits::ToPrimitive;

use super::MOST_BYTES;
use crate::base::{Error, Result, words};
use crate::value::{Axis, Origin, Style, Table, Value};

/// A range takes no memory until it is listed.
const LONGEST_RANGE: usize = 10_000_000;

pub struct Sheet {
    pub header: Vec<Value>,
    /// Each is as long as the header.
    pub rows: Vec<Vec<Value>>,
    /// How many of the first columns say where a row's values belong.
    pub keys: usize,
}

impl Sheet {
    pub fn of(value: &Value) -> Result<Sheet> {
        if let Value::Table(table) = value {
            return Ok(Sheet::of_table(table));
        }
        let sheet = Sheet::of_list(listed(value)?);
        Ok(match value.items().and_then(|items| items.origin.as_deref()) {
            Some(Origin::Columns(names)) => Sheet {
                header: names.iter().map(|name| Value::text(name)).collect(),
                keys: sheet.keys.min(names.len()),
                ..sheet
            },
            _ => sheet,
        })
    }

    fn of_list(list: Vec<Value>) -> Sheet {
        let width = list.first().and_then(Value::items).map_or(0, |first| first.len());
        if width > 0 && list.iter().all(|row| row.items().is_some_and(|row| row.len() == width)) {
            let name = |index: usize| match width {
                ..=3 => Value::text(["x", "y", "z"][index]),
                _ => Value::text(&format!("x{}", index + 1)),
            };
            let rows = list.iter().map(|row| items(row).to_vec()).collect();
            return Sheet { header: (0..width).map(name).collect(), rows, keys: 0 };
        }
        let rows = list.into_iter().enumerate().map(|(index, item)| vec![index.into(), item]).collect();
        Sheet { header: vec![Value::text("n"), Value::text("value")], rows, keys: 1 }
    }

    /// Two axes make a grid. Any other number of them makes a row for each cell.
    fn of_table(table: &Table) -> Sheet {
        let axes = ranging(table);
        if let [down, across] = axes[..] {
            let corner = Value::text(&format!("{} \\ {}", down.name, across.name));
            let row = |label: &Value, cells: &[Value]| [slice::from_ref(label), cells].concat();
            let rows = down.ticks.iter().zip(items(&table.cells)).map(|(tick, cells)| row(tick, items(cells)));
            return Sheet { header: row(&corner, &across.ticks), rows: rows.collect(), keys: 1 };
        }
        let header = axes.iter().map(|axis| &*axis.name).chain([&*table.quantity]).map(Value::text).collect();
        let mut rows = vec![];
        flatten(&axes, &table.cells, &[], &mut rows);
        Sheet { header, rows, keys: axes.len() }
    }
}

fn flatten(axes: &[&Axis], cells: &Value, chosen: &[Value], rows: &mut Vec<Vec<Value>>) {
    let with = |last: &Value| [chosen, slice::from_ref(last)].concat();
    match axes {
        [] => rows.push(with(cells)),
        [axis, rest @ ..] => {
            for (tick, inner) in axis.ticks.iter().zip(items(cells)) {
                flatten(rest, inner, &with(tick), rows);
            }
        }
    }
}

pub fn ranging(table: &Table) -> Vec<&Axis> {
    table.axes.iter().filter(|axis| axis.ranges).collect()
}

/// The items of a collection or a range.
pub fn listed(value: &Value) -> Result<Vec<Value>> {
    let Value::Range(range) = value else { return Ok(items(value).to_vec()) };
    match range.len().to_usize() {
        Some(length @ ..=LONGEST_RANGE) => Ok((0..length).map(|step| (&range.start + step).into()).collect()),
        _ => {
            let limit = words::plural(LONGEST_RANGE, "item");
            Err(Error::too_large(format!("the range {} is too long to save: the limit is {limit}", value.brief())))
        }
    }
}

/// A cell is blank where no position exists.
pub fn text(cell: &Value, style: Style) -> String {
    if matches!(cell, Value::None) { String::new() } else { cell.printed(style, MOST_BYTES).0 }
}

fn items(value: &Value) -> &[Value] {
    value.items().map_or(&[], |items| items)
}
