//! What a session tells the outside. The session itself writes nothing.

use std::path::Path;

use crate::base::{Error, Result, Sources};
use crate::solver::Summary;
use crate::value::{Picture, Value};

pub enum Event {
    /// The value of an expression statement.
    Value(Value),
    /// An expression statement whose value is a position, or a sum with one.
    Summary(Summary, Option<Picture>),
    /// One case of a `print`.
    Print(Vec<Value>),
    /// A request to write this value to a file.
    Save(std::path::PathBuf, Value),
    /// A request to write a certificate, at this path or a numbered one beside it.
    Certificate(std::path::PathBuf, String),
    /// A claim held.
    Passed,
    /// A claim was proved; the line says how.
    Proved(String),
    /// A claim failed, and the run goes on. Only under [`super::Options::keep_going`].
    Failed(Error),
    /// Something worth knowing that is no result.
    Note(String),
}

pub trait Console {
    /// An error ends the run.
    fn emit(&mut self, event: Event, sources: &Sources) -> Result<()>;

    /// A program starts, perhaps from a file, and what it has certified before no longer counts.
    fn begin_certificates(&mut self, _folder: &Path, _program: &str, _file: Option<&Path>) -> Result<()> {
        Ok(())
    }

    /// A statement has defined something. The text would do so again.
    fn note_definition(&mut self, _text: &dyn Fn() -> String) {}

    /// Whether a summary is to come with the picture of its position.
    fn draws_positions(&self) -> bool {
        false
    }

    /// Whether it takes a `play` as a value, and runs the match itself.
    fn hosts_play(&self) -> bool {
        false
    }

    /// A line from the user, for `play`; none at the end of the input.
    fn ask(&mut self) -> Result<Option<String>> {
        Ok(None)
    }
}
