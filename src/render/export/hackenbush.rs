//! A Hackenbush position as a picture that stands on the ground.

use std::collections::BTreeMap;

use super::canvas::{Canvas, Point, between};
use super::layers::Layers;
use crate::base::{Error, Result, words};
use crate::interp::hackenbush;
use crate::render::drawing::Drawing;
use crate::render::drawing::palette::{BLUE, GREEN, INK, PAPER, RED};
use crate::theory::hackenbush::{Colour, Edge};
use crate::value::Value;

const MOST_EDGES: usize = 1000;
const STEP: f64 = 56.0;
const THICKNESS: f64 = 3.5;

/// With the curve of each edge.
pub fn draw(picture: &Value) -> Result<(Drawing, Vec<Vec<Point>>)> {
    let edges = hackenbush::edges(picture)?;
    if edges.len() > MOST_EDGES {
        let size = words::plural(edges.len(), "edge");
        return Err(Error::too_large(format!("a picture of {size} is too large to draw: the limit is {MOST_EDGES}")));
    }
    let (edges, heights) = planted(edges);
    let mut layers = Layers::default();
    let mut bundles: BTreeMap<(usize, usize), Vec<(usize, Colour)>> = BTreeMap::new();
    let mut curves = vec![vec![]; edges.len()];
    for (edge, Edge { ends: (a, b), colour }) in edges.into_iter().enumerate() {
        let ends = if (heights[a], a) < (heights[b], b) { (a, b) } else { (b, a) };
        bundles.entry(ends).or_default().push((edge, colour));
    }
    for (vertex, &height) in heights.iter().enumerate() {
        layers.add(height, if bundles.contains_key(&(vertex, vertex)) { 1.6 * STEP } else { STEP });
    }
    for &(a, b) in bundles.keys().filter(|&&(a, b)| heights[a] < heights[b]) {
        layers.link(a, b);
    }
    let places: Vec<Point> =
        layers.centres().into_iter().zip(&heights).map(|(x, &height)| (x, -STEP * height as f64)).collect();

    let mut canvas = Canvas::default();
    let (left, right) = places.iter().fold((0.0, 0.0), |(left, right), (x, _)| (x.min(left), x.max(right)));
    canvas.curve(&[(left - STEP * 0.7, 0.0), (right + STEP * 0.7, 0.0)], INK, 2.0);
    for (&(a, b), colours) in &bundles {
        let (from, to) = (places[a], places[b]);
        // A loop leans away from what grows out of its vertex.
        let lean = if bundles.keys().any(|&(low, high)| low == a && heights[high] > heights[a]) { 1.3 } else { 0.0 };
        let is_blocked = from.1 == to.1 && places.iter().any(|p| p.1 == to.1 && (p.0 - from.0) * (p.0 - to.0) < 0.0);
        for (index, &(edge, colour)) in colours.iter().enumerate() {
            let offset = index as f64 - (colours.len() - 1) as f64 / 2.0;
            let points = if a == b {
                let room = if heights[a] == 0 || lean > 0.0 { 1.8 } else { 4.6 };
                let slice = f64::min(room / colours.len() as f64, 1.2);
                petal(from, lean + offset * slice, slice * 0.45)
            } else {
                let bow = offset * f64::min(36.0, 96.0 / colours.len() as f64);
                arc(from, to, bow, if is_blocked { STEP * 0.8 } else { 0.0 })
            };
            let paint = match colour {
                Colour::Blue => BLUE,
                Colour::Red => RED,
                Colour::Green => GREEN,
            };
            canvas.curve(&points, paint, THICKNESS);
            curves[edge] = points;
        }
    }
    for place in places {
        canvas.circle(place, 4.0, PAPER);
    }
    Ok((canvas.finish(), curves))
}

/// The edges, each with a foot of its own where it meets the ground, and the height of each vertex.
fn planted(mut edges: Vec<Edge>) -> (Vec<Edge>, Vec<usize>) {
    let count = edges.iter().map(|edge| edge.ends.0.max(edge.ends.1)).max().unwrap_or(0);
    let mut heights = vec![usize::MAX; count];
    for edge in &mut edges {
        let [a, b] = [edge.ends.0, edge.ends.1].map(|vertex| vertex.checked_sub(1).unwrap_or(heights.len()));
        if a.max(b) == heights.len() {
            heights.push(0);
        }
        edge.ends = (a, b);
    }
    for height in 0..count {
        for (low, high) in edges.iter().flat_map(|edge| [edge.ends, (edge.ends.1, edge.ends.0)]) {
            if heights[low] == height {
                heights[high] = heights[high].min(height + 1);
            }
        }
    }
    (edges, heights)
}

/// An edge, bowed away from its twins and lifted over the vertices in its way.
fn arc(from: Point, to: Point, bow: f64, lift: f64) -> Vec<Point> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let (middle, share) = (between(from, to, 0.5), bow / dx.hypot(dy));
    vec![from, (middle.0 + dy * share, middle.1 - dx * share - lift), to]
}

/// A loop. The angles are clockwise from upright.
fn petal(root: Point, angle: f64, spread: f64) -> Vec<Point> {
    let corner = |angle: f64| (root.0 + STEP * 0.85 * angle.sin(), root.1 - STEP * 0.85 * angle.cos());
    vec![root, corner(angle - spread), corner(angle + spread), root]
}
