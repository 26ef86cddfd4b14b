//! Results and errors as JSON. The pieces are joined as text: a tree would take many times the value's memory.

use super::{diagnostic, status};
use crate::base::{Error, Sources, Span};
use crate::solver::{Summary, Worth};
use crate::value::{Axis, Detail, Game, GraphMove, GraphNode, Line, Piece, Record, Style, Value};

/// Many readers hold numbers as doubles, which would round larger integers.
const LARGEST_NUMBER: u64 = 1 << 53;
/// Many readers refuse deep nesting, so whatever lies deeper is given as its text.
const MAX_DEPTH: usize = 30;
const NULL: &str = "null";

/// Names, each with its JSON text.
pub type Fields = Vec<(&'static str, String)>;

pub fn line(kind: &str, fields: Fields) -> String {
    object([("kind", string(kind))].into_iter().chain(fields)) + "\n"
}

pub fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn array(items: impl IntoIterator<Item = String>) -> String {
    enclose('[', items, ']')
}

fn object(fields: impl IntoIterator<Item = (&'static str, String)>) -> String {
    enclose('{', fields.into_iter().map(|(name, json)| format!("{}:{json}", string(name))), '}')
}

fn enclose(open: char, items: impl IntoIterator<Item = String>, close: char) -> String {
    let mut text = String::from(open);
    for (index, item) in items.into_iter().enumerate() {
        text.push_str(if index == 0 { "" } else { "," });
        text.push_str(&item);
    }
    text.push(close);
    text
}

/// The caller has checked that the value's text is of a printable size.
pub fn value(value: &Value, style: Style) -> String {
    Encoder { style, depth: 0 }.value(value)
}

pub fn summary(summary: &Summary, style: Style) -> Fields {
    let encoder = Encoder { style, depth: 0 };
    let worth = |worth: &Worth| encoder.value(&worth.value());
    let part = |(game, its): &(Game, Worth)| object([("game", encoder.game(game)), ("value", worth(its))]);
    let mut fields = vec![
        ("game", encoder.game(&summary.game)),
        ("outcome", or_null(summary.outcome.as_ref().ok().map(|outcome| string(&outcome.to_string())))),
        (if summary.game.is_scoring() { "score" } else { "value" }, worth(&summary.worth)),
        ("parts", array(summary.parts.iter().map(part))),
    ];
    fields.extend(matches!(summary.worth, Worth::NotComputed).then(|| ("computed", false.to_string())));
    let winning = (&summary.winning, ["winning_moves", "left_winning_moves", "right_winning_moves"]);
    for (lists, names) in [winning, (&summary.best, ["best_moves", "left_best_moves", "right_best_moves"])] {
        for list in lists {
            let name = names[list.player.map_or(0, |player| 1 + player as usize)];
            fields.push((name, array(list.moves.iter().map(|option| encoder.text(option)))));
        }
    }
    fields.push(("complete", summary.winning.iter().chain(&summary.best).all(|list| list.complete).to_string()));
    fields
}

pub fn error(error: &Error, sources: &Sources) -> Fields {
    let related = error
        .related
        .as_ref()
        .map(|(span, label)| object([("message", string(label))].into_iter().chain(place(Some(*span), sources))));
    let mut fields = vec![
        ("message", string(&error.message)),
        ("hint", or_null(error.hint.as_deref().map(string))),
        ("notes", array(error.notes.iter().map(|note| string(note)))),
    ];
    fields.extend(place(error.span, sources));
    fields.extend([("related", or_null(related)), ("status", status(error.fault).to_string())]);
    fields
}

fn place(span: Option<Span>, sources: &Sources) -> Fields {
    let source = span.map(|span| sources.get(span.source));
    let place = source.zip(span).map(|(source, span)| source.place(diagnostic::start(source, span)));
    vec![
        ("file", or_null(source.map(|source| string(&source.name)))),
        ("line", or_null(place.map(|(line, _)| line.to_string()))),
        ("column", or_null(place.map(|(_, column)| column.to_string()))),
    ]
}

fn or_null(json: Option<String>) -> String {
    json.unwrap_or_else(|| NULL.to_owned())
}

#[derive(Clone, Copy)]
struct Encoder {
    style: Style,
    depth: usize,
}

impl Encoder {
    fn value(self, value: &Value) -> String {
        let inner = Encoder { depth: self.depth + 1, ..self };
        match value {
            Value::None => NULL.to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Int(n) if n.unsigned_abs() <= LARGEST_NUMBER => n.to_string(),
            _ if self.depth >= MAX_DEPTH => self.text(value),
            Value::Tuple(items) | Value::List(items) | Value::Set(items) => inner.values(items),
            Value::Dict(dict) => array(dict.pairs().map(|pair| inner.value(&pair))),
            Value::Record(record) => inner.record(record),
            Value::Table(table) => object([
                (if let Value::Ruleset(_) = table.subject { "ruleset" } else { "function" }, self.text(&table.subject)),
                ("axes", array(table.axes.iter().map(|axis| inner.axis(axis)))),
                ("cells", inner.value(&table.cells)),
            ]),
            _ => self.text(value),
        }
    }

    fn values(self, values: &[Value]) -> String {
        array(values.iter().map(|value| self.value(value)))
    }

    fn record(self, record: &Record) -> String {
        let is_step = |line: &&Line| matches!(line[..], [Piece::Step(_), ..]);
        let detail = match &record.detail {
            Detail::Lines(lines) if record.name == "explain" => {
                Some(("steps", array(lines.iter().filter(is_step).map(|line| self.step(line)))))
            }
            Detail::None
            | Detail::Lines(_)
            | Detail::Plot(_)
            | Detail::Picture(..)
            | Detail::Save(..)
            | Detail::Play(_) => None,
            Detail::Automaton(machine) => {
                let rows = machine.next.chunks(machine.letters()).map(|row| array(row.iter().map(u32::to_string)));
                let (tracks, accepts) =
                    (machine.tracks.iter().map(|name| string(name)), machine.accepts.iter().map(bool::to_string));
                Some((
                    "automaton",
                    object([("tracks", array(tracks)), ("next", array(rows)), ("accepts", array(accepts))]),
                ))
            }
            Detail::Graph(graph) => Some(("graph", array(graph.nodes.iter().map(|node| self.node(node))))),
        };
        // Programs that read the JSON of binary automata expect no word on their digits.
        let is_usual = matches!(&record.detail, Detail::Automaton(its) if its.numeration == "binary" && its.first_digit == "lowest");
        let fields =
            record.fields.iter().filter(|(name, _)| !(is_usual && ["numeration", "first_digit"].contains(name)));
        object(fields.map(|(name, value)| (*name, self.value(value))).chain(detail))
    }

    fn step(self, line: &Line) -> String {
        let data = line.iter().filter_map(|piece| match piece {
            Piece::Step(kind) => Some(("step", string(kind))),
            Piece::Named(name, value) => Some((*name, self.value(value))),
            _ => None,
        });
        let (text, _) =
            Record::value("step", vec![], Detail::Lines(vec![line.clone()])).printed(self.style, usize::MAX);
        object(data.chain([("text", string(text.trim()))]))
    }

    fn node(self, node: &GraphNode) -> String {
        let right =
            node.right_options.as_ref().map(|options| ("right_options", array(options.iter().map(u32::to_string))));
        let gain = |GraphMove { gain, is_best }: &GraphMove| {
            object([
                ("points", self.value(&gain.points.clone().into())),
                ("again", gain.again.to_string()),
                ("best", is_best.to_string()),
            ])
        };
        object(
            [
                ("game", self.game(&node.game)),
                ("outcome", or_null(node.outcome.map(|outcome| string(&outcome.to_string())))),
                ("value", self.value(&node.value)),
                ("options", array(node.options.iter().map(u32::to_string))),
            ]
            .into_iter()
            .chain(right)
            .chain(node.game.has_gains().then(|| ("gains", array(node.gains.iter().map(gain))))),
        )
    }

    fn axis(self, axis: &Axis) -> String {
        object([("name", string(&axis.name)), ("ticks", self.values(&axis.ticks)), ("ranges", axis.ranges.to_string())])
    }

    fn game(self, game: &Game) -> String {
        self.text(&game.clone().into())
    }

    fn text(self, value: &Value) -> String {
        /// A graph or table within a collection is encoded in full, though the collection's text leaves its parts out.
        const MOST_BYTES: usize = 1 << 28;
        string(&value.printed(self.style, MOST_BYTES).0)
    }
}
