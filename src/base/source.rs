//! Source texts and places in them.

use std::sync::Arc;

/// Names one text in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceId(u32);

impl SourceId {
    /// The prelude is the first text of every session.
    pub const PRELUDE: SourceId = SourceId(0);
}

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: SourceId,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(source: SourceId, start: usize, end: usize) -> Span {
        Span { source, start: start as u32, end: end.max(start) as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span::new(self.source, self.start(), last.end())
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start()..self.end()).unwrap_or("")
    }
}

/// A text and the name under which errors cite it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// How many lines of the input came before this text.
    lines_before: usize,
}

impl Source {
    /// The comment lines just above the line that starts here, without their `#`.
    pub fn comment_above(&self, offset: usize) -> String {
        let above = self.text[..offset].lines().rev();
        let mut lines = Vec::from_iter(above.map_while(|line| line.strip_prefix('#')).map(str::trim));
        lines.reverse();
        lines.join("\n")
    }

    /// The line and column of a byte, both counted from 1.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or("");
        (self.lines_before + before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

/// Every text that a session has read.
#[derive(Clone, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, name: &str, text: String) -> SourceId {
        self.add_part(name, text, 0)
    }

    /// For a text that follows so many lines of the same input.
    pub fn add_part(&mut self, name: &str, text: String, lines_before: usize) -> SourceId {
        self.0.push(Arc::new(Source { name: name.to_owned(), text, lines_before }));
        SourceId(self.0.len() as u32 - 1)
    }

    /// Takes the texts that a later copy has gained.
    pub fn catch_up(&mut self, later: &Sources) {
        self.0.extend_from_slice(&later.0[self.0.len()..]);
    }

    pub fn get(&self, id: SourceId) -> &Arc<Source> {
        &self.0[id.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        span.of(&self.get(span.source).text)
    }
}
