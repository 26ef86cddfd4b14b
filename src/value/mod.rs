//! Run-time values. All are immutable and cheap to clone.
//!
//! `Eq`, `Hash` and `Ord` go by structure, as sets need, and memo tables go by [`Identity`]. The language's `==`, which
//! compares games by value, is in `interp`.

pub mod cells;
mod contents;
mod dict;
mod display;
mod game;
mod grid;
mod items;
mod linked;
pub mod number;
mod order;
pub mod picture;
pub mod plot;
mod plotting;
mod record;
mod ruleset;
mod surd;
mod template;

use std::sync::Arc;

pub use dict::Dict;
pub use display::Style;
pub use game::{Atom, Game, MOST_COPIES_WRITTEN_OUT, Term, Written};
pub use grid::{Grid, Rewrite};
pub use items::{Items, Origin, Range, Text};
pub use linked::{Closure, Global, Linked, Member};
use num_bigint::BigInt;
use num_rational::BigRational;
pub use order::Identity;
pub use picture::Picture;
pub use plot::{Heat, Layer, Marks, Plot};
pub use record::{Axis, Detail, Graph, GraphMove, GraphNode, Line, Machine, Piece, Record, Table};
pub use ruleset::{Coords, Position, PositionStream, Ruleset};
pub use surd::Surd;
pub use template::Template;

use crate::base::{Budget, Error, Limits, Result};
use crate::builtin::Builtin;
use crate::theory::{Canonical, Forms, Outcome};

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    /// Never fits an `Int`.
    Big(Arc<BigInt>),
    /// In lowest terms, and never whole.
    Fraction(Arc<BigRational>),
    /// Never rational.
    Surd(Arc<Surd>),
    Text(Arc<Text>),
    Grid(Arc<Grid>),
    Tuple(Arc<Items>),
    List(Arc<Items>),
    /// Ascending, without repeats.
    Set(Arc<Items>),
    Dict(Arc<Dict>),
    Range(Arc<Range>),
    Outcome(Outcome),
    Game(Game),
    Ruleset(Ruleset),
    /// A `def`, or a `game` that waits for its parameters.
    Definition(Linked),
    Closure(Arc<Closure>),
    Builtin(Builtin),
    Record(Arc<Record>),
    Table(Arc<Table>),
    Positions(Arc<PositionStream>),
    Naturals,
}

impl Value {
    pub fn tuple(items: Vec<Value>) -> Value {
        Value::Tuple(Items::new(items))
    }

    pub fn list(items: Vec<Value>) -> Value {
        Value::List(Items::new(items))
    }

    /// A list of points, which knows what their coordinates are called.
    pub fn points(items: Vec<Value>, origin: Origin) -> Value {
        Value::List(Items::with_origin(items, Some(origin.into())))
    }

    /// The items must already stand for themselves: see `interp::member`.
    pub fn set(mut items: Vec<Value>) -> Value {
        items.sort();
        items.dedup();
        Value::Set(Items::new(items))
    }

    pub fn text(text: &str) -> Value {
        Value::Text(Arc::new(text.chars().collect()))
    }

    /// What a built-in name stands for.
    pub fn builtin(builtin: Builtin) -> Value {
        match builtin {
            Builtin::P => Value::Outcome(Outcome::P),
            Builtin::N => Value::Outcome(Outcome::N),
            Builtin::L => Value::Outcome(Outcome::L),
            Builtin::R => Value::Outcome(Outcome::R),
            Builtin::D => Value::Outcome(Outcome::D),
            Builtin::Zero => Value::Game(Game::sum(vec![])),
            Builtin::Up | Builtin::Down => {
                let (mut forms, ups) = (Forms::default(), if builtin == Builtin::Up { 1 } else { -1 });
                let form = forms.nus(&BigRational::default(), &ups.into(), &Default::default());
                forms.export(form).into()
            }
            Builtin::On | Builtin::Off | Builtin::Over | Builtin::Under | Builtin::Upon | Builtin::Dud => {
                let mut forms = Forms::default();
                let sides = forms.named(builtin.name(), &Budget::new(Limits::default())).expect("it takes a few steps");
                match forms.export_sides(sides) {
                    // Its sides differ, so only the form has options.
                    dud if builtin == Builtin::Dud => {
                        Game::from(Written::new(dud, Default::default(), [true; 2], false)).into()
                    }
                    stopper => stopper.into(),
                }
            }
            Builtin::Phi | Builtin::GreekPhi => Surd::golden_ratio().into(),
            Builtin::Naturals => Value::Naturals,
            function => Value::Builtin(function),
        }
    }

