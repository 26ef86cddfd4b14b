//! The texts that are open in the editor, and places in them as the protocol counts them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_server::{Message, Notification};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::analysis::{Offsets, Problem, Program};
use crate::base::files::{Files, Inputs};
use crate::base::{Error, Result, Span};
use crate::system::Disk;

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A text whose places are lines, and columns of UTF-16 units.
#[derive(Clone)]
struct Lines {
    text: Arc<str>,
    starts: Vec<usize>,
}

impl Lines {
    fn of(text: &str) -> Lines {
        let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Lines { text: text.into(), starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    fn position(&self, offset: usize) -> Json {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        json!({ "line": line, "character": self.text[self.starts[line]..offset].encode_utf16().count() })
    }

    fn range(&self, range: Range<usize>) -> Json {
        json!({ "start": self.position(range.start), "end": self.position(range.end) })
    }

    /// A place past the end of a line, or of the text, is that end.
    fn offset(&self, position: &Json) -> Option<usize> {
        let [line, column] = ["line", "character"].map(|name| usize::try_from(position[name].as_u64()?).ok());
        let (column, Some(&start)) = (column?, self.starts.get(line?)) else { return Some(self.text.len()) };
        Some(start + crate::analysis::byte_offset(self.text[start..].split(['\n', '\r']).next()?, column))
    }
}

pub struct Document {
    lines: Lines,
    offsets: Offsets,
    pub program: Program,
}

impl Document {
    pub fn range(&self, range: Range<usize>) -> Json {
        self.lines.range(self.offsets.typed(range.start)..self.offsets.typed(range.end))
    }

    pub fn offset(&self, position: &Json) -> Option<usize> {
        Some(self.program.text().floor_char_boundary(self.offsets.normalised(self.lines.offset(position)?)))
    }

    fn diagnostic(&self, Problem { range, message, hint }: &Problem) -> Json {
        let message = hint.as_ref().map_or_else(|| message.clone(), |hint| format!("{message}\nhelp: {hint}"));
        json!({ "range": self.range(range.clone()), "severity": 1, "source": "sprague", "message": message })
    }
}

fn path_of(uri: &str) -> PathBuf {
    let path = percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
    PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path })
}

fn uri_of(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path =
        if cfg!(windows) { format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/")) } else { path.into() };
    format!("file://{}", utf8_percent_encode(&path, IN_A_PATH))
}

fn identity(uri: &str) -> PathBuf {
    Disk.identity(&path_of(uri)).unwrap_or_else(|| path_of(uri))
}

/// The disk, under the texts that are open.
struct OpenFiles(BTreeMap<PathBuf, Arc<str>>);

impl Files for OpenFiles {
    fn read(&self, path: &Path, most: usize) -> Result<Vec<u8>> {
        match self.identity(path).and_then(|path| self.0.get(&path)) {
            Some(text) => Ok(text.as_bytes().to_vec()),
            // To read a pipe or a device could take for ever.
            None if path.exists() && !path.is_file() => {
                Err(Error::new(format!("{} is not a regular file", path.display())))
            }
            None => Disk.read(path, most),
        }
    }

    fn standard_input(&self, _: usize) -> Result<Vec<u8>> {
        Ok(vec![])
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        Disk.identity(path).or_else(|| self.0.contains_key(path).then(|| path.to_owned()))
    }
}

/// By URI.
#[derive(Default)]
pub struct Documents {
    texts: BTreeMap<String, Lines>,
    analysed: BTreeMap<String, Document>,
}

impl Documents {
    pub fn get(&self, uri: &str) -> Option<&Document> {
        self.analysed.get(uri)
    }

    pub fn location(&self, uri: &str, from: &Document, span: Span) -> Json {
        let (range, path) = (span.start()..span.end(), &from.program.paths[&span.source]);
        let open = self
            .analysed
            .iter()
            .find(|(other, _)| if span.source == from.program.own { *other == uri } else { identity(other) == *path });
        match open {
            Some((uri, document)) => json!({ "uri": uri, "range": document.range(range) }),
            None => {
                json!({ "uri": uri_of(path), "range": Lines::of(&from.program.sources.get(span.source).text).range(range) })
            }
        }
    }

    /// Gives the diagnostics to publish. A notification that is malformed or unknown changes nothing.
    pub fn notified(&mut self, notice: &Notification) -> Vec<Message> {
        let Some(uri) = notice.params["textDocument"]["uri"].as_str() else { return vec![] };
        let Some(()) = self.change(uri, notice) else { return vec![] };
        let files = OpenFiles(self.texts.iter().map(|(uri, lines)| (identity(uri), lines.text.clone())).collect());
        let (inputs, mut published) = (Inputs::new(Some(Arc::new(files))), vec![]);
        let mut publish = |uri: &str, diagnostics: Vec<Json>| {
            let params = json!({ "uri": uri, "diagnostics": diagnostics });
            published.push(Notification::new("textDocument/publishDiagnostics".into(), params).into());
        };
        if self.analysed.remove(uri).is_some() && !self.texts.contains_key(uri) {
            publish(uri, vec![]);
        }
        // Any other text that imports something may import this one.
        for (other, lines) in self.texts.iter().filter(|(other, lines)| *other == uri || lines.text.contains("import"))
        {
            let (offsets, text) = Offsets::of(&lines.text);
            let document =
                Document { lines: lines.clone(), offsets, program: Program::of(&path_of(other), text, &inputs) };
            publish(other, document.program.problems.iter().map(|problem| document.diagnostic(problem)).collect());
            self.analysed.insert(other.clone(), document);
        }
        published
    }

    fn change(&mut self, uri: &str, Notification { method, params }: &Notification) -> Option<()> {
        match &**method {
            "textDocument/didOpen" => {
                _ = self.texts.insert(uri.to_owned(), Lines::of(params["textDocument"]["text"].as_str()?))
            }
            "textDocument/didChange" => {
                let mut lines = self.texts.get(uri)?.clone();
                for change in params["contentChanges"].as_array()? {
                    let (new, old) = (change["text"].as_str()?, &lines.text);
                    let [start, end] = match &change["range"] {
                        Json::Null => [0, old.len()],
                        range => [lines.offset(&range["start"])?, lines.offset(&range["end"])?],
                    };
                    lines = Lines::of(&[&old[..start], new, &old[end.max(start)..]].concat());
                }
                self.texts.insert(uri.to_owned(), lines);
            }
            "textDocument/didClose" => _ = self.texts.remove(uri)?,
            _ => return None,
        }
        Some(())
    }
}
