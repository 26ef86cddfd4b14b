//! The graph that a game is played on, as a picture.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use super::canvas::{Canvas, Point, along, between, text_width};
use super::marked::{Mark, Marked};
use crate::base::{Error, Result, words};
use crate::render::drawing::Drawing;
use crate::render::drawing::palette::{BLUE, Colour, GOLD, GREEN, GREY, INK, PAPER, RED, SLATE, contrasting};
use crate::value::{Style, Value};

const MOST_VERTICES: usize = 200;
const ROUNDS: usize = 200;
const FONT: f64 = 12.0;

/// Where the vertices and edges of a graph lie.
pub struct Layout<'a> {
    pub vertices: Vec<&'a Value>,
    pub names: Vec<String>,
    pub places: Vec<Point>,
    pub radius: f64,
    /// The numbers of the ends of each, and its curve. Loops are left out.
    pub edges: Vec<([usize; 2], [Point; 3])>,
}

pub fn colour(mark: Mark) -> Colour {
    match mark {
        Mark::Gone => GREY,
        Mark::Only(set) => [BLUE, RED, GREEN][set.min(2)],
        Mark::Free => PAPER,
        Mark::Token => GOLD,
    }
}

impl<'a> Layout<'a> {
    pub fn of(graph: &Marked<'a>, style: Style) -> Result<Layout<'a>> {
        let vertices = Vec::from_iter(graph.marks.keys().copied());
        if vertices.len() > MOST_VERTICES {
            let count = words::grouped(vertices.len() as u64);
            return Err(Error::too_large(format!(
                "a graph of {count} vertices is too large to draw: the limit is {MOST_VERTICES}"
            )));
        }
        let number = |vertex| vertices.partition_point(|other| *other < vertex);
        let edges = BTreeSet::from_iter(graph.edges.iter().map(|ends| ends.map(number)).filter(|[a, b]| a != b));
        let names = Vec::from_iter(vertices.iter().map(|vertex| words::clip(&vertex.printed(style, 40).0, 12)));
        let radius = names.iter().map(|name| text_width(name, FONT) / 2.0 + 4.0).fold(13.0, f64::max);
        // Where most vertices are neighbours, the edges must be longer to leave room.
        let length = radius * (4.5 + 2.0 * edges.len() as f64 / vertices.len() as f64 / 3.0);
        let places = Vec::from_iter(lay_out(vertices.len(), &edges).into_iter().map(|(x, y)| (x * length, y * length)));
        let edges = edges.into_iter().map(|ends| (ends, route(ends, &places, radius))).collect();
        Ok(Layout { vertices, names, places, radius, edges })
    }

    /// A position on this graph, or on a part of it.
    pub fn draw(&self, position: &Marked) -> Drawing {
        let mut canvas = Canvas::default();
        for (ends, curve) in &self.edges {
            let ends = ends.map(|end| self.vertices[end]);
            let is_there = position.edges.contains(&ends) && ends.iter().all(|end| position.mark(end) != Mark::Gone);
            canvas.curve(curve, if is_there { INK } else { GREY }, 1.5);
        }
        for ((vertex, place), name) in self.vertices.iter().zip(&self.places).zip(&self.names) {
            let fill = colour(position.mark(vertex));
            canvas.circle(*place, self.radius, fill);
            canvas.text(*place, name, FONT, if fill == GREY { SLATE } else { contrasting(fill) });
        }
        canvas.finish()
    }
}

/// The straightest way for an edge that touches no other vertex.
fn route(ends: [usize; 2], places: &[Point], radius: f64) -> [Point; 3] {
    let [from, to] = ends.map(|end| places[end]);
    let (middle, length) = (between(from, to, 0.5), (to.0 - from.0).hypot(to.1 - from.1));
    let bowed =
        |bow: f64| [from, (middle.0 + (to.1 - from.1) * bow / length, middle.1 - (to.0 - from.0) * bow / length), to];
    let is_clear = |curve: &[Point; 3]| {
        let (points, mut others) =
            (along(curve, 24), places.iter().enumerate().filter(|(vertex, _)| !ends.contains(vertex)));
        others.all(|(_, at)| points.iter().all(|(x, y)| (x - at.0).hypot(y - at.1) > radius + 3.0))
    };
    [0.0, 1.5, -1.5, 3.0, -3.0, 4.5, -4.5]
        .into_iter()
        .map(|bow| bowed(bow * radius))
        .find(is_clear)
        .unwrap_or(bowed(0.0))
}

/// By Floyd and Warshall. Vertices that no path joins count as a little farther apart than any that one does.
fn distances(count: usize, edges: &BTreeSet<[usize; 2]>) -> Vec<Vec<f64>> {
    let mut apart = vec![vec![f64::INFINITY; count]; count];
    (0..count).for_each(|vertex| apart[vertex][vertex] = 0.0);
    edges.iter().for_each(|&[a, b]| (apart[a][b], apart[b][a]) = (1.0, 1.0));
    for via in 0..count {
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            apart[a][b] = apart[a][b].min(apart[a][via] + apart[via][b]);
        }
    }
    let beyond = apart.iter().flatten().copied().filter(|length| length.is_finite()).fold(0.0, f64::max) + 1.0;
    apart.iter_mut().flatten().for_each(|length| *length = length.min(beyond));
    apart
}

/// Places whose distances are near those in the graph: the stress is lowered pair by pair, in ever smaller steps.
fn lay_out(count: usize, edges: &BTreeSet<[usize; 2]>) -> Vec<Point> {
    let apart = distances(count, edges);
    let widest = apart.iter().flatten().copied().fold(1.0, f64::max);
    let mut places = Vec::from_iter((0..count).map(|vertex| (TAU * vertex as f64 / count as f64).sin_cos()));
    let mut pairs = Vec::from_iter((0..count).flat_map(|a| (0..a).map(move |b| (a, b))));
    for round in 0..ROUNDS {
        let step = widest.powi(2) * (0.01 / widest.powi(2)).powf(round as f64 / ROUNDS as f64);
        pairs.sort_by_cached_key(|&(a, b)| crate::base::hash_of(&[a, b, round].map(|part| part as u32)) as u32);
        for &(a, b) in &pairs {
            let (dx, dy) = (places[a].0 - places[b].0, places[a].1 - places[b].1);
            let length = dx.hypot(dy).max(1e-9);
            let share = (step / apart[a][b].powi(2)).min(1.0) * (length - apart[a][b]) / (2.0 * length);
            places[a] = (places[a].0 - dx * share, places[a].1 - dy * share);
            places[b] = (places[b].0 + dx * share, places[b].1 + dy * share);
        }
    }
    // The first edge lies level, so that a grid stands upright.
    let turn = edges.first().map_or(0.0, |&[a, b]| (places[b].1 - places[a].1).atan2(places[b].0 - places[a].0));
    let (sin, cos) = turn.sin_cos();
    places.into_iter().map(|(x, y)| (x * cos + y * sin, y * cos - x * sin)).collect()
}
