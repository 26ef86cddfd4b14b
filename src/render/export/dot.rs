//! A diagram in Graphviz's language.

use super::diagram::Diagram;
use crate::base::words;
use crate::render::drawing::escaped;
use crate::render::drawing::palette::{GOLD, PAPER, hex};

pub fn write(diagram: &Diagram) -> String {
    let mut lines = vec![
        format!("graph [fontname=monospace, label={}]", label(&diagram.caption)),
        "edge [fontname=monospace]".to_owned(),
        r#"node [fontname=monospace, shape=box, style="rounded,filled"]"#.to_owned(),
    ];
    if diagram.is_automaton {
        lines.extend(["rankdir=LR", "start [shape=point]", "start -> 0", "node [shape=circle]"].map(str::to_owned));
    }
    lines.extend(diagram.nodes.iter().enumerate().map(|(index, node)| {
        let (fill, rings) = if node.is_marked { (hex(GOLD), 2) } else { (hex(PAPER), 1) };
        format!(r#"{index} [label={}, fillcolor="{fill}", peripheries={rings}]"#, label(&node.lines))
    }));
    lines.extend(diagram.edges.iter().map(|edge| {
        let text = if edge.lines.is_empty() { String::new() } else { format!(", label={}", label(&edge.lines)) };
        format!(r#"{} -> {} [color="{}", penwidth={}{text}]"#, edge.from, edge.to, hex(edge.colour), edge.width())
    }));
    format!("digraph {{\n  {};\n}}\n", lines.join(";\n  "))
}

/// Graphviz reads XML's entities even in a plain string.
fn label(lines: &[String]) -> String {
    let escape = |line: &String| escaped(line).replace('\\', r"\\").replace('"', r#"\""#);
    format!("\"{}\"", words::join(lines.iter().map(escape), r"\n"))
}
