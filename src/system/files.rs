//! Reads from the disk and from standard input.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::base::files::{self, Files, Stamp};
use crate::base::{Error, Result, hash_of, words};

/// The coarsest clock of a file system. Two writes within one tick leave the same time on a file.
const TICK: Duration = Duration::from_secs(2);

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

    fn stamp(&self, path: &Path) -> Stamp {
        let is_past = |time: SystemTime| time.elapsed().is_ok_and(|age| age > TICK);
        match path.metadata() {
            Ok(file) if !file.is_file() => Stamp::Stream,
            Ok(file) if let Some(change) = last_change(&file).filter(|(time, _)| is_past(*time)) => {
                Stamp::Settled(hash_of(&(change, file.len())))
            }
            _ => Stamp::Unsure,
        }
    }
}

/// With the file's number. `cp -p` keeps the time of the last write, but not this one.
#[cfg(unix)]
fn last_change(file: &Metadata) -> Option<(SystemTime, u64)> {
    use std::os::unix::fs::MetadataExt;
    let since = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    Some((SystemTime::UNIX_EPOCH.checked_add(since)?, file.ino()))
}

#[cfg(not(unix))]
fn last_change(file: &Metadata) -> Option<(SystemTime, u64)> {
    Some((file.modified().ok()?, 0))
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
