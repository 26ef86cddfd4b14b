//! A sheet as a LaTeX `tabular` that needs no package.

use super::sheet::{self, Sheet};
use crate::base::words;
use crate::render::latex::{math, prose};
use crate::value::{Style, Value};

pub fn write(sheet: &Sheet) -> String {
    let (keys, others) = ("r".repeat(sheet.keys), "r".repeat(sheet.header.len() - sheet.keys));
    let bar = if keys.is_empty() || others.is_empty() { "" } else { "|" };
    let line = |cells: Vec<String>| words::join(cells, " & ") + " \\\\\n";
    let rows: String = sheet.rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
    let header = line(sheet.header.iter().map(heading).collect());
    format!("\\begin{{tabular}}{{{keys}{bar}{others}}}\n{header}\\hline\n{rows}\\end{{tabular}}\n")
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
