//! What a session tells the outside. The session itself writes nothing.

use crate::base::{Error, Result, Sources};
use crate::theory::Outcome;
use crate::value::{Game, Value};

pub enum Event {
    /// The value of an expression statement.
    Value(Value),
    /// An expression statement whose value is a position, or a sum with one.
    Summary(Summary),
    /// One case of a `print`.
    Print(Vec<Value>),
    /// A claim held.
    Passed,
    /// A claim failed, and the run goes on. Only under [`super::Options::keep_going`].
    Failed(Error),
    /// Something worth knowing that is no result.
    Note(String),
}

pub struct Summary {
    pub game: Game,
    pub outcome: Outcome,
    /// The Grundy value.
    pub value: Value,
    /// Of a sum: each part with its value. Empty for a lone position.
    pub parts: Vec<(Game, Value)>,
    pub winning: Winning,
}

/// The first few winning moves.
pub struct Winning {
    pub moves: Vec<Game>,
    /// False if there are more, or if the options were too many to look through.
    pub complete: bool,
}

pub trait Console {
    /// An error ends the run.
    fn emit(&mut self, event: Event, sources: &Sources) -> Result<()>;
}
