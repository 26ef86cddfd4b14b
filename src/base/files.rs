//! The files that a program reads, as text.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::UTF_8;
use unicode_normalization::UnicodeNormalization;

use super::{Error, Result, words};

pub const STANDARD_INPUT: &str = "<stdin>";
/// What stands in a text for bytes that did not decode.
pub const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// Where a session's sources and data come from. Of more than `most` bytes, one more is enough.
pub trait Files: Send + Sync {
    fn read(&self, path: &Path, most: usize) -> Result<Vec<u8>>;
    fn standard_input(&self, most: usize) -> Result<Vec<u8>>;
    /// The one name of a file that exists, whichever way the path leads there.
    fn identity(&self, path: &Path) -> Option<PathBuf>;

    fn stamp(&self, _: &Path) -> Stamp {
        Stamp::Unsure
    }
}

/// What is known of a file's changes without reading it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    /// Any later write gives another number.
    Settled(u64),
    /// Only its bytes tell.
    Unsure,
    /// A pipe or a device, which a reading would use up.
    Stream,
}

#[derive(Clone)]
pub struct Decoded {
    /// As messages cite it.
    pub name: String,
    pub text: String,
    /// Whether some bytes did not decode. They do no harm where they are skipped.
    pub is_damaged: bool,
}

impl Decoded {
    pub fn error(&self, line: usize, message: &str) -> Error {
        Error::new(format!("{}, line {line}: {message}", self.name))
    }

    pub fn undecoded(&self, line: usize) -> Error {
        self.error(line, "a byte here is not valid text").hint("save the file as UTF-8")
    }

    /// Refuses a byte that did not decode in these parts of the text.
    pub fn check(&self, parts: impl IntoIterator<Item = Range<usize>>) -> Result<()> {
        let find = |part: Range<usize>| Some(part.start + self.text[part].find(UNDECODED)?);
        let first = self.is_damaged.then(|| parts.into_iter().find_map(find)).flatten();
        first.map_or(Ok(()), |offset| Err(self.undecoded(self.line_at(offset))))
    }

    /// For a reader that skips nothing.
    pub fn whole_text(&self) -> Result<&str> {
        self.check(std::iter::once(0..self.text.len())).map(|()| &*self.text)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }
}

/// The files as one program sees them.
#[derive(Clone, Default)]
pub struct Inputs {
    files: Option<Arc<dyn Files>>,
    /// That of the program.
    pub folder: PathBuf,
    /// It can be read only once, so all threads share it.
    standard_input: Arc<OnceLock<Result<Decoded>>>,
}

impl Inputs {
    pub fn new(files: Option<Arc<dyn Files>>) -> Inputs {
        Inputs { files, ..Inputs::default() }
    }

    fn files(&self) -> Result<&dyn Files> {
        self.files.as_deref().ok_or_else(|| Error::new("there are no files here"))
    }

    pub fn identity(&self, path: &Path) -> Option<PathBuf> {
        self.files().ok()?.identity(path)
    }

    /// The file that the program names. The source has composed accents, and the disk may not.
    pub fn resolve(&self, name: &str) -> PathBuf {
        Some(self.folder.join(name.nfd().collect::<String>()))
            .filter(|path| self.identity(path).is_some())
            .unwrap_or_else(|| self.folder.join(name))
    }

    pub fn stamp(&self, path: &Path) -> Stamp {
        self.files().map_or(Stamp::Unsure, |files| files.stamp(path))
    }

    pub fn bytes(&self, path: &Path, most: usize) -> Result<Vec<u8>> {
        self.files()?.read(path, most)
    }

    pub fn read(&self, path: &Path, most: usize) -> Result<Decoded> {
        decode(path.display().to_string(), &self.bytes(path, most)?, most)
    }

    /// The same text at every call.
    pub fn standard_input(&self, most: usize) -> Result<Decoded> {
        let read = || decode(STANDARD_INPUT.to_owned(), &self.files()?.standard_input(most)?, most);
        self.standard_input.get_or_init(read).clone()
    }

    #[cfg(feature = "playground")]
    pub fn forget_standard_input(&mut self) {
        self.standard_input = Arc::default();
    }

    /// After this, the program cannot read it as data.
    pub fn take_standard_input(&self) {
        self.standard_input.get_or_init(|| {
            Err(Error::new("standard input holds the program, so it cannot hold data too")
                .hint("put the program in a file: `sprague program.game < input.txt`"))
        });
    }
}

pub fn too_large(name: &str, most: usize) -> Error {
    Error::too_large(format!("{name} is larger than the limit of {}", words::bytes(most)))
}

/// As UTF-8, or as a byte-order mark says.
pub fn decode(name: String, bytes: &[u8], most: usize) -> Result<Decoded> {
    if bytes.len() > most {
        return Err(too_large(&name, most));
    }
    let (text, _, is_damaged) = UTF_8.decode(bytes);
    let file = Decoded { name, text: normalised(&text), is_damaged };
    match file.text.find(|c: char| c < '\x08') {
        Some(offset) => Err(file
            .error(file.line_at(offset), "this is a binary file, or UTF-16 without a byte-order mark")
            .hint("save the file as UTF-8, in plain text")),
        None => Ok(file),
    }
}

/// With `\n` for every line end, composed accents, and without the characters that cannot be seen.
pub fn normalised(text: &str) -> String {
    let is_invisible = |c: char| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '\x1a');
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    if text.is_ascii() { text.replace('\x1a', "") } else { text.chars().filter(|&c| !is_invisible(c)).nfc().collect() }
}
