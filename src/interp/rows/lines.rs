//! Cuts a text into lines, cells and words.
//!
//! The `csv` crate knows one separator, and does not tell which cells were quoted. These files may also split at spaces.

use std::ops::Range;

use super::number;
use crate::base::files::UNDECODED;
use crate::base::{Budget, Result};
use crate::value::Value;

/// Spaces that join the digits of one number.
pub const UNBREAKABLE: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2009}'];
/// A leading apostrophe is how `save` keeps a fraction from becoming a date.
pub const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
/// A file that has several of these splits into cells at the first.
const SEPARATORS: [char; 3] = [';', '\t', ','];

/// What stands between two spaces or separators, or in double quotes.
pub struct Word<'a> {
    /// As written.
    pub text: &'a str,
    /// What stands between the last word and this one.
    pub gap: &'a str,
    pub column: usize,
    pub number: Option<Value>,
}

/// What stands between two of the file's separators.
pub struct Cell<'a> {
    pub text: &'a str,
    words: Range<usize>,
}

/// It goes on past a line end in double quotes.
#[derive(Default)]
pub struct Line<'a> {
    /// Counted from 1.
    pub place: usize,
    pub words: Vec<Word<'a>>,
    pub cells: Vec<Cell<'a>>,
}

impl<'a> Line<'a> {
    pub fn words_of(&self, cell: &Cell) -> &[Word<'a>] {
        &self.words[cell.words.clone()]
    }

    pub fn filled_cells(&self) -> impl Iterator<Item = &Cell<'a>> {
        self.cells.iter().filter(|cell| !cell.words.is_empty())
    }

    /// The first word that is no number.
    pub fn other(&self) -> Option<&Word<'a>> {
        self.words.iter().find(|word| word.number.is_none())
    }

    /// Where separators stand between words, a space does not end a cell: `New York,3`.
    pub fn has_whole_cells(&self) -> bool {
        self.cells.len() > 1 && self.other().is_some()
    }
}

/// Whether it has two letters. A byte that did not decode is most likely one.
pub fn has_word(text: &str) -> bool {
    text.chars().filter(|&c| c.is_alphabetic() || c == UNDECODED).nth(1).is_some()
}

pub fn is_between_digits(text: &str, sign: Range<usize>) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text[..sign.start].ends_with(is_digit) && text[sign.end..].starts_with(is_digit)
}

/// Not in quotes, and not as a tab that only indents or follows a comma.
fn uses(line: &str, sign: char) -> bool {
    let mut unquoted = line.trim().split('"').step_by(2);
    unquoted.any(|part| part.match_indices(sign).any(|(at, _)| sign != '\t' || !part[..at].ends_with([',', '\t'])))
}

/// Excel takes a first line such as `sep=;` to name the separator. With it comes the text after that line.
fn declared_separator(text: &str) -> Option<(char, &str)> {
    let rest = text.strip_prefix("sep=")?;
    SEPARATORS.into_iter().find_map(|sign| Some((sign, rest.strip_prefix(sign)?.strip_prefix('\n')?)))
}

/// The one that is declared, or else what stands between the cells of the lines that have no words.
pub fn separator_of_numbers(text: &str) -> Option<char> {
    let has_letter = |line: &str| line.contains(|c: char| c == UNDECODED || (c.is_alphabetic() && !"eE".contains(c)));
    let is_used = |&sign: &char| text.contains(sign) && text.lines().any(|line| uses(line, sign) && !has_letter(line));
    declared_separator(text).map(|(sign, _)| sign).or_else(|| SEPARATORS.into_iter().find(is_used))
}

/// What stands between the cells of the most lines.
pub fn commonest_separator(text: &str) -> char {
    let count = |&sign: &char| text.lines().filter(|line| uses(line, sign)).count();
    SEPARATORS.into_iter().rev().max_by_key(count).filter(|sign| count(sign) > 0).unwrap_or(',')
}

