//! A diagram as a picture, read from the top down.

use super::canvas::{Canvas, GOLD, INK, Point, WHITE, between, text_width};
use super::diagram::{Diagram, Edge, Node};
use super::layers::Layers;
use crate::base::{Error, Result, words};

const MOST_NODES: usize = 300;
const MOST_EDGES: usize = 1500;
const FONT: f64 = 12.0;
const LINE: f64 = 14.0;
const RADIUS: f64 = 18.0;
/// How far a loop, and each further one around it, reaches from its node.
const LOOP: f64 = 26.0;

pub fn draw(diagram: &Diagram) -> Result<String> {
    let Diagram { nodes, edges, caption, is_automaton } = diagram;
    if nodes.len() > MOST_NODES || edges.len() > MOST_EDGES {
        let (nodes, edges) = (words::plural(nodes.len(), "node"), words::plural(edges.len(), "edge"));
        return Err(Error::too_large(format!("a graph of {nodes} and {edges} is too large to draw"))
            .hint(format!("the limit is {MOST_NODES} nodes and {MOST_EDGES} edges; a .dot file has none")));
    }
    let size = |node: &Node| match (is_automaton, extent(&node.lines)) {
        (true, _) => (2.0 * RADIUS, 2.0 * RADIUS),
        (false, (width, height)) => (width.max(20.0) + 18.0, height + 12.0),
    };
    let sizes: Vec<Point> = nodes.iter().map(size).collect();
    let (places, routes) = lay_out(edges, &sizes);
    let port = |node: usize, toward: Point| {
        let (centre, (width, height)) = (places[node], sizes[node]);
        let (dx, dy) = (toward.0 - centre.0, toward.1 - centre.1);
        if *is_automaton {
            return between(centre, toward, RADIUS / dx.hypot(dy));
        }
        (centre.0 + (dx / width).tanh() * (width / 2.0 - 4.0), centre.1 + (height / 2.0).copysign(dy))
    };

    let mut canvas = Canvas::default();
    let mut loops = vec![0.0; nodes.len()];
    for (edge, route) in edges.iter().zip(&routes) {
        let label = if let (Some(&first), Some(&last)) = (route.first(), route.last()) {
            let points = [&[port(edge.from, first)], &route[..], &[port(edge.to, last)]].concat();
            canvas.arrow(&points, edge.colour, edge.width());
            // Where the curve passes its middle bend.
            let middle = route.len().div_ceil(2);
            let pull = if route.len() == 1 { 0.5 } else { 0.25 };
            between(points[middle], between(points[middle - 1], points[middle + 1], 0.5), pull)
        } else {
            loops[edge.from] += LOOP;
            let (x, y) = (places[edge.from].0 + sizes[edge.from].0 / 2.0, places[edge.from].1);
            let (near, far) = (if *is_automaton { x - 1.5 } else { x }, x + loops[edge.from]);
            canvas.arrow(
                &[(near, y - 7.0), (far, y - 18.0), (far, y + 18.0), (near, y + 7.0)],
                edge.colour,
                edge.width(),
            );
            (far, y)
        };
        write(&mut canvas, (label.0 + 5.0 + extent(&edge.lines).0 / 2.0, label.1), &edge.lines);
    }
    for ((node, &place), &size) in nodes.iter().zip(&places).zip(&sizes) {
        let rounding = if *is_automaton { RADIUS } else { 6.0 };
        canvas.rectangle(place, size, rounding, if node.is_marked { GOLD } else { WHITE }, INK);
        if node.is_marked {
            canvas.rectangle(place, (size.0 - 6.0, size.1 - 6.0), rounding - 3.0, GOLD, INK);
        }
        write(&mut canvas, place, &node.lines);
    }
    if *is_automaton {
        let (x, y) = places[0];
        canvas.arrow(&[(x, y - RADIUS - 24.0), (x, y - RADIUS)], INK, 0.8);
    }
    let xs = || places.iter().chain(routes.iter().flatten()).map(|place| place.0);
    let middle = (xs().fold(f64::MAX, f64::min) + xs().fold(f64::MIN, f64::max)) / 2.0;
    let bottom = places.iter().zip(&sizes).map(|(place, size)| place.1 + size.1 / 2.0).fold(0.0, f64::max);
    write(&mut canvas, (middle, bottom + 24.0 + extent(caption).1 / 2.0), caption);
    Ok(canvas.finish())
}

