//! Tells a title and a header from rows that have a slip or a name in them.

use super::comments::is_error_cell;
use super::lines::{Line, QUOTES, Word, has_word};
use super::number::SIGNS;

/// What programs write in place of a number.
const MISSING: [&str; 8] = ["na", "n/a", "nan", "null", "none", "inf", "infinity", "missing"];

fn bare<'a>(word: &Word<'a>) -> &'a str {
    word.text.trim_matches(QUOTES).trim_start_matches(SIGNS)
}

/// Such as `$5`, and any number.
fn is_figure(word: &Word) -> bool {
    let has_letter = word.text.contains(char::is_alphabetic) || has_word(word.text);
    word.number.is_some() || (word.text.contains(char::is_numeric) && !has_letter)
}

/// LibreOffice writes some errors as `Err:502`.
fn is_failure(word: &Word) -> bool {
    is_error_cell(bare(word)) || bare(word).strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// A line with words, above the first row of numbers.
struct Heading<'a> {
    line: &'a Line<'a>,
    first_row: &'a Line<'a>,
}

impl Heading<'_> {
    fn has_columns(&self) -> bool {
        self.first_row.filled_cells().nth(1).is_some()
    }

    fn has_as_many_words(&self) -> bool {
        self.line.words.len() == self.first_row.words.len()
    }

    /// Whether it is as wide as the first row.
    fn fits(&self) -> bool {
        match self.has_columns() {
            true => self.line.filled_cells().count() == self.first_row.filled_cells().count(),
            false => self.has_as_many_words(),
        }
    }

    /// `save` heads a table of two axes with `x \ y` and the values of `y`.
    fn names_two_axes(&self) -> bool {
        matches!(self.line.words_of(&self.line.cells[0]), [_, sign, _] if sign.text == "\\")
    }

    fn has_figure_as_item(&self) -> bool {
        let Line { words, cells, .. } = self.line;
        if self.has_columns() && self.line.filled_cells().nth(1).is_some() {
            return cells.iter().any(|cell| matches!(self.line.words_of(cell), [only] if is_figure(only)));
        }
        let numbers = words.iter().filter(|word| word.number.is_some()).count();
        let has_figure = words.iter().any(is_figure);
        (has_figure && !words.iter().any(|word| has_word(word.text)))
            || (!self.has_columns() && ((has_figure && self.fits()) || 2 * numbers >= words.len()))
    }

    fn may_be_row(&self) -> bool {
        let words = &self.line.words;
        let starts_with_digit = bare(&words[0]).starts_with(char::is_numeric);
        let is_prose = words.iter().any(|word| has_word(word.text));
        words.iter().any(is_failure)
            || words.iter().all(|word| MISSING.contains(&&*bare(word).to_lowercase()) || word.text == "[]")
            || (starts_with_digit && (!is_prose || self.has_as_many_words()))
            || (self.has_figure_as_item() && !self.names_two_axes())
    }

    /// A title may be as wide as the rows by chance, but it reads as a phrase.
    fn is_header(&self) -> bool {
        let first = bare(&self.line.words[0]);
        let is_phrase = match self.has_columns() {
            true => self.line.cells.iter().any(|cell| self.line.words_of(cell).len() > 1),
            false => has_word(first) && !first.starts_with(char::is_lowercase),
        };
        self.fits() && !is_phrase
    }
}

/// The first of these lines that must not be skipped.
pub fn possible_row<'a>(lines: &'a [Line<'a>], first_row: &'a Line<'a>) -> Option<&'a Line<'a>> {
    let mut is_under_header = false;
    lines.iter().find(|&line| {
        let heading = Heading { line, first_row };
        let is_underline = !line.words.iter().any(|word| word.text.contains(char::is_alphanumeric));
        let is_second_header = is_under_header && heading.fits() && !is_underline;
        is_under_header |= heading.is_header();
        is_second_header || heading.may_be_row()
    })
}
