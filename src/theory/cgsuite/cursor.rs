//! A place in a text, and the errors that name it.

use crate::base::{Error, Result};

/// How many characters an error quotes on each side of its place.
const CONTEXT: usize = 20;

pub struct Cursor<'a> {
    text: &'a str,
    /// In bytes.
    pub place: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor { text, place: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.place..]
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.len() - rest.trim_start_matches(wanted).len()];
        self.place += taken.len();
        taken
    }

    pub fn skip_spaces(&mut self) {
        self.take_while(char::is_whitespace);
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.place += if found { token.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let found = self.rest().chars().next().map_or("the end".into(), |found| format!("`{}`", found.escape_debug()));
        self.error(self.place, &format!("expected {wanted}, found {found}"))
    }

    pub fn error(&self, place: usize, problem: &str) -> Error {
        let index = self.text[..place].chars().count();
        let error = Error::new(format!("cannot read the CGSuite text at character {}: {problem}", index + 1));
        let near: String = self.text.chars().take(index + CONTEXT).skip(index.saturating_sub(CONTEXT)).collect();
        if near.is_empty() { error } else { error.note(format!("near `{}`", near.escape_debug())) }
    }

    pub fn end(&mut self) -> Result<()> {
        self.skip_spaces();
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected("the end of the text")) }
    }
}
