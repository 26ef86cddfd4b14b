//! Places in a text as the protocol counts them.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value as Json, json};

/// The units in which a column is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    fn width(self, letter: char) -> usize {
        match self {
            Encoding::Utf8 => letter.len_utf8(),
            Encoding::Utf16 => letter.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }

    pub fn length(self, text: &str) -> usize {
        text.chars().map(|letter| self.width(letter)).sum()
    }
}

/// A text as it is typed.
#[derive(Clone)]
pub struct Lines {
    pub text: Arc<str>,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl Lines {
    pub fn of(text: &str, encoding: Encoding) -> Lines {
        let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Lines { text: text.into(), starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect(), encoding }
    }

    fn position(&self, offset: usize) -> Json {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        json!({ "line": line, "character": self.encoding.length(&self.text[self.starts[line]..offset]) })
    }

    pub fn range(&self, range: Range<usize>) -> Json {
        json!({ "start": self.position(range.start), "end": self.position(range.end) })
    }

    /// A place past the end of a line, or of the text, is that end.
    pub fn offset(&self, position: &Json) -> Option<usize> {
        let [line, column] = ["line", "character"].map(|name| usize::try_from(position[name].as_u64()?).ok());
        let (column, Some(&start)) = (column?, self.starts.get(line?)) else { return Some(self.text.len()) };
        let line = self.text[start..].split(['\n', '\r']).next()?;
        Some(start + crate::analysis::byte_offset(line, column, |letter| self.encoding.width(letter)))
    }

    /// The text after one item of a `didChange`.
    pub fn changed(self, change: &Json) -> Option<Lines> {
        let (new, old) = (change["text"].as_str()?, &self.text);
        let [start, end] = match &change["range"] {
            Json::Null => [0, old.len()],
            range => [self.offset(&range["start"])?, self.offset(&range["end"])?],
        };
        Some(Lines::of(&[&old[..start], new, &old[end.max(start)..]].concat(), self.encoding))
    }
}
