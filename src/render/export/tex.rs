//! A sheet as a LaTeX `tabular` that needs no package.

use super::sheet::{self, Sheet};
use crate::base::{Error, Result, words};
use crate::render::latex::{limits, math, prose};
use crate::value::{Style, Value};

/// TeX never breaks a `tabular`. One of up to this many rows can be shrunk to a page, and a longer one is cut.
const MOST_ROWS: usize = 120;
const ROWS_A_PAGE: usize = 40;
/// The points between two columns.
const GAP: f64 = 12.0;
/// The words of TeX's memory that an empty cell takes.
const CELL_MEMORY: usize = 70;

pub fn write(sheet: &Sheet) -> Result<String> {
    let refusal = |message: String| Error::too_large(message).hint("save fewer or shorter columns, or save it as .csv");
    let width = |column: usize| {
        let cells = sheet.rows.iter().chain([&sheet.header]).map(|row| sheet::text(&row[column], Style::Unicode));
        GAP + cells.map(|text| limits::width(&text)).fold(0.0, f64::max)
    };
    if (0..sheet.header.len()).map(width).sum::<f64>() > limits::LENGTH {
        return Err(refusal("this table is too wide for TeX".to_owned()));
    }
    let (keys, others) = ("r".repeat(sheet.keys), "r".repeat(sheet.header.len() - sheet.keys));
    let bar = if keys.is_empty() || others.is_empty() { "" } else { "|" };
    let header = Vec::from_iter(sheet.header.iter().map(heading));
    let tabular = |rows: &[Vec<Value>], held_at_once: usize| {
        let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(cell))));
        let memory: usize = rows.iter().chain([&header]).flatten().map(|tex| CELL_MEMORY + limits::memory(tex)).sum();
        if let Some(excess) = limits::excess(memory * held_at_once) {
            return Err(refusal(format!("this table is too large for TeX: {excess}")));
        }
        let line = |cells: &Vec<String>| words::join(cells, " & ") + " \\\\\n";
        let (header, rows) = (line(&header), rows.iter().map(line).collect::<String>());
        Ok(format!("\\begin{{tabular}}{{{keys}{bar}{others}}}\n{header}\\hline\n{rows}\\end{{tabular}}\n"))
    };
    if sheet.rows.len() <= MOST_ROWS {
        return tabular(&sheet.rows, 1);
    }
    // TeX lets go of a page only once it has set the next.
    let pages: Result<Vec<String>> = sheet.rows.chunks(ROWS_A_PAGE).map(|rows| tabular(rows, 2)).collect();
    Ok(pages?.join("\n"))
}

/// A name of one letter is a variable.
fn heading(value: &Value) -> String {
    let text = sheet::text(value, Style::Unicode);
    let is_variable = |name: &str| name.len() == 1 && name.starts_with(|c: char| c.is_ascii_alphabetic());
    if text.split(" \\ ").all(is_variable) { format!("${}$", text.replace('\\', r"\backslash")) } else { cell(value) }
}

fn cell(value: &Value) -> String {
    let text = sheet::text(value, Style::Unicode);
    match value {
        Value::None => text,
        Value::Outcome(_) => format!(r"$\mathcal{{{text}}}$"),
        // The braces keep a `*` or `[` from being read as part of the `\\` before it.
        _ if value.letters().is_some() || text.contains('"') => format!("{{{}}}", prose(&text)),
        _ => format!("${}$", math(&text)),
    }
}
