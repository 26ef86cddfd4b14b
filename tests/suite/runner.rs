//! Runs the binary and checks how it ended.

use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::cargo::cargo_bin_cmd;

/// Only so that a hang fails a test, in place of stalling the suite.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Run {
    /// None if a signal ended the process.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn ends_with(self, status: i32) -> Run {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stderr, self.stdout);
        self
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn output(self) -> String {
        self.ends_with(0).stdout
    }

    #[track_caller]
    pub fn fails(self, status: i32, mentioning: &str) -> Run {
        let run = self.ends_with(status);
        assert!(run.stderr.contains(mentioning), "{mentioning:?} is not in:\n{}", run.stderr);
        run
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn run_in(folder: &Path, arguments: &[&str], stdin: &str) -> Run {
    run_on_bytes(folder, arguments, stdin.as_bytes())
}

pub fn run_on_bytes(folder: &Path, arguments: &[&str], stdin: &[u8]) -> Run {
    let mut command = cargo_bin_cmd!("sprague");
    command.current_dir(folder).args(arguments).env("NO_COLOR", "1").write_stdin(stdin).timeout(PATIENCE);
    let output = command.output().expect("the binary starts");
    let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn run(arguments: &[&str]) -> Run {
    run_in(root(), arguments, "")
}

/// Runs a program given on standard input.
pub fn script(text: &str) -> Run {
    run_in(root(), &[], text)
}

/// The files with this extension at or below a path, sorted.
pub fn files(path: &Path, extension: &str) -> Vec<PathBuf> {
    if !path.is_dir() {
        return path.extension().is_some_and(|found| found == extension).then(|| path.to_owned()).into_iter().collect();
    }
    let mut found: Vec<_> =
        path.read_dir().unwrap().flat_map(|entry| files(&entry.unwrap().path(), extension)).collect();
    found.sort();
    found
}
