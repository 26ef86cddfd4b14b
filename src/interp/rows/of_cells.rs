//! `read_rows`: rows of numbers and strings.

use super::grouping::Grouping;
use super::lines::{self, Cell, Line, Lines, Word};
use crate::base::files::Decoded;
use crate::base::{Budget, Result};
use crate::value::Value;

pub fn of_cells(file: &Decoded, budget: &Budget) -> Result<Value> {
    let text = file.whole_text()?;
    budget.reserve::<char>(text.len())?;
    let separator = lines::separator_of_numbers(text).unwrap_or_else(|| lines::commonest_separator(text));
    let (mut lines, mut line, mut grouping) = (Lines::of(text, separator), Line::default(), Grouping::new(separator));
    let (mut rows, mut columns) = (vec![], 0);
    while lines.read(&mut line, budget)? {
        grouping.observe(&line).map_err(|flaw| flaw.in_file(file))?;
        columns = line.words.last().map_or(0, |last| last.column + 1).max(columns);
        rows.push((items(&line), line.cells.len()));
    }
    grouping.finish().map_err(|flaw| flaw.in_file(file))?;
    // Separators past the last column that has anything in it make no cells.
    let row = |(mut items, cells): (Vec<Value>, usize)| {
        items.truncate(items.len() - cells.saturating_sub(columns));
        Value::list(items)
    };
    Ok(rows.into_iter().map(row).collect())
}

fn items(line: &Line) -> Vec<Value> {
    let (mut items, has_whole_cells) = (Vec::with_capacity(line.words.len()), line.has_whole_cells());
    for cell @ Cell { text, .. } in &line.cells {
        match line.words_of(cell) {
            [] => items.push(string(text)),
            [only] if only.text == *text => items.push(item(only)),
            _ if has_whole_cells => items.push(string(text)),
            words => items.extend(words.iter().map(item)),
        }
    }
    items
}

fn item(word: &Word) -> Value {
    word.number.clone().unwrap_or_else(|| string(word.text))
}

/// Without its quotes, or the apostrophe with which `save` keeps it from becoming a formula or a date.
fn string(cell: &str) -> Value {
    let between =
        |(opener, closer)| cell.strip_prefix(opener)?.strip_suffix(closer).filter(|its| !its.contains(closer));
    let text = match lines::quoted(cell) {
        Some(whole) if whole == cell => &cell[1..cell.len() - 1].replace("\"\"", "\""),
        _ => [('\'', '\''), ('“', '”')].into_iter().find_map(between).unwrap_or(cell),
    };
    let is_guarded = |rest: &&str| {
        rest.starts_with(['=', '+', '-', '@'])
            || (rest.contains(['/', '-']) && rest.chars().all(|c| c.is_ascii_digit() || "/- ".contains(c)))
    };
    Value::text(text.strip_prefix('\'').filter(is_guarded).unwrap_or(text))
}
