//! The files of a page: those that the user has added, and those that a program has saved.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::files::Files;
use crate::base::{Error, Result};

#[derive(Default)]
pub struct Folder(Mutex<BTreeMap<PathBuf, Vec<u8>>>);

fn plain(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

impl Folder {
    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set(&self, path: &Path, bytes: Option<Vec<u8>>) {
        match bytes {
            Some(bytes) => self.files().insert(plain(path), bytes),
            None => self.files().remove(&plain(path)),
        };
    }
}

impl Files for Folder {
    fn read(&self, path: &Path, _: usize) -> Result<Vec<u8>> {
        let bytes = self.identity(path).and_then(|path| self.files().get(&path).cloned());
        bytes.ok_or_else(|| {
            Error::new(format!("there is no file {}", path.display())).hint("add it with the Files button")
        })
    }

    fn standard_input(&self, most: usize) -> Result<Vec<u8>> {
        Ok(self.read(Path::new("-"), most).unwrap_or_default())
    }

    /// A browser gives only a file's name, so that stands for it in any folder.
    fn identity(&self, path: &Path) -> Option<PathBuf> {
        [Some(plain(path)), path.file_name().map(PathBuf::from)]
            .into_iter()
            .flatten()
            .find(|path| self.files().contains_key(path))
    }
}
