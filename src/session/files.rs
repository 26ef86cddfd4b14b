//! Reads source files.

use std::path::Path;

use crate::base::{Error, Result, words};
use crate::syntax::MAX_SOURCE_BYTES;

pub fn read(path: &Path) -> Result<String> {
    use std::io::Read;
    let name = path.display().to_string();
    if path.is_dir() {
        return Err(
            Error::new(format!("{name} is a folder, not a file")).hint("`sprague test FOLDER` runs the files in one")
        );
    }
    let mut bytes = vec![];
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => Error::new(format!("there is no file {name}")).maybe_hint(near_file(path)),
        _ => Error::new(format!("cannot read {name}: {error}")),
    })?;
    decode(&name, bytes)
}

fn near_file(path: &Path) -> Option<String> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let names: Vec<String> =
        folder.read_dir().ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let wanted = path.with_extension("game").file_name()?.to_str()?.to_owned();
    match names.contains(&wanted) {
        true => Some(format!("did you mean `{wanted}`?")),
        false => words::did_you_mean(&wanted, names.iter().map(String::as_str)),
    }
}

/// The text of a source, with `\n` for its line ends.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(Error::too_large(format!("{name} is larger than the limit of {}", words::bytes(MAX_SOURCE_BYTES))));
    }
    let text = String::from_utf8(bytes).map_err(|_| Error::new(format!("{name} is not UTF-8 text")))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}
