//! `sprague test`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::arguments::Arguments;
use super::output::Output;
use crate::base::{Error, Fault, Result, Set, Sources, words};
use crate::render;
use crate::session::{Options, Session};

/// Gives the exit status.
pub fn run(paths: &[PathBuf], arguments: &Arguments, options: Options, output: &mut Output) -> u8 {
    let options = Options { keep_going: true, ..options };
    let files = refuse_other_input(arguments).and_then(|()| find_files(paths));
    let fault = match files.and_then(|files| run_files(&files, &options, output)) {
        // Whoever closed the pipe has not learnt that the tests pass.
        Err(error) if error.fault == Fault::Closed && output.failed > 0 => Some(Fault::Claim),
        Err(error) => {
            output.report(&error, &Sources::default());
            Some(error.fault)
        }
        Ok(()) => (output.failed > 0).then_some(Fault::Claim),
    };
    fault.map_or(0, render::status)
}

fn refuse_other_input(arguments: &Arguments) -> Result<()> {
    if arguments.interactive || !arguments.code.is_empty() || !arguments.files.is_empty() {
        return Err(
            Error::new("`sprague test` takes no -e, no -i and no file before it").hint("write `sprague test PATH...`")
        );
    }
    Ok(())
}

/// An error from here has no span, since each file's sources end with its session.
fn run_files(files: &[PathBuf], options: &Options, output: &mut Output) -> Result<()> {
    let mut untaken: Vec<&str> = options.settings.iter().map(|(name, _)| name.as_str()).collect();
    // The last session is never freed, which could take seconds.
    let mut latest = ManuallyDrop::new(None);
    for file in files {
        output.interrupt.check()?;
        *latest = None;
        let session = latest.insert(Session::new(options.clone()));
        let result = session.run_file(file, output);
        output.account_for(session);
        match result {
            Err(error) if matches!(error.fault, Fault::Interrupted | Fault::Closed) => {
                return Err(Error::of(error.fault, format!("{} in {}", error.message, file.display())));
            }
            Err(error) => output.report(&error, session.sources()),
            Ok(()) => {}
        }
        untaken.retain(|name| session.untaken_settings().any(|own| own == *name));
    }
    output.write(&output.format.totals(output.passed, output.failed))?;
    output.flush()?;
    // A file that stopped at an error may not have reached its `let`.
    match untaken.first().filter(|_| output.failed == 0) {
        Some(name) => Err(Error::new(format!("--set {name}: no file has a top-level `let {name}`"))),
        None => Ok(()),
    }
}

fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut search = Search::default();
    for path in paths {
        search.visit(path)?;
    }
    if search.files.is_empty() {
        let paths = words::list(paths.iter().map(|path| path.display()), "or");
        return Err(Error::new(format!("there are no .game files in {paths}")));
    }
    Ok(search.files)
}

#[derive(Default)]
struct Search {
    files: Vec<PathBuf>,
    /// Real paths, so that nothing runs twice and a circle of links ends.
    seen: Set<PathBuf>,
}

impl Search {
    fn visit(&mut self, path: &Path) -> Result<()> {
        let unreadable = |error: io::Error| Error::new(format!("cannot read {}: {error}", path.display()));
        let is_folder = fs::metadata(path).map_err(unreadable)?.is_dir();
        // A pipe has no real path.
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
            return Ok(());
        }
        if !is_folder {
            self.files.push(path.to_owned());
            return Ok(());
        }
        let entries = fs::read_dir(path).map_err(unreadable)?.map(|entry| Ok(entry?.path()));
        let mut entries: Vec<PathBuf> = entries.collect::<io::Result<_>>().map_err(unreadable)?;
        entries.retain(|entry| entry.is_dir() || entry.extension().is_some_and(|extension| extension == "game"));
        entries.sort();
        entries.iter().try_for_each(|entry| self.visit(entry))
    }
}
