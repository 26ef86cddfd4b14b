//! `read_numbers`: the rows of a contest's input, a b-file or a spreadsheet.

use std::collections::BTreeMap;

use super::grouping::{self, Grouping};
use super::lines::{self, Line, Lines, UNBREAKABLE};
use super::{Flaw, comments, headings};
use crate::base::files::{Decoded, UNDECODED};
use crate::base::{Budget, Error, Result, words};
use crate::value::Value;

/// More lines of text than this are no title and header.
const MOST_HEADINGS: usize = 30;

pub fn of_numbers(file: &Decoded, budget: &Budget) -> Result<Value> {
    budget.reserve::<u8>(file.text.len())?;
    let text: String = file.text.lines().flat_map(|line| [comments::without_comment(line), "\n"]).collect();
    let separator = lines::separator_of_numbers(&text).unwrap_or(',');
    let (mut lines, mut line) = (Lines::of(&text, separator), Line::default());
    let (mut grouping, mut columns) = (Grouping::new(separator), Columns::default());
    let (mut rows, mut skipped, mut widest) = (vec![], vec![], 0);
    while lines.read(&mut line, budget)? {
        if line.other().is_some() {
            if !rows.is_empty() || skipped.len() == MOST_HEADINGS {
                return Err(not_a_number(file, if rows.is_empty() { &skipped[0] } else { &line }));
            }
            skipped.push(std::mem::take(&mut line));
            continue;
        }
        if rows.is_empty() {
            if let Some(row) = headings::possible_row(&skipped, &line) {
                return Err(not_a_number(file, row).note("this line may be a row, so it is not skipped as a heading"));
            }
            skipped.last().inspect(|header| grouping.expect_width(header));
        }
        grouping.observe(&line).map_err(|flaw| flaw.in_file(file))?;
        columns.observe(&line);
        widest = widest.max(line.words.len());
        rows.push(Value::list(line.words.drain(..).map(|word| word.number.unwrap_or_default()).collect()));
    }
    if let Some(first) = skipped.first().filter(|_| rows.is_empty()) {
        return Err(not_a_number(file, first).note("the file has text, and no row of numbers"));
    } else if let Some((place, cell)) = comments::lone_overflow(&file.text).filter(|_| widest <= 1) {
        return Err(error_cell(place, cell).in_file(file));
    }
    grouping.finish().and_then(|()| columns.finish()).map_err(|flaw| flaw.in_file(file))?;
    Ok(Value::list(rows))
}

fn error_cell(place: usize, cell: &str) -> Flaw {
    let message = format!("`{}` is not a number, and may be a spreadsheet's error cell", words::clip(cell, 40));
    Flaw { place, message, hint: "mend the cell, or keep it as text with `read_rows`; a comment starts with `# `" }
}

fn not_a_number(file: &Decoded, line: &Line) -> Error {
    if file.is_damaged && line.words.iter().any(|word| word.text.contains(UNDECODED)) {
        return file.undecoded(line.place);
    }
    let (place, word) = (line.place, line.other().map_or("", |word| word.text.trim_matches('"')));
    let has_decimal_comma = word.match_indices(',').any(|(at, _)| lines::is_between_digits(word, at..at + 1));
    let message = format!("`{}` is not a number", words::clip(word, 40));
    let flaw = if word.starts_with('#') {
        error_cell(place, word)
    } else if has_decimal_comma && !lines::has_word(word) {
        grouping::decimal_comma(place, word)
    } else if word.contains(UNBREAKABLE) {
        Flaw { place, message, hint: "write a number without spaces between its digits" }
    } else {
        Flaw { place, message, hint: "start a comment or a title with `#`; for a file with words, use `read_rows`" }
    };
    flaw.in_file(file)
}

/// Finds an empty cell that would move the numbers after it to other columns.
#[derive(Default)]
struct Columns {
    /// For each column, whether a row has a number in it.
    filled: Vec<bool>,
    /// For each column, the first line that leaves it empty and goes on.
    gaps: BTreeMap<usize, usize>,
}

impl Columns {
    fn observe(&mut self, line: &Line) {
        self.filled.resize(self.filled.len().max(line.cells.len()), false);
        let mut next = 0;
        for word in &line.words {
            (next..word.column).for_each(|column| _ = self.gaps.entry(column).or_insert(line.place));
            (self.filled[word.column], next) = (true, word.column + 1);
        }
    }

    fn finish(self) -> std::result::Result<(), Flaw> {
        let gap = self.gaps.into_iter().filter(|(column, _)| self.filled[*column]).min_by_key(|(_, place)| *place);
        gap.map_or(Ok(()), |(column, place)| {
            let message = format!("cell {} is empty, so the numbers after it would change columns", column + 1);
            Err(Flaw { place, message, hint: "fill the cell, or keep it as \"\" with `read_rows`" })
        })
    }
}
