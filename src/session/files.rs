//! Decodes source files, however they were saved.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use crate::base::{Error, Result, words};
use crate::syntax::MAX_SOURCE_BYTES;

/// Where a session's sources come from.
pub trait Files: Send + Sync {
    /// The bytes of a source, or a few more than the limit allows.
    fn read(&self, path: &Path) -> Result<Vec<u8>>;
    /// The one name of a file that exists, whichever way the path leads there.
    fn identity(&self, path: &Path) -> Option<PathBuf>;
}

/// The text in some bytes, and a note if its encoding had to be guessed.
pub fn decode(name: &str, bytes: &[u8]) -> Result<(String, Option<String>)> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(Error::too_large(format!("{name} is larger than the limit of {}", words::bytes(MAX_SOURCE_BYTES))));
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
    Ok((
        text.into_owned(),
        (encoding == WINDOWS_1252).then(|| format!("{name} is not UTF-8, and was read as Windows-1252")),
    ))
}

/// With `\n` for every line end, composed accents, and without the characters that cannot be seen.
pub fn normalised(text: &str) -> String {
    let is_invisible = |c: char| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '\x1a');
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    if text.is_ascii() { text.replace('\x1a', "") } else { text.chars().filter(|&c| !is_invisible(c)).nfc().collect() }
}

/// The file that an `import` names. The source has composed accents, and the disk may not.
pub fn resolve(files: &dyn Files, folder: &Path, name: &str) -> PathBuf {
    Some(folder.join(name.nfd().collect::<String>()))
        .filter(|path| files.identity(path).is_some())
        .unwrap_or_else(|| folder.join(name))
}
