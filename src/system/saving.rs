//! Writes files whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::limits;
use crate::base::{Error, Result, words};
use crate::render::{Format, export};
use crate::value::Value;

const MAX_LINKS: usize = 40;

/// Carries out a `save`, and gives the line that reports it.
pub fn save(path: &Path, value: &Value, format: &Format) -> Result<String> {
    write(path, &export::bytes(path, value, format.style)?)?;
    Ok(format.saved(&path.display().to_string()))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Error::new(format!("cannot write {}: there is no folder {}", path.display(), folder.display())));
    }
    // A write past this limit would end the process by a signal, and leave the temporary file.
    if let Some(most) = limits::file_size().filter(|&most| bytes.len() > most) {
        let message = format!("cannot write {}: it is larger than the limit of {}", path.display(), words::bytes(most));
        return Err(Error::new(message).hint("raise the limit on a file's size with `ulimit -f`"));
    }
    replace(path, bytes).map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
}

/// Makes the folder too, if it is missing.
pub fn write_with_folder(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)
        .map_err(|error| Error::new(format!("cannot make the folder {}: {error}", folder.display())))?;
    write(path, bytes)
}

/// Writes all of the bytes, or leaves the old file as it was.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = behind_links(path)?;
    let old = fs::metadata(&path).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        // Renaming needs only the right to write the folder, so the right to write the file is tried first.
        Some(old) if old.permissions().readonly() || fs::File::options().write(true).open(&path).is_err() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    // A temporary file would be private; this one gets the permissions of any new file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// A link is written through, not replaced, also where its target does not exist yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), target).take(MAX_LINKS);
    chain.last().filter(|last| !last.is_symlink()).ok_or_else(|| io::Error::other("its links form a circle"))
}
