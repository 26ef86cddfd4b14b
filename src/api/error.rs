//! Why a call has failed.

use std::fmt;

use super::FORMAT;
use crate::base::{self, Sources};
use crate::render;

/// Why a text did not run to its end. It displays as the command would report it.
#[derive(Clone, Debug)]
pub struct Error {
    report: String,
    status: u8,
    line: Option<usize>,
}

impl Error {
    pub(super) fn of(error: &base::Error, sources: &Sources) -> Error {
        let line = error.span.map(|span| {
            let source = sources.get(span.source);
            source.place(render::diagnostic::start(source, span)).0
        });
        Error { report: FORMAT.error(error, sources), status: render::status(error.fault), line }
    }

    /// The command's exit status: 1 for a false claim, 2 for wrong input, 3 for a limit or an undecided claim, and 130 for
    /// an interruption.
    ///
    /// ```
    /// assert_eq!(sprague::Session::new().run("assert 1 == 2").unwrap_err().status(), 1);
    /// ```
    pub fn status(&self) -> u8 {
        self.status
    }

    /// The line that the report points at, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.report.trim_end())
    }
}

impl std::error::Error for Error {}
