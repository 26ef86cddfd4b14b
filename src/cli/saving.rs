//! Writes files whole or not at all.

use std::io::{self, Write};
use std::{fs, path::Path};

use crate::base::{Error, Result};
use crate::render::{Format, export};
use crate::value::Value;

/// Carries out a `save`, and gives the line that reports it.
pub fn save(path: &Path, value: &Value, format: &Format) -> Result<String> {
    write(path, &export::bytes(path, value, format.style)?)?;
    Ok(format.saved(&path.display().to_string()))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Error::new(format!("cannot write {}: there is no folder {}", path.display(), folder.display())));
    }
    replace(path, bytes).map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
}

/// Writes all of the bytes, or leaves the old file as it was.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link is written through, not replaced.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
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
