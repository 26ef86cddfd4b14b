//! The folder of `--certificates`. A run of a program replaces all that its earlier runs left there.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::saving;
use crate::base::{Error, Map, Result};
use crate::prove::certificate::HEADING;

/// Each extension of a certificate, with the sign that starts a comment in it.
const KINDS: [(&str, &str); 2] = [("mona", "#"), ("smt2", ";")];

/// A certificate is named `PROGRAM-LINE.mona`, or `PROGRAM-LINE.2.mona` and so on where that is taken.
#[derive(Default)]
pub struct Certificates {
    /// What this process has written, each with the file of its program.
    written: Map<PathBuf, Option<PathBuf>>,
    running: Option<PathBuf>,
}

impl Certificates {
    /// Removes the old certificates of a program. Those stay that this process wrote for another of the same name.
    pub fn begin(&mut self, folder: &Path, program: &str, file: Option<&Path>) -> Result<()> {
        self.running = file.map(Path::to_owned);
        self.written.retain(|_, its| its.is_none() || *its != self.running);
        for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            if is_named_for(program, &path)
                && !self.written.contains_key(&path)
                && is_certificate(&path)
                && let Err(error) = fs::remove_file(&path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(Error::new(format!("cannot remove the old certificate {}: {error}", path.display()))
                    .hint("give `--certificates` a folder that you may write"));
            }
        }
        Ok(())
    }

    /// It replaces no file, and gives the path that it took.
    pub fn write(&mut self, wanted: &Path, text: &str) -> Result<PathBuf> {
        let extension = wanted.extension().unwrap_or_default().display();
        let numbered = |number: usize| {
            if number == 1 { wanted.into() } else { wanted.with_extension(format!("{number}.{extension}")) }
        };
        let path = (1..).map(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        saving::write_with_folder(&path, text.as_bytes())?;
        self.written.insert(path.clone(), self.running.clone());
        Ok(path)
    }
}

fn comment_sign(path: &Path) -> Option<&'static str> {
    KINDS.iter().find(|(extension, _)| path.extension() == Some(extension.as_ref())).map(|(_, sign)| *sign)
}

fn is_named_for(program: &str, path: &Path) -> bool {
    let numbers = || comment_sign(path).and(path.file_stem())?.to_str()?.strip_prefix(program)?.strip_prefix('-');
    numbers().is_some_and(|numbers| numbers.splitn(2, '.').all(|number| number.parse::<usize>().is_ok()))
}

/// A link is the user's own, wherever it leads.
fn is_certificate(path: &Path) -> bool {
    let mut start = [0; 1 + HEADING.len()];
    path.symlink_metadata().is_ok_and(|file| file.is_file())
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && comment_sign(path).is_some_and(|sign| start == [sign, HEADING].concat().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_belongs_to_one_program() {
        let is_its = |name: &str| is_named_for("bar", Path::new(name));
        assert!(["c/bar-7.mona", "bar-17.2.mona", "bar-3.smt2"].into_iter().all(is_its));
        assert!(!["bar-2-7.mona", "bars-7.mona", "bar-7.old.mona", "bar-.mona", "bar-7.txt"].into_iter().any(is_its));
    }
}
