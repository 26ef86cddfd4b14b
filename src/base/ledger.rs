//! The data files that a run has read and saved, so that no result outlives its data.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::files::{self, Decoded, Inputs, Stamp};
use super::{Map, Result, Set, hash_of};

const MAX_DATA_BYTES: usize = 128 << 20;

/// All threads share it.
#[derive(Clone, Default)]
pub struct Ledger(Arc<Mutex<Entries>>);

#[derive(Default)]
struct Entries {
    /// By identity.
    saved: Set<PathBuf>,
    /// By the name that the program gave.
    readings: Map<String, Reading>,
    /// Whether two readings of one name have differed.
    has_conflict: bool,
}

struct Reading {
    path: PathBuf,
    stamp: Stamp,
    /// None if it could not be read.
    hash: Option<u64>,
}

impl Reading {
    fn of(inputs: &Inputs, path: PathBuf) -> (Reading, Result<Vec<u8>>) {
        // The stamp comes first, so that a write during the reading changes it.
        let stamp = inputs.stamp(&path);
        let bytes = inputs.bytes(&path, MAX_DATA_BYTES);
        (Reading { path, stamp, hash: bytes.as_ref().ok().map(hash_of) }, bytes)
    }

    fn still_holds(&mut self, inputs: &Inputs) -> bool {
        match inputs.stamp(&self.path) {
            Stamp::Unsure => {}
            stamp if stamp == self.stamp => return true,
            Stamp::Stream => return false,
            Stamp::Settled(_) => {}
        }
        let (again, _) = Reading::of(inputs, self.path.clone());
        std::mem::replace(self, again).hash == self.hash
    }
}

/// `save` writes from the current folder, and all other files are found beside the program.
fn locate(inputs: &Inputs, saved: &Set<PathBuf>, name: &str) -> PathBuf {
    let is_saved = !saved.is_empty() && inputs.identity(Path::new(name)).is_some_and(|file| saved.contains(&file));
    if is_saved { name.into() } else { inputs.resolve(name) }
}

impl Ledger {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note_saved(&self, inputs: &Inputs, path: &Path) {
        self.entries().saved.extend(inputs.identity(path));
    }

    /// The file that a reading of this name would open.
    pub fn path_of(&self, inputs: &Inputs, name: &str) -> PathBuf {
        locate(inputs, &self.entries().saved, name)
    }

    /// The file that the program names, or standard input for `-`.
    pub fn read(&self, inputs: &Inputs, name: &str) -> Result<Decoded> {
        if name == "-" {
            return inputs.standard_input(MAX_DATA_BYTES);
        }
        let path = self.path_of(inputs, name);
        let (reading, bytes) = Reading::of(inputs, path.clone());
        let (hash, earlier) = (reading.hash, self.entries().readings.insert(name.to_owned(), reading));
        self.entries().has_conflict |= earlier.is_some_and(|earlier| earlier.hash != hash);
        let bytes = bytes.map_err(|error| {
            let is_elsewhere = inputs.identity(&path).is_none() && inputs.identity(Path::new(name)).is_some();
            let hint = format!(
                "a file is read from the program's folder, and {name} is in the current one; give its whole path"
            );
            error.maybe_hint(is_elsewhere.then_some(hint))
        })?;
        files::decode(path.display().to_string(), &bytes, MAX_DATA_BYTES)
    }

    /// Whether a name that has been read would now give other bytes. If so, the readings start anew.
    pub fn take_change(&self, inputs: &Inputs) -> bool {
        let Entries { saved, readings, has_conflict } = &mut *self.entries();
        let holds =
            |(name, its): (&String, &mut Reading)| its.path == locate(inputs, saved, name) && its.still_holds(inputs);
        let has_changed = std::mem::take(has_conflict) || !readings.iter_mut().all(holds);
        if has_changed {
            readings.clear();
        }
        has_changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::Files;

    /// A file's text and stamp, and how often it has been read.
    struct OneFile(Mutex<(&'static str, Stamp, usize)>);

    impl Files for OneFile {
        fn read(&self, _: &Path, _: usize) -> Result<Vec<u8>> {
            let (text, _, reads) = &mut *self.0.lock().unwrap();
            *reads += 1;
            Ok(text.as_bytes().to_vec())
        }

        fn standard_input(&self, _: usize) -> Result<Vec<u8>> {
            Ok(vec![])
        }

        fn identity(&self, path: &Path) -> Option<PathBuf> {
            Some(path.to_owned())
        }

        fn stamp(&self, _: &Path) -> Stamp {
            self.0.lock().unwrap().1
        }
    }

    #[test]
    fn only_other_bytes_are_a_change_and_a_stamp_spares_the_reading() {
        use Stamp::{Settled, Stream, Unsure};
        for (before, after, text, expected) in [
            (Settled(1), Settled(1), "old", (false, 0)),
            (Settled(1), Settled(2), "old", (false, 1)),
            (Settled(1), Settled(2), "new", (true, 1)),
            (Unsure, Unsure, "new", (true, 1)),
            (Unsure, Settled(1), "old", (false, 1)),
            (Stream, Stream, "", (false, 0)),
        ] {
            let file = Arc::new(OneFile(Mutex::new(("old", before, 0))));
            let (inputs, ledger) = (Inputs::new(Some(file.clone())), Ledger::default());
            assert_eq!(ledger.read(&inputs, "a").unwrap().text, "old");
            *file.0.lock().unwrap() = (text, after, 0);
            assert_eq!((ledger.take_change(&inputs), file.0.lock().unwrap().2), expected);
            assert!(!ledger.take_change(&inputs));
        }
    }
}
