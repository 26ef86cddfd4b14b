//! Reads source files from the disk.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result, words};
use crate::session::Files;
use crate::syntax::MAX_SOURCE_BYTES;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let name = path.display().to_string();
        if path.is_dir() {
            return Err(Error::new(format!("{name} is a folder, not a file"))
                .hint("`sprague test FOLDER` runs the files in one"));
        }
        let mut bytes = vec![];
        let read =
            std::fs::File::open(path).and_then(|file| file.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => Error::new(format!("there is no file {name}")).maybe_hint(near_file(path)),
            _ => Error::new(format!("cannot read {name}: {error}")),
        })?;
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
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