/// The centre of each node, and the bends of each edge. A loop has none.
fn lay_out(edges: &[Edge], sizes: &[Point]) -> (Vec<Point>, Vec<Vec<Point>>) {
    // Nodes take the even rows, so that each edge has a bend of its own, with room for its label.
    let mut rows: Vec<usize> = ranks(sizes.len(), edges).iter().map(|rank| 2 * rank).collect();
    let mut heights: Vec<f64> = vec![48.0; rows.iter().max().map_or(0, |last| last + 1)];
    heights.iter_mut().step_by(2).for_each(|height| *height = 0.0);
    let mut layers = Layers::default();
    for (node, size) in sizes.iter().enumerate() {
        let loops = edges.iter().filter(|edge| edge.from == node && edge.to == node);
        let beside: f64 = loops.map(|edge| LOOP + extent(&edge.lines).0).sum();
        layers.add(rows[node], size.0 + 2.0 * beside + 36.0);
        heights[rows[node]] = heights[rows[node]].max(size.1);
    }
    let mut chains = vec![];
    for edge in edges {
        let (top, bottom) = if rows[edge.from] < rows[edge.to] { (edge.from, edge.to) } else { (edge.to, edge.from) };
        let (first, last, label) = (rows[top], rows[bottom], extent(&edge.lines));
        let mut chain = vec![];
        for (row, height) in heights.iter_mut().enumerate().take(last).skip(first + 1) {
            let (width, tall) = if 2 * row == first + last { label } else { (0.0, 0.0) };
            let bend = layers.add(row, 14.0 + 3.0 * width);
            layers.link(chain.last().copied().unwrap_or(top), bend);
            *height = height.max(tall + 36.0);
            rows.push(row);
            chain.push(bend);
        }
        if let Some(&bend) = chain.last() {
            layers.link(bend, bottom);
        }
        if top != edge.from {
            chain.reverse();
        }
        chains.push(chain);
    }
    let middles: Vec<f64> =
        (0..heights.len()).map(|row| heights[..row].iter().sum::<f64>() + heights[row] / 2.0).collect();
    let places: Vec<Point> = layers.centres().into_iter().zip(rows).map(|(x, row)| (x, middles[row])).collect();
    let routes = chains.iter().map(|chain| chain.iter().map(|&bend| places[bend]).collect()).collect();
    (places[..sizes.len()].to_vec(), routes)
}

/// Linked nodes differ in rank, and every edge leads down unless the graph has a cycle.
fn ranks(count: usize, edges: &[Edge]) -> Vec<usize> {
    let mut ranks: Vec<Option<usize>> = vec![None; count];
    let links = || edges.iter().filter(|edge| edge.from != edge.to);
    for _ in 0..count {
        let mut is_waiting = vec![false; count];
        links().filter(|edge| ranks[edge.from].is_none()).for_each(|edge| is_waiting[edge.to] = true);
        let open = (0..count).filter(|&node| ranks[node].is_none());
        let Some(node) = open.min_by_key(|&node| node != 0 && is_waiting[node]) else { break };
        let ends = links().flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]);
        let above = ends.filter(|&(own, _)| own == node).filter_map(|(_, other)| ranks[other]).max();
        ranks[node] = Some(above.map_or(0, |rank| rank + 1));
    }
    ranks.into_iter().flatten().collect()
}

fn extent(lines: &[String]) -> Point {
    (lines.iter().map(|line| text_width(line, FONT)).fold(0.0, f64::max), lines.len() as f64 * LINE)
}

fn write(canvas: &mut Canvas, (x, y): Point, lines: &[String]) {
    for (index, line) in lines.iter().enumerate() {
        canvas.text((x, y + (index as f64 + 0.5 - lines.len() as f64 / 2.0) * LINE), line, FONT, INK);
    }
}
