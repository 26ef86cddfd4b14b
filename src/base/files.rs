//! The files that a program reads, as text, however they were saved.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use super::{Error, Result, words};

pub const STANDARD_INPUT: &str = "<stdin>";

/// Where a session's sources and data come from. Of more than `most` bytes, one more is enough.
pub trait Files: Send + Sync {
    fn read(&self, path: &Path, most: usize) -> Result<Vec<u8>>;
    fn standard_input(&self, most: usize) -> Result<Vec<u8>>;
    /// The one name of a file that exists, whichever way the path leads there.
    fn identity(&self, path: &Path) -> Option<PathBuf>;
}

#[derive(Clone)]
pub struct Decoded {
    /// As messages cite it.
    pub name: String,
    pub text: String,
    /// For the user, if the encoding had to be guessed.
    pub note: Option<String>,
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

    pub fn read(&self, path: &Path, most: usize) -> Result<Decoded> {
        decode(path.display().to_string(), &self.files()?.read(path, most)?, most)
    }

    /// The same text at every call.
    pub fn standard_input(&self, most: usize) -> Result<Decoded> {
        self.standard_input.get_or_init(|| self.rest_of_standard_input(most)).clone()
    }

    /// After this, the program cannot read it as data.
    pub fn standard_input_as_program(&self, most: usize) -> Result<Decoded> {
        self.standard_input.get_or_init(|| {
            Err(Error::new("standard input holds the program, so it cannot hold data too")
                .hint("put the program in a file: `sprague program.game < input.txt`"))
        });
        self.rest_of_standard_input(most)
    }

    fn rest_of_standard_input(&self, most: usize) -> Result<Decoded> {
        decode(STANDARD_INPUT.to_owned(), &self.files()?.standard_input(most)?, most)
    }
}

pub fn too_large(name: &str, most: usize) -> Error {
    Error::too_large(format!("{name} is larger than the limit of {}", words::bytes(most)))
}

fn decode(name: String, bytes: &[u8], most: usize) -> Result<Decoded> {
    if bytes.len() > most {
        return Err(too_large(&name, most));
    }
    // In UTF-16 without a mark, every other byte of the mostly ASCII text is zero.
    let is_zero_at =
        |offset: usize| 4 * bytes.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() > bytes.len();
    let encoding = match Encoding::for_bom(bytes) {
        Some((marked, _)) => marked,
        None if is_zero_at(1) => UTF_16LE,
        None if is_zero_at(0) => UTF_16BE,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => WINDOWS_1252,
    };
    let (text, is_broken) = encoding.decode_with_bom_removal(bytes);
    if text.contains(|c: char| c < '\x08') {
        return Err(Error::new(format!("{name} is a binary file, not text")).hint("save it as plain text, in UTF-8"));
    } else if is_broken {
        return Err(Error::new(format!("{name} is not valid {}", encoding.name())).hint("save it again, in UTF-8"));
    }
    let note = (encoding == WINDOWS_1252).then(|| format!("{name} is not UTF-8, and was read as Windows-1252"));
    Ok(Decoded { name, text: normalised(&text), note })
}

/// With `\n` for every line end, composed accents, and without the characters that cannot be seen.
pub fn normalised(text: &str) -> String {
    let is_invisible = |c: char| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '\x1a');
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    if text.is_ascii() { text.replace('\x1a', "") } else { text.chars().filter(|&c| !is_invisible(c)).nfc().collect() }
}
