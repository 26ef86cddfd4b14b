//! The files behind URIs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use crate::base::files::Files;
use crate::base::{Error, Result};
use crate::syntax::MAX_SOURCE_BYTES;
use crate::system::Disk;

/// What a URI names, however it is spelled.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    File(PathBuf),
    /// An unsaved text, an old revision, or a file of another machine.
    Other(String),
}

impl Resource {
    pub fn of(uri: &str) -> Resource {
        let path = Url::parse(uri).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
        path.map_or_else(|| Resource::Other(uri.to_owned()), Resource::File)
    }

    pub fn path(&self) -> Option<&Path> {
        if let Resource::File(path) = self { Some(path) } else { None }
    }

    /// The path without links, as an import finds it.
    pub fn identity(&self) -> Option<PathBuf> {
        self.path().map(|path| Disk.identity(path).unwrap_or_else(|| path.to_owned()))
    }
}

pub fn uri_of(path: &Path) -> Option<String> {
    Url::from_file_path(path).ok().map(String::from)
}

/// The disk, under the texts that are open.
pub struct OpenFiles(pub BTreeMap<PathBuf, Arc<str>>);

impl OpenFiles {
    /// As an editor shows it, which is before it is normalised.
    pub fn typed(&self, path: &Path) -> Option<Arc<str>> {
        self.identity(path).and_then(|path| self.0.get(&path)).cloned().or_else(|| {
            let bytes = self.read(path, MAX_SOURCE_BYTES).ok().filter(|bytes| bytes.len() <= MAX_SOURCE_BYTES)?;
            Some(encoding_rs::UTF_8.decode(&bytes).0.into())
        })
    }
}

impl Files for OpenFiles {
    fn read(&self, path: &Path, most: usize) -> Result<Vec<u8>> {
        match self.identity(path).and_then(|path| self.0.get(&path)) {
            Some(text) => Ok(text.as_bytes().to_vec()),
            // The server's own folder has nothing to do with the text.
            None if path.is_relative() => {
                Err(Error::new(format!("this text is in no folder, so {} cannot be found", path.display()))
                    .hint("save it as a file on this machine"))
            }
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
        let on_disk = path.is_absolute().then(|| Disk.identity(path)).flatten();
        on_disk.or_else(|| self.0.contains_key(path).then(|| path.to_owned()))
    }
}