    /// Its kind, as a message names it.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::None => "none",
            Value::Bool(_) => "a boolean",
            Value::Int(_) | Value::Big(_) => "a number",
            Value::Fraction(_) => "a fraction",
            Value::Surd(_) => "an irrational number",
            Value::Text(_) => "a string",
            Value::Grid(_) => "a grid",
            Value::Tuple(_) => "a tuple",
            Value::List(_) => "a list",
            Value::Set(_) => "a set",
            Value::Dict(dict) if dict.is_group => "a group",
            Value::Dict(_) => "a dict",
            Value::Range(_) => "a range",
            Value::Outcome(_) => "an outcome",
            Value::Game(game) if game.position().is_some() => "a position",
            Value::Game(_) => "a game",
            Value::Ruleset(_) => "a ruleset",
            Value::Definition(linked) if linked.game().is_some() => "a family of rulesets",
            Value::Definition(_) | Value::Closure(_) | Value::Builtin(_) => "a function",
            Value::Record(_) => "a record",
            Value::Table(_) => "a table",
            Value::Positions(_) | Value::Naturals => "a stream",
        }
    }

    /// Its kind and a short form: ``a list (`[1, 2]`)``.
    pub fn described(&self) -> String {
        match self {
            Value::None => "none".to_owned(),
            _ => format!("{} (`{}`)", self.kind(), self.brief()),
        }
    }

    /// The error for finding this value where something else was wanted.
    #[cold]
    pub fn is_not(&self, wanted: &str) -> Error {
        let hint = match self {
            Value::Definition(linked) if linked.game().is_some() => {
                Some(format!("give its parameters in square brackets: `{}`", linked.heading()))
            }
            Value::Ruleset(ruleset) => Some(format!("call it to get a position: `{}`", ruleset.signature())),
            _ => None,
        };
        Error::new(format!("expected {wanted}, found {}", self.described())).maybe_hint(hint)
    }

    #[inline]
    pub fn as_bool(&self) -> Result<bool> {
        match self {
            Value::Bool(truth) => Ok(*truth),
            Value::Int(_) | Value::Big(_) => {
                Err(self.is_not("true or false").hint("no number counts as a boolean; compare it, as in `x != 0`"))
            }
            _ => Err(self.is_not("true or false")),
        }
    }

    pub fn as_text(&self) -> Result<&Text> {
        match self {
            Value::Text(text) => Ok(text),
            _ => Err(self.is_not("a string")),
        }
    }

    pub fn as_ruleset(&self) -> Result<&Ruleset> {
        match self {
            Value::Ruleset(ruleset) => Ok(ruleset),
            Value::Game(_) => Err(self.is_not("a ruleset").hint("leave out the coordinates: `Nim`, not `Nim(3)`")),
            _ => Err(self.is_not("a ruleset")),
        }
    }

    /// A game of two players under normal play and without a score, which may stand in forms and comparisons.
    pub fn as_game(&self) -> Result<Game> {
        self.as_unscored()?;
        self.as_summand()
    }

    /// A game of two players that is not misère.
    pub fn as_summand(&self) -> Result<Game> {
        let game = self.as_two_player()?;
        if game.is_misere() {
            return Err(Error::new(format!("{} is a misère game, which has no sum, negative or order", game.brief()))
                .hint(
                    "build the whole sum first, as in `misere(g + h)`, and ask for its `outcome`, `genus` or `value`",
                ));
        }
        Ok(game)
    }

    /// A game of two players that keeps no score, misère or not.
    pub fn as_unscored(&self) -> Result<Game> {
        let game = self.as_two_player()?;
        if game.is_scoring() {
            return Err(Error::new(format!("{} is a scoring game, which has no value and no order", game.brief()))
                .hint("ask for `score(g)`, or for its `outcome`, `best_moves` or `best_line`"));
        }
        Ok(game)
    }

    /// A game of two players of any kind.
    pub fn as_two_player(&self) -> Result<Game> {
        let game = self.as_playable()?;
        match game.puzzle() {
            Some(ruleset) => Err(Error::new(format!(
                "`{}` is a puzzle for one player, so it has no winner, value or sum",
                ruleset.brief()
            ))
            .hint("ask `solve(p)`, `options(p)` or `graph(p)`")),
            None => Ok(game),
        }
    }

    /// Any game, or the position of a puzzle.
    pub fn as_playable(&self) -> Result<Game> {
        match self {
            Value::Game(game) => Ok(game.clone()),
            Value::Surd(_) => Err(self.is_not("a game").hint("only dyadic fractions are games")),
            _ if self.is_number() => match Canonical::number(&*self.as_rational()?) {
                Some(number) => Ok(Atom::Value(number).into()),
                None => Err(Error::new(format!("{} is no game: only dyadic fractions are", self.brief()))
                    .hint("the denominator must be a power of two, as in 3/8")),
            },
            _ => Err(self.is_not("a game")),
        }
    }

    /// The letters of a string, or of the string that spells a grid.
    pub fn letters(&self) -> Option<&Text> {
        match self {
            Value::Text(text) => Some(text),
            Value::Grid(grid) => Some(&grid.text),
            _ => None,
        }
    }

    /// The items of a tuple, list or set.
    pub fn items(&self) -> Option<&Items> {
        match self {
            Value::Tuple(items) | Value::List(items) | Value::Set(items) => Some(items),
            Value::Table(table) => table.cells.items(),
            _ => None,
        }
    }

    /// Whether it is a game other than a number, or has one inside.
    pub fn holds_game(&self) -> bool {
        match self {
            Value::Game(_) => true,
            Value::Dict(dict) => dict.values.holds_game(),
            _ => self.items().is_some_and(Items::holds_game),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl From<Canonical> for Value {
    fn from(value: Canonical) -> Value {
        value.as_number().map_or_else(|| Value::Game(Atom::Value(value).into()), Value::from)
    }
}

impl From<Game> for Value {
    fn from(game: Game) -> Value {
        Value::Game(game)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Value {
        option.map_or(Value::None, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    /// Collects a list.
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        Value::list(items.into_iter().map(Into::into).collect())
    }
}
