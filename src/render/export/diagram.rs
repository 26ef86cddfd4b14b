//! A move graph or an automaton as labelled nodes and edges, for both DOT and a drawing.

use std::collections::BTreeMap;

use crate::base::words;
use crate::render::drawing::palette::{BLUE, Colour, INK, RED};
use crate::theory::Outcome;
use crate::value::{Graph, GraphNode, Machine, Position, Style, Value};

const LABEL_BYTES: usize = 200;

pub enum Source<'a> {
    Graph(&'a Graph),
    Automaton(&'a Machine),
}

/// Its first node is the start.
pub struct Diagram {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub caption: Vec<String>,
    pub is_automaton: bool,
}

pub struct Node {
    pub lines: Vec<String>,
    /// A P-position, a goal or an accepting state.
    pub is_marked: bool,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub lines: Vec<String>,
    pub colour: Colour,
    pub wins: bool,
}

impl Edge {
    pub fn width(&self) -> f64 {
        if self.wins { 2.4 } else { 0.8 }
    }
}

impl Diagram {
    pub fn of(source: Source, style: Style) -> Diagram {
        match source {
            Source::Graph(graph) => moves(graph, style),
            Source::Automaton(machine) => automaton(machine),
        }
    }
}

fn moves(graph: &Graph, style: Style) -> Diagram {
    let start = &graph.nodes[0];
    let nodes = graph.nodes.iter().map(|node| position(node, start, style)).collect();
    let mut edges = vec![];
    for (from, node) in graph.nodes.iter().enumerate() {
        let sides = match &node.right_options {
            Some(right) => vec![(&node.options, BLUE, Outcome::L), (right, RED, Outcome::R)],
            None => vec![(&node.options, INK, Outcome::P)],
        };
        let mut gains = node.gains.iter();
        for (options, colour, own) in sides {
            for to in options.iter().map(|&to| to as usize) {
                let wins = graph.nodes[to].outcome.is_some_and(|outcome| outcome == Outcome::P || outcome == own);
                let (lines, wins) =
                    gains.next().map_or((vec![], wins), |its| (Vec::from_iter(its.gain.spelled()), its.is_best));
                edges.push(Edge { from, to, lines, colour, wins });
            }
        }
    }
    let key = match start.game.puzzle() {
        Some(_) => "shaded: goals",
        None if start.game.has_gains() => "shaded: P-positions; bold: best moves",
        None => "shaded: P-positions; bold: winning moves",
    };
    let mut caption = vec![spell(&start.game.clone().into(), style), key.to_owned()];
    if start.right_options.is_some() {
        caption.push("blue: Left; red: Right".to_owned());
    }
    Diagram { nodes, edges, caption, is_automaton: false }
}

fn position(node: &GraphNode, start: &GraphNode, style: Style) -> Node {
    // The caption names the start's ruleset, which leaves the nodes small.
    let mut lines = match (node.game.position(), start.game.position()) {
        (Some(own), Some(first)) if own.ruleset == first.ruleset => match Position::coords_value(&own.coords) {
            board @ Value::Grid(_) => spell(&board, style).split('|').map(str::to_owned).collect(),
            coords => vec![coords.spelled(style, LABEL_BYTES).0],
        },
        _ => vec![spell(&node.game.clone().into(), style)],
    };
    // In a puzzle there is no outcome, and only a goal has a value.
    let has_value = !matches!(node.value, Value::None | Value::Bool(false));
    match node.outcome {
        Some(outcome) if has_value && (node.game.has_position() || lines != [spell(&node.value, style)]) => {
            lines.push(format!("{outcome}: {}", spell(&node.value, style)))
        }
        Some(outcome) => lines.push(outcome.to_string()),
        None => {}
    }
    Node { lines, is_marked: if node.game.puzzle().is_some() { has_value } else { node.outcome == Some(Outcome::P) } }
}

fn spell(value: &Value, style: Style) -> String {
    words::clip(&value.printed(style, LABEL_BYTES).0, LABEL_BYTES)
}

/// The state that rejects for good is left out, as is usual: nearly every state has an edge to it.
fn automaton(machine: &Machine) -> Diagram {
    let rows: Vec<&[u32]> = machine.next.chunks(machine.letters()).collect();
    let is_live =
        |&state: &usize| state == 0 || machine.accepts[state] || rows[state].iter().any(|&next| next as usize != state);
    let live: Vec<usize> = (0..rows.len()).filter(is_live).collect();
    let mut letters: BTreeMap<(usize, usize), Vec<String>> = BTreeMap::new();
    for (from, &state) in live.iter().enumerate() {
        for (letter, &next) in rows[state].iter().enumerate() {
            if let Ok(to) = live.binary_search(&(next as usize)) {
                letters.entry((from, to)).or_default().push(machine.letter(letter));
            }
        }
    }
    let edge = |((from, to), lines)| Edge { from, to, lines, colour: INK, wins: false };
    let node = |&state: &usize| Node { lines: vec![state.to_string()], is_marked: machine.accepts[state] };
    let mut caption = vec![
        format!(
            "{} digits of {}, {} first",
            machine.numeration,
            words::join(&machine.tracks, ", "),
            machine.first_digit
        ),
        "shaded: accepts, a P-position".to_owned(),
    ];
    if live.len() < rows.len() {
        caption.push("a missing edge rejects".to_owned());
    }
    let (nodes, edges) = (live.iter().map(node).collect(), letters.into_iter().map(edge).collect());
    Diagram { nodes, edges, caption, is_automaton: true }
}
