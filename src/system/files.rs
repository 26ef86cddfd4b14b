//! Reads from the disk and from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::files::{self, Files};
use crate::base::{Error, Result, words};

pub struct Disk;

fn bytes(from: impl Read, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    from.take(most as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

impl Files for Disk {
    fn read(&self, path: &Path, most: usize) -> Result<Vec<u8>> {
        let name = path.display().to_string();
        if path.is_dir() {
            return Err(Error::new(format!("{name} is a folder, not a file"))
                .hint("`sprague test FOLDER` runs the files in one"));
        } else if path.metadata().is_ok_and(|file| file.len() > most as u64) {
            return Err(files::too_large(&name, most));
        }
        File::open(path).and_then(|file| bytes(file, most)).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::new(format!("there is no file {name}")).maybe_hint(near_file(path)),
            _ => Error::new(format!("cannot read {name}: {error}")),
        })
    }

    fn standard_input(&self, most: usize) -> Result<Vec<u8>> {
        bytes(io::stdin(), most).map_err(|error| Error::new(format!("cannot read standard input: {error}")))
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

fn near_file(path: &Path) -> Option<String> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let names: Vec<String> =
        folder.read_dir().ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let wanted = if path.extension().is_some() { path.to_owned() } else { path.with_extension("game") };
    let wanted = wanted.file_name()?.to_str()?.to_owned();
    match names.contains(&wanted) {
        true => Some(format!("did you mean `{wanted}`?")),
        false => words::did_you_mean(&wanted, names.iter().map(String::as_str)),
    }
}
