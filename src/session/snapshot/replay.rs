//! What the saved program's imports would do. It takes in each file once, where `:load` takes it in anew.

use std::path::PathBuf;

use crate::base::{Error, Map, Name, Result, Set, SourceId};
use crate::session::journal::{Entry, Import};

#[derive(Default)]
pub struct Replay<'a> {
    files: Set<Option<PathBuf>>,
    /// The file that each name comes from; none for the program itself.
    origins: Map<&'a Name, Option<PathBuf>>,
}

impl<'a> Replay<'a> {
    /// Gives whether the entry does anything.
    pub fn follow(&mut self, entry: &'a Entry, identity: impl Fn(SourceId) -> Option<PathBuf>) -> Result<bool> {
        let Entry::Import(Import { path, merged, .. }) = entry else {
            self.origins.extend(entry.names().into_iter().map(|name| (name, None)));
            return Ok(true);
        };
        for offer in &merged.names {
            let file = identity(offer.source);
            let is_taken = !self.files.contains(&file);
            if is_taken != offer.is_taken && self.origins.get(&offer.name).is_some_and(|origin| *origin != file) {
                let (name, path) = (&offer.name, path.display());
                return Err(Error::new(format!(
                    "cannot save: a program cannot take `{name}` from {path} a second time"
                ))
                .hint(format!("run again each `let` that used the other `{name}`")));
            } else if is_taken {
                self.origins.insert(&offer.name, file);
            }
        }
        let count = self.files.len();
        self.files.extend(merged.files.iter().map(|&source| identity(source)));
        Ok(self.files.len() > count)
    }
}
