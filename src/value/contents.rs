//! What records and tables hold beyond their fields and cells, as values that can be compared.

use super::{Axis, Detail, GraphNode, Layer, Line, Machine, Marks, Picture, Piece, Plot, Record, Table, Value};

/// A tuple of anything that turns into values.
macro_rules! tuple {
    ($($item:expr),*) => { Value::tuple(vec![$(Value::from($item)),*]) };
}

impl Record {
    /// The part of its detail that is an answer.
    pub(super) fn substance(&self) -> Value {
        match &self.detail {
            Detail::Lines(lines) if self.fields.is_empty() => prose(lines),
            Detail::None | Detail::Lines(_) => Value::None,
            Detail::Graph(graph) => graph.nodes.iter().map(node).collect(),
            Detail::Automaton(machine) => {
                let Machine {
                    numeration,
                    first_digit,
                    radix,
                    next,
                    accepts,
                    tracks: _,
                    is_of_a_game: _,
                    certificate: _,
                } = &**machine;
                let accepts = Value::from_iter(accepts.iter().copied());
                tuple![Value::text(numeration), Value::text(first_digit), *radix, indices(next), accepts]
            }
            Detail::Plot(plot) => picture(plot),
            Detail::Picture(Picture::Board(board), title) => {
                tuple![Value::text(&String::from_iter(&board.text)), Value::text(title)]
            }
            Detail::Picture(Picture::Pieces(pieces), title) => {
                let pieces = pieces
                    .iter()
                    .map(|it| tuple![floats(it.corners.as_flattened()), indices(&it.colour.map(u32::from))]);
                tuple![Value::from_iter(pieces), Value::text(title)]
            }
            Detail::Save(path, saved) => tuple![Value::text(&path.to_string_lossy()), saved.clone()],
            Detail::Play(game) => game.clone().into(),
        }
    }

    /// The rest of its detail, which puts the answer into words and may name the game that was asked about.
    pub(super) fn wording(&self) -> Value {
        match &self.detail {
            Detail::Lines(lines) if !self.fields.is_empty() => prose(lines),
            Detail::Automaton(machine) => {
                tuple![
                    texts(&machine.tracks),
                    Value::Bool(machine.is_of_a_game),
                    machine.certificate.as_deref().map(Value::text)
                ]
            }
            _ => Value::None,
        }
    }
}

impl Table {
    pub(super) fn headings(&self) -> Value {
        let axis = |Axis { name, ticks, ranges }: &Axis| tuple![Value::text(name), Value::list(ticks.clone()), *ranges];
        tuple![self.subject.clone(), Value::from_iter(self.axes.iter().map(axis))]
    }
}

fn texts(texts: &[impl AsRef<str>]) -> Value {
    texts.iter().map(|text| Value::text(text.as_ref())).collect()
}

fn indices(indices: &[u32]) -> Value {
    indices.iter().map(|&index| u64::from(index)).collect()
}

fn floats(floats: &[f64]) -> Value {
    floats.iter().map(|float| Value::Int(float.to_bits() as i64)).collect()
}

fn prose(lines: &[Line]) -> Value {
    let piece = |piece: &Piece| match piece {
        Piece::Words(words) => Value::text(words),
        Piece::Value(value) => tuple![value.clone()],
        Piece::Step(name) => texts(&[name]),
        Piece::Named(name, value) => tuple![Value::text(name), value.clone()],
        Piece::Spellings(both) => texts(both),
    };
    lines.iter().map(|line| Value::from_iter(line.iter().map(piece))).collect()
}

fn node(GraphNode { game, outcome, value, options, right_options, gains }: &GraphNode) -> Value {
    let gains = Value::from_iter(gains.iter().map(|its| tuple![its.gain.points.clone(), its.gain.again]));
    let right_options = right_options.as_deref().map(indices);
    tuple![game.clone(), outcome.map(Value::Outcome), value.clone(), indices(options), right_options, gains]
}

fn picture(Plot { title, names, view, layers, keeps_title }: &Plot) -> Value {
    let layer = |Layer { label, marks }: &Layer| {
        let (kind, data) = match marks {
            Marks::Points(points) => ("points", floats(points.as_flattened())),
            Marks::Line(points) => ("line", floats(points.as_flattened())),
            Marks::Heat(heat) => {
                let ticks = Value::from_iter(heat.ticks.iter().cloned().map(Value::list));
                ("heat", tuple![ticks, Value::list(heat.levels.clone()), indices(&heat.cells)])
            }
            Marks::Walls(walls) => ("walls", walls.iter().map(|wall| floats(wall.as_flattened())).collect()),
        };
        tuple![Value::text(label), Value::text(kind), data]
    };
    let (view, layers) = (view.map(|view| floats(&view)), Value::from_iter(layers.iter().map(layer)));
    tuple![Value::text(title), texts(names), view, layers, *keeps_title]
}