pub struct Lines<'a> {
    rest: &'a str,
    separator: char,
    passed: usize,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str, separator: char) -> Lines<'a> {
        let (rest, passed) = declared_separator(text).map_or((text, 0), |(_, rest)| (rest, 1));
        Lines { rest, separator, passed }
    }

    /// Fills in the next line that is not blank, and gives whether there was one.
    pub fn read(&mut self, line: &mut Line<'a>, budget: &Budget) -> Result<bool> {
        line.words.clear();
        while line.words.is_empty() && !self.rest.is_empty() {
            line.place = self.passed + 1;
            let first = self.rest.split('\n').next().unwrap_or("");
            let length = match in_brackets(first) {
                Some(inner) => self.cut(inner, line, budget).map(|_| first.len())?,
                None => self.cut(self.rest, line, budget)?,
            };
            self.passed += 1 + self.rest[..length].bytes().filter(|&byte| byte == b'\n').count();
            self.rest = self.rest.get(length + 1..).unwrap_or("");
        }
        Ok(!line.words.is_empty())
    }

    /// Gives the length of the line.
    fn cut(&self, text: &'a str, line: &mut Line<'a>, budget: &Budget) -> Result<usize> {
        line.cells.clear();
        let (mut at, mut cell_start, mut word_end, mut first_word) = (0, 0, 0, 0);
        loop {
            let next = text[at..].chars().next().unwrap_or('\n');
            if next == self.separator || next == '\n' {
                budget.spend(4)?;
                line.cells.push(Cell { text: text[cell_start..at].trim(), words: first_word..line.words.len() });
                if next == '\n' {
                    return Ok(at);
                }
                (cell_start, first_word) = (at + 1, line.words.len());
            }
            if ends_word(next) {
                at += next.len_utf8();
                continue;
            }
            let word = quoted(&text[at..]).unwrap_or_else(|| plain(&text[at..]));
            budget.spend(4 + word.len())?;
            if word != "\"\"" {
                let number = number::parse(
                    word.trim_matches(|c: char| !c.is_ascii_digit() && (c == ' ' || QUOTES.contains(&c))),
                );
                line.words.push(Word { text: word, gap: &text[word_end..at], column: line.cells.len(), number });
                word_end = at + word.len();
            }
            at += word.len();
        }
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';')
}

fn plain(text: &str) -> &str {
    let is_joint = |at: usize, c: char| UNBREAKABLE.contains(&c) && is_between_digits(text, at..at + c.len_utf8());
    &text[..text.char_indices().find(|&(at, c)| ends_word(c) && !is_joint(at, c)).map_or(text.len(), |(at, _)| at)]
}

/// The word in double quotes at the start, with them. Inside it, a quote is doubled.
pub fn quoted(text: &str) -> Option<&str> {
    let mut rest = text;
    while let Some(inner) = rest.strip_prefix('"') {
        rest = inner.split_once('"')?.1;
    }
    (rest.len() < text.len() && rest.chars().next().is_none_or(ends_word)).then(|| &text[..text.len() - rest.len()])
}

/// The inside of a line such as `(0, 1),`. An accountant's `(5)` is negative, so round brackets need two items.
fn in_brackets(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let closer = if line.starts_with('(') { ')' } else { line.starts_with('[').then_some(']')? };
    let inner = line[1..].trim_end_matches(ends_word).strip_suffix(closer)?.trim();
    let is_row = !inner.is_empty() && (closer == ']' || inner.contains(ends_word));
    (is_row && !inner.contains(['(', ')', '[', ']'])).then_some(inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    #[test]
    fn lines_keep_their_places_past_blank_ones_and_quotes() {
        let (mut lines, mut line) = (Lines::of("\n,,\n\"a\n\"\"b\", c d\n[1,2],\n\"e", ','), Line::default());
        let mut found = vec![];
        while lines.read(&mut line, &Budget::new(Limits::default())).unwrap() {
            found.push((line.place, Vec::from_iter(line.cells.iter().map(|cell| cell.text))));
        }
        assert_eq!(found, [(3, vec!["\"a\n\"\"b\"", "c d"]), (5, vec!["1", "2"]), (6, vec!["\"e"])]);
    }
}
