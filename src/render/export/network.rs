//! A diagram as a picture, read from the top down.

use super::canvas::{Canvas, Point, between, text_width};
use super::diagram::{Diagram, Edge, Node};
use super::routes::{Link, Route, lay_out};
use crate::base::{Error, Result, words};
use crate::render::drawing::Drawing;
use crate::render::drawing::palette::{GOLD, INK, PAPER};

const MOST_NODES: usize = 300;
const MOST_EDGES: usize = 1500;
const FONT: f64 = 12.0;
const LINE: f64 = 14.0;
const RADIUS: f64 = 18.0;
/// How far a loop, and each further one around it, reaches from its node.
const LOOP: f64 = 26.0;

pub fn draw(diagram: &Diagram) -> Result<Drawing> {
    let Diagram { nodes, edges, caption, is_automaton } = diagram;
    if nodes.len() > MOST_NODES || edges.len() > MOST_EDGES {
        let (nodes, edges) = (words::plural(nodes.len(), "node"), words::plural(edges.len(), "edge"));
        return Err(Error::too_large(format!("a graph of {nodes} and {edges} is too large to draw"))
            .hint(format!("the limit is {MOST_NODES} nodes and {MOST_EDGES} edges; a .dot file has none")));
    }
    let sizes = if *is_automaton { vec![(2.0 * RADIUS, 2.0 * RADIUS); nodes.len()] } else { boxes(nodes) };
    let mut rooms = sizes.clone();
    for edge in edges.iter().filter(|edge| edge.from == edge.to) {
        rooms[edge.from].0 += 2.0 * (LOOP + extent(&edge.lines).0);
    }
    let link = |edge: &Edge| Link { from: edge.from, to: edge.to, label: extent(&edge.lines) };
    let (places, routes) = lay_out(&rooms, &edges.iter().map(link).collect::<Vec<_>>());
    let outline = |(&centre, &size)| Outline { centre, size, is_round: *is_automaton };
    let outlines: Vec<Outline> = places.iter().zip(&sizes).map(outline).collect();

    let mut canvas = Canvas::default();
    let mut reaches = vec![0.0; nodes.len()];
    for (edge, route) in edges.iter().zip(&routes) {
        if edge.from == edge.to {
            reaches[edge.from] += LOOP;
            draw_loop(&mut canvas, edge, &outlines[edge.from], reaches[edge.from]);
        } else {
            draw_edge(&mut canvas, edge, route, &outlines);
        }
    }
    for (node, outline) in nodes.iter().zip(&outlines) {
        draw_node(&mut canvas, node, outline);
    }
    if *is_automaton {
        let (x, y) = places[0];
        canvas.arrow(&[(x, y - RADIUS - 24.0), (x, y - RADIUS)], INK, 0.8);
    }
    let (middle, bottom) = canvas.foot();
    write(&mut canvas, (middle, bottom + 24.0 + extent(caption).1 / 2.0), caption);
    Ok(canvas.finish())
}

/// They are equally tall, so that an edge which leaves one is clear of its neighbours.
fn boxes(nodes: &[Node]) -> Vec<Point> {
    let height = nodes.iter().map(|node| extent(&node.lines).1).fold(0.0, f64::max) + 12.0;
    nodes.iter().map(|node| (extent(&node.lines).0.max(20.0) + 18.0, height)).collect()
}

struct Outline {
    centre: Point,
    size: Point,
    is_round: bool,
}

impl Outline {
    /// Where an edge that heads for this point meets it.
    fn port(&self, toward: Point) -> Point {
        let ((x, y), (width, height)) = (self.centre, self.size);
        let (dx, dy) = (toward.0 - x, toward.1 - y);
        if self.is_round {
            return between(self.centre, toward, RADIUS / dx.hypot(dy));
        }
        (x + (dx / width).tanh() * (width / 2.0 - 4.0), y + (height / 2.0).copysign(dy))
    }
}

fn draw_node(canvas: &mut Canvas, node: &Node, &Outline { centre, size, is_round }: &Outline) {
    let rounding = if is_round { RADIUS } else { 6.0 };
    canvas.rectangle(centre, size, rounding, if node.is_marked { GOLD } else { PAPER });
    if node.is_marked {
        canvas.rectangle(centre, (size.0 - 6.0, size.1 - 6.0), rounding - 3.0, GOLD);
    }
    write(canvas, centre, &node.lines);
}

fn draw_edge(canvas: &mut Canvas, edge: &Edge, Route { bends, labelled }: &Route, outlines: &[Outline]) {
    let start = outlines[edge.from].port(bends[0]);
    let end = outlines[edge.to].port(bends[bends.len() - 1]);
    let points = [&[start], &bends[..], &[end]].concat();
    canvas.arrow(&points, edge.colour, edge.width());
    // The label stands where the curve passes its bend, on the outside of the bow.
    let bend = bends[*labelled];
    let chord = between(points[*labelled], points[labelled + 2], 0.5);
    let (x, y) = between(bend, chord, if bends.len() == 1 { 0.5 } else { 0.25 });
    let aside = 6.0 + extent(&edge.lines).0 / 2.0;
    write(canvas, (if bend.0 < chord.0 - 1.0 { x - aside } else { x + aside }, y), &edge.lines);
}

fn draw_loop(canvas: &mut Canvas, edge: &Edge, outline: &Outline, reach: f64) {
    let (x, y) = (outline.centre.0 + outline.size.0 / 2.0, outline.centre.1);
    let (near, far) = (if outline.is_round { x - 1.5 } else { x }, x + reach);
    canvas.arrow(&[(near, y - 7.0), (far, y - 18.0), (far, y + 18.0), (near, y + 7.0)], edge.colour, edge.width());
    write(canvas, (far + 5.0 + extent(&edge.lines).0 / 2.0, y), &edge.lines);
}

fn extent(lines: &[String]) -> Point {
    (lines.iter().map(|line| text_width(line, FONT)).fold(0.0, f64::max), lines.len() as f64 * LINE)
}

fn write(canvas: &mut Canvas, (x, y): Point, lines: &[String]) {
    for (index, line) in lines.iter().enumerate() {
        canvas.text((x, y + (index as f64 + 0.5 - lines.len() as f64 / 2.0) * LINE), line, FONT, INK);
    }
}
