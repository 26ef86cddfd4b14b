//! Runs the other programs that check what sprague saves.

use std::io::Write;
use std::process::{Command, Output};
use std::{env, io};

/// None if the program is not installed, which fails the test if this environment variable is set.
pub fn output_of(command: &mut Command, needed_if: &str) -> Option<Output> {
    let output = command.output().ok();
    if output.is_none() {
        let name = command.get_program().display();
        assert!(env::var_os(needed_if).is_none(), "{name} is missing");
        // The test harness hides what `eprintln!` writes.
        let notice = format!("skipped: a saved file was not checked, as `{name}` is not installed\n");
        io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    output
}

/// The same, with a file of this text as the last argument.
pub fn output_on(text: &str, command: &mut Command, needed_if: &str) -> Option<Output> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    output_of(command.arg(file.path()), needed_if)
}
