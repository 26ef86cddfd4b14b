//! The contents of a saved file. Its extension picks the format.

mod bfile;
pub mod board;
pub mod canvas;
mod csv;
mod diagram;
mod dot;
pub mod hackenbush;
mod layers;
mod markdown;
pub mod marked;
mod network;
pub mod pieces;
mod routes;
mod sheet;
mod tex;
pub mod undirected;

use std::path::Path;

use canvas::Canvas;
use diagram::{Diagram, Source};
use marked::Marked;
use sheet::Sheet;

use super::drawing::{self, Drawing};
use super::page::Page;
use super::{json, plot};
use crate::base::{Error, Result, words};
use crate::value::{Detail, Picture, Plot, Position, Style, Value};

const EXTENSIONS: [&str; 10] = ["csv", "json", "md", "tex", "txt", "svg", "png", "html", "dot", "mona"];
/// A value that shares its parts can have a text far larger than itself.
const MOST_BYTES: usize = 1 << 28;

/// In a browser, a `.png` gets the SVG that the page is to convert.
pub fn bytes(path: &Path, value: &Value, style: Style) -> Result<Vec<u8>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !EXTENSIONS.contains(&&*extension) {
        let message = match &*extension {
            "" => "the file's name needs an extension, which picks the format".to_owned(),
            _ => format!("`.{extension}` is no format that can be saved"),
        };
        return Err(Error::new(message).hint(format!("the formats are {}", listed(&EXTENSIONS, "and"))));
    }
    let subject = Subject::of(value);
    if !subject.extensions().contains(&&*extension) {
        let kind = if let Value::Record(record) = value { &format!("this {}", record.name) } else { value.kind() };
        return Err(Error::new(format!("{kind} cannot be saved as `.{extension}`"))
            .hint(format!("save it as {}", listed(subject.extensions(), "or"))));
    }
    if extension == "json" || matches!(subject, Subject::Data) {
        Page::new(style, MOST_BYTES).spell(value).map_err(|_| {
            Error::too_large(format!("this is too large to save: the limit is {}", words::bytes(MOST_BYTES)))
        })?;
    }
    let text = match (&*extension, subject) {
        ("json", _) => json::value(value, style) + "\n",
        ("csv", _) => return csv::write(&Sheet::of(value)?, style),
        ("md", _) => markdown::write(&Sheet::of(value)?, style),
        ("tex", Subject::Data) => tex::write(&Sheet::of(value)?)?,
        ("txt", _) => bfile::write(value)?,
        ("mona", Subject::Diagram(Source::Automaton(machine))) => machine.certificate.clone().ok_or_else(|| {
            Error::new("this automaton has no certificate")
                .hint("only one that was proved from the moves of its game has")
        })?,
        ("dot", Subject::Diagram(detail)) => dot::write(&Diagram::of(detail, style)),
        ("html", _) => plot::html(&Plot::of(value)?)?,
        #[cfg(not(target_family = "wasm"))]
        ("png", _) => return drawing::png(&picture(value, style)?),
        ("tex", _) => drawing::tikz(&picture(value, style)?)?,
        _ => drawing::svg(&picture(value, style)?)?,
    };
    Ok(text.into_bytes())
}

pub fn picture(value: &Value, style: Style) -> Result<Drawing> {
    match Subject::of(value) {
        Subject::Diagram(detail) => network::draw(&Diagram::of(detail, style)),
        Subject::Board(board) => board::draw(&*board.as_grid()?).map(Canvas::finish),
        Subject::Hackenbush(picture) => hackenbush::draw(picture).map(|(drawing, _)| drawing),
        Subject::Undirected(graph) => Ok(undirected::Layout::of(&graph, style)?.draw(&graph)),
        Subject::Picture(picture, title) => {
            let mut canvas = match picture {
                Picture::Board(board) => board::draw(board)?,
                Picture::Pieces(pieces) => pieces::Scale::of(pieces).draw(pieces),
            };
            canvas.entitle(title);
            Ok(canvas.finish())
        }
        _ => Ok(plot::drawing(&Plot::of(value)?)),
    }
}

/// Whether it is best shown as its [`picture`].
pub fn is_picture(value: &Value) -> bool {
    !matches!((Subject::of(value), value), (Subject::Data | Subject::Other, _) | (_, Value::Text(_)))
}

/// What a value is, as far as the formats care.
enum Subject<'a> {
    Data,
    Plot,
    Diagram(Source<'a>),
    Board(&'a Value),
    Hackenbush(&'a Value),
    Undirected(Marked<'a>),
    Picture(&'a Picture, &'a str),
    Other,
}

impl Subject<'_> {
    fn of(value: &Value) -> Subject<'_> {
        match value {
            Value::Table(_) | Value::List(_) | Value::Set(_) | Value::Tuple(_) | Value::Range(_) => Subject::Data,
            Value::Grid(_) | Value::Text(_) => Subject::Board(value),
            Value::Record(record) => match &record.detail {
                Detail::Plot(_) => Subject::Plot,
                Detail::Picture(picture, title) => Subject::Picture(picture, title),
                Detail::Graph(graph) => Subject::Diagram(Source::Graph(graph)),
                Detail::Automaton(machine) => Subject::Diagram(Source::Automaton(machine)),
                _ if record.name == "thermograph" => Subject::Plot,
                _ => Subject::Other,
            },
            Value::Game(game) => match game.position() {
                Some(Position { ruleset, coords }) if ruleset.is_hackenbush() => Subject::Hackenbush(&coords[0]),
                Some(_) if let Some(graph) = Marked::of(game) => Subject::Undirected(graph),
                Some(Position { coords, .. }) => {
                    coords.iter().find(|coord| matches!(coord, Value::Grid(_))).map_or(Subject::Other, Subject::Board)
                }
                None => Subject::Other,
            },
            _ => Subject::Other,
        }
    }

    fn extensions(&self) -> &'static [&'static str] {
        match self {
            Subject::Data => &["csv", "json", "md", "tex", "txt", "svg", "png", "html"],
            Subject::Plot => &["svg", "png", "tex", "html", "json"],
            Subject::Diagram(Source::Automaton(_)) => &["svg", "png", "tex", "dot", "json", "mona"],
            Subject::Diagram(_) => &["svg", "png", "tex", "dot", "json"],
            Subject::Board(_) | Subject::Hackenbush(_) | Subject::Undirected(_) | Subject::Picture(..) => {
                &["svg", "png", "tex", "json"]
            }
            Subject::Other => &["json"],
        }
    }
}

fn listed(extensions: &[&str], conjunction: &str) -> String {
    words::list(extensions.iter().map(|extension| format!(".{extension}")), conjunction)
}
