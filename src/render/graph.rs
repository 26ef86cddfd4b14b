//! A move graph, one line a node.

use super::page::{Page, widest};
use crate::base::{Result, words};
use crate::value::Graph;

pub fn write(page: &mut Page, graph: &Graph) -> Result<()> {
    let edges =
        graph.nodes.iter().map(|node| node.options.len() + node.right_options.as_ref().map_or(0, Vec::len)).sum();
    page.push(&format!("{}, {}", words::plural(graph.nodes.len(), "node"), words::plural(edges, "edge")))?;

    let names = page.spell_all(graph.nodes.iter().map(|node| node.game.clone().into()))?;
    let mut values = page.spell_all(graph.nodes.iter().map(|node| node.value.clone()))?;
    for value in &mut values {
        *value = if value == "none" { String::new() } else { value.replace('"', "") };
    }
    let (name_width, value_width) = (widest(&names), widest(&values));
    for ((node, name), value) in graph.nodes.iter().zip(&names).zip(&values) {
        page.push("\n")?;
        page.push_left(name, name_width)?;
        page.push(&node.outcome.map_or("  ".to_owned(), |outcome| format!("  {outcome}  ")))?;
        page.push_right(value, value_width)?;
        let lists = match &node.right_options {
            Some(right) => vec![("Left ", &node.options), ("Right ", right)],
            None => vec![("", &node.options)],
        };
        let mut gains = node.gains.iter().map(|its| its.gain.spelled());
        for (player, options) in lists {
            let lead = format!("  {player}{} ", page.style.pick("→", "->"));
            for (index, &option) in options.iter().enumerate() {
                page.push(if index == 0 { &lead } else { ", " })?;
                page.push(&names[option as usize])?;
                page.push(&gains.next().flatten().map_or(String::new(), |gain| format!(" ({gain})")))?;
            }
        }
    }
    Ok(())
}
