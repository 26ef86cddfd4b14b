//! The text of one result, which may not outgrow a bound.

use unicode_width::UnicodeWidthStr;

use crate::base::{Error, Result, words};
use crate::value::{Style, Value};

pub struct Page {
    pub style: Style,
    pub colour: bool,
    /// The columns and rows of the terminal; none in a pipe.
    pub window: Option<(usize, usize)>,
    text: String,
    most: usize,
}

impl Page {
    pub fn new(style: Style, most: usize) -> Page {
        Page { style, colour: false, window: None, text: String::new(), most }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn push(&mut self, piece: &str) -> Result<()> {
        if piece.len() > self.room() {
            return Err(self.too_long());
        }
        self.text.push_str(piece);
        Ok(())
    }

    /// Writes the piece at the right of a column.
    pub fn push_right(&mut self, piece: &str, width: usize) -> Result<()> {
        self.push(&padding(piece, width))?;
        self.push(piece)
    }

    /// Writes the piece at the left of a column.
    pub fn push_left(&mut self, piece: &str, width: usize) -> Result<()> {
        self.push(piece)?;
        self.push(&padding(piece, width))
    }

    pub fn push_value(&mut self, value: &Value) -> Result<()> {
        self.push(&self.spell(value)?)
    }

    pub fn push_printed(&mut self, value: &Value) -> Result<()> {
        self.push(&self.whole(value.printed(self.style, self.room()))?)
    }

    /// The whole value, if the page has room for it.
    pub fn spell(&self, value: &Value) -> Result<String> {
        self.whole(value.spelled(self.style, self.room()))
    }

    /// Each of the values, if the page has room for them all.
    pub fn spell_all(&self, values: impl IntoIterator<Item = Value>) -> Result<Vec<String>> {
        let mut room = self.room();
        let spell = |value: Value| self.whole(value.spelled(self.style, room)).inspect(|text| room -= text.len());
        values.into_iter().map(spell).collect()
    }

    fn room(&self) -> usize {
        self.most - self.text.len()
    }

    fn whole(&self, (text, is_whole): (String, bool)) -> Result<String> {
        if is_whole { Ok(text) } else { Err(self.too_long()) }
    }

    fn too_long(&self) -> Error {
        Error::too_large(format!("this result is too large to print: the limit is {}", words::bytes(self.most)))
            .hint("ask for a part of it; a collection can be printed one item a line, as in `print x for x in xs`")
    }
}

/// The number of terminal columns that the widest text takes.
pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.width()).max().unwrap_or(0)
}

fn padding(piece: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(piece.width()))
}
