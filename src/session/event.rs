//! What a session tells the outside. The session itself writes nothing.

use crate::base::{Error, Result, Sources};
use crate::theory::{Outcome, Player};
use crate::value::{Game, Value};

pub enum Event {
    /// The value of an expression statement.
    Value(Value),
    /// An expression statement whose value is a position, or a sum with one.
    Summary(Summary),
    /// One case of a `print`.
    Print(Vec<Value>),
    /// A request to write this value to a file.
    Save(std::path::PathBuf, Value),
    /// A claim held.
    Passed,
    /// A claim was proved; the line says how.
    Proved(String),
    /// A claim failed, and the run goes on. Only under [`super::Options::keep_going`].
    Failed(Error),
    /// Something worth knowing that is no result.
    Note(String),
}

pub struct Summary {
    pub game: Game,
    pub outcome: Outcome,
    pub worth: Worth,
    /// Of a sum: each part with its worth. Empty for a lone position.
    pub parts: Vec<(Game, Worth)>,
    /// One list for an impartial game; else Left's and Right's.
    pub winning: Vec<Winning>,
}

pub enum Worth {
    Grundy(Value),
    /// The canonical form of a partizan game.
    Value(Value),
    MisereGrundy(Value),
    /// Cycles, draws and declared wins leave a game without a value.
    None,
}

impl Worth {
    pub fn value(&self) -> Value {
        match self {
            Worth::Grundy(value) | Worth::Value(value) | Worth::MisereGrundy(value) => value.clone(),
            Worth::None => Value::None,
        }
    }
}

/// The first few winning moves.
pub struct Winning {
    /// None if they are either player's.
    pub player: Option<Player>,
    /// Whether there is one.
    pub can_win: bool,
    pub moves: Vec<Value>,
    /// False if there are more, or if the options were too many to look through.
    pub complete: bool,
}

pub trait Console {
    /// An error ends the run.
    fn emit(&mut self, event: Event, sources: &Sources) -> Result<()>;

    /// A line from the user, for `play`; none at the end of the input.
    fn ask(&mut self) -> Result<Option<String>> {
        Ok(None)
    }
}
