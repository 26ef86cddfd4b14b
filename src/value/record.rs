//! Answers with several parts: records, graphs and tables.

use std::sync::Arc;

use super::{Game, Value};
use crate::base::{Error, Name, Result, words};
use crate::theory::{Gain, Outcome, Player};

pub struct Record {
    /// The question that gave it.
    pub name: &'static str,
    pub fields: Vec<(&'static str, Value)>,
    pub detail: Detail,
}

/// What a record shows beyond its fields.
pub enum Detail {
    None,
    Graph(Graph),
    Lines(Vec<Line>),
    Automaton(Box<Machine>),
    Plot(super::Plot),
    /// With its title.
    Picture(super::Picture, String),
    /// These two are requests, which the statement that shows them carries out.
    Save(std::path::PathBuf, Value),
    Play(Game),
}

/// A line of prose with values in it, which are spelled when the style of the output is known.
pub type Line = Vec<Piece>;

#[derive(Clone)]
pub enum Piece {
    Words(String),
    Value(Value),
    /// It shows as nothing, and says what kind of step of an explanation the line is.
    Step(&'static str),
    /// A value that the step's data has under this name. A string shows without quotes.
    Named(&'static str, Value),
    /// In Unicode, and in ASCII.
    Spellings([String; 2]),
}

impl From<&str> for Piece {
    fn from(words: &str) -> Piece {
        Piece::Words(words.to_owned())
    }
}

impl From<String> for Piece {
    fn from(words: String) -> Piece {
        Piece::Words(words)
    }
}

impl<T: Into<Piece>> From<(&'static str, T)> for Piece {
    fn from((name, piece): (&'static str, T)) -> Piece {
        match piece.into() {
            Piece::Value(value) => Piece::Named(name, value),
            Piece::Words(words) => Piece::Named(name, Value::text(&words)),
            other => other,
        }
    }
}

impl From<Player> for Piece {
    fn from(player: Player) -> Piece {
        Piece::Named("player", Value::text(&player.to_string()))
    }
}

impl From<Value> for Piece {
    fn from(value: Value) -> Piece {
        Piece::Value(value)
    }
}

impl Record {
    pub fn value(name: &'static str, fields: Vec<(&'static str, Value)>, detail: Detail) -> Value {
        Value::Record(Arc::new(Record { name, fields, detail }))
    }

    pub fn plot(plot: super::Plot) -> Value {
        Record::value("plot", vec![], Detail::Plot(plot))
    }

    pub fn picture(picture: super::Picture, title: String) -> Value {
        Record::value("plot", vec![], Detail::Picture(picture, title))
    }

    pub fn is_drawn(&self) -> bool {
        matches!(self.detail, Detail::Plot(_) | Detail::Picture(..))
    }

    pub fn field(&self, name: &str) -> Result<Value> {
        let names = || self.fields.iter().map(|(name, _)| *name);
        self.fields.iter().find(|(own, _)| *own == name).map(|(_, value)| value.clone()).ok_or_else(|| {
            let hint = words::did_you_mean(name, names())
                .or_else(|| (!self.fields.is_empty()).then(|| format!("it has {}", words::list(names(), "and"))));
            Error::new(format!("the result of `{}` has no field `{name}`", self.name)).maybe_hint(hint)
        })
    }
}

/// A move graph. Its first node is the start.
pub struct Graph {
    pub nodes: Vec<GraphNode>,
}

pub struct GraphNode {
    pub game: Game,
    /// None in a puzzle, and where just one start is drawn.
    pub outcome: Option<Outcome>,
    /// Its value or its score. None if it has neither; in a puzzle, whether it is a goal.
    pub value: Value,
    /// Indices of nodes: Left's options, if the game is partizan.
    pub options: Vec<u32>,
    /// Only in a partizan game.
    pub right_options: Option<Vec<u32>>,
    /// For each of Left's options and then of Right's, if its moves may have gains.
    pub gains: Vec<GraphMove>,
}

pub struct GraphMove {
    pub gain: Gain,
    pub is_best: bool,
}

#[derive(Clone)]
pub struct Table {
    /// The ruleset or the function whose values it holds.
    pub subject: Value,
    pub title: String,
    /// What its cells hold, such as "value" or "score".
    pub quantity: Name,
    /// One for each coordinate or parameter.
    pub axes: Vec<Axis>,
    /// Lists, nested by the axes that range.
    pub cells: Value,
}

impl Table {
    /// The rules, if it holds the scores of a game.
    pub fn scoring_rules(&self) -> Option<&crate::ir::Game> {
        if let Value::Ruleset(ruleset) = &self.subject {
            Some(ruleset.rules()).filter(|rules| rules.is_scoring)
        } else {
            None
        }
    }

    /// The number of its cells.
    pub fn size(&self) -> usize {
        self.axes.iter().fold(1, |cells, axis| cells.saturating_mul(axis.ticks.len()))
    }

    /// Whether the player who starts loses at a cell. A Grundy value, a misère Grundy value and a canonical form are all 0
    /// just there. A function's 0 may mean anything.
    pub fn is_p_position(&self, cell: &Value) -> bool {
        match cell {
            Value::Outcome(outcome) => *outcome == Outcome::P,
            _ if self.scoring_rules().is_none() => matches!((&self.subject, cell), (Value::Ruleset(_), Value::Int(0))),
            Value::Tuple(leads) => leads[0].is_negative() && leads[1] > Value::Int(0),
            lead => lead.is_number() && lead.is_negative(),
        }
    }
}

#[derive(Clone)]
pub struct Axis {
    pub name: Name,
    pub ticks: Vec<Value>,
    /// False for a coordinate that was given as one number.
    pub ranges: bool,
}

/// An automaton that reads one digit of each coordinate at a step. It starts in state 0.
pub struct Machine {
    pub tracks: Vec<Name>,
    /// Whether it accepts the P-positions of a game. Else it accepts where a function holds.
    pub is_of_a_game: bool,
    pub numeration: String,
    /// "lowest" or "highest".
    pub first_digit: &'static str,
    pub radix: usize,
    /// The text of a MONA file that proves it right.
    pub certificate: Option<String>,
    /// By state, then by letter. The digit of track i counts radix^i.
    pub next: Vec<u32>,
    pub accepts: Vec<bool>,
}

impl Machine {
    /// A letter's digits in the order of the tracks.
    pub fn letter(&self, letter: usize) -> String {
        (0..self.tracks.len() as u32)
            .map(|track| format!("{:x}", letter / self.radix.pow(track) % self.radix))
            .collect()
    }

    pub fn letters(&self) -> usize {
        self.next.len() / self.accepts.len()
    }
}
