//! What the line editor asks of the language: completions and colours.

use std::borrow::Cow;
use std::cell::Cell;

use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};

use super::command::{COMMANDS, Usage};
use super::highlight;
use crate::render::help;
use crate::syntax::tokens::is_name_part;

#[derive(Default)]
pub struct Helper {
    pub colour: bool,
    /// The names in force.
    pub names: Vec<String>,
    /// The lines of this input before the one being edited, each with its line end.
    pub earlier: String,
    /// Whether the line has been entered, so that no bracket stays marked.
    entered: Cell<bool>,
}

impl Helper {
    pub fn new(colour: bool) -> Helper {
        Helper { colour, ..Helper::default() }
    }
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        let typed = before.trim_start();
        match typed.split_once(' ') {
            None if typed.starts_with(':') => {
                return Ok((cursor - typed.len(), starting_with(typed, COMMANDS.iter().map(|usage| usage.name))));
            }
            Some((first, _))
                if first == "import"
                    || (first.starts_with(':') && Usage::named(first).is_ok_and(Usage::takes_file)) =>
            {
                return FilenameCompleter::new().complete_path(line, cursor);
            }
            // At the start of a continued line, Tab indents.
            None if typed.is_empty() && !self.earlier.is_empty() => {
                return Ok((cursor, starting_with("", ["  "].into_iter())));
            }
            _ => {}
        }
        let start = before.trim_end_matches(is_name_part).len();
        Ok((start, starting_with(&before[start..], self.names.iter().map(String::as_str).chain(help::keywords()))))
    }
}

fn starting_with<'a>(prefix: &str, words: impl Iterator<Item = &'a str>) -> Vec<Pair> {
    let mut words: Vec<&str> = words.filter(|word| word.starts_with(prefix)).collect();
    words.sort_unstable();
    words.dedup();
    words.into_iter().map(|word| Pair { display: word.to_owned(), replacement: word.to_owned() }).collect()
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let from = self.earlier.len();
        let cursor = (!self.entered.get()).then_some(from + cursor);
        Cow::Owned(highlight::paint(&format!("{}{line}", self.earlier), from, cursor, self.colour))
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.entered.set(kind == CmdKind::ForcedRefresh);
        true
    }
}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}

impl rustyline::validate::Validator for Helper {}

impl rustyline::Helper for Helper {}
