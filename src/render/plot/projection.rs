//! Projects a plot onto a flat figure.

use std::array::from_fn;

use num_integer::Integer;

use super::figure::{Figure, Key};
use super::ruler::Ruler;
use super::solid::Solid;
use crate::render::drawing::palette::{BLUE, Colour, GREY, INK, RED, SERIES, SLATE};
use crate::render::drawing::{Place, printable};
use crate::value::{Heat, Layer, Marks, Plot, Style};

/// A frame is drawn true to scale unless one side would be more than this many times the other.
const MOST_STRETCH: f64 = 4.0;
const SEQUENCE_ASPECT: f64 = 0.6;
/// These stand out on a heat map.
const OVER_HEAT: [Colour; 7] = [[255, 140, 0], [255, 0, 255], INK, [0, 220, 255], SLATE, [120, 80, 40], [0, 255, 0]];

/// The layers that have a colour of their own.
pub fn series(plot: &Plot) -> impl Iterator<Item = (&Layer, Colour)> + Clone {
    let (layers, colours) =
        if plot.heat().is_some() { (&plot.layers[1..], &OVER_HEAT[..]) } else { (&plot.layers[..], &SERIES[..]) };
    layers.iter().zip(colours.iter().copied())
}

impl Figure {
    pub fn of(plot: &Plot, style: Style) -> Figure {
        let mut figure = match (&plot.layers[0].marks, plot.view.and_then(Direction::across)) {
            (Marks::Heat(heat), _) => heat_map(plot, heat, style),
            (Marks::Walls(_), _) => thermographs(plot),
            _ if plot.names.len() == 2 => flat(plot, [0, 1].map(Direction::along)),
            (_, Some(directions)) => flat(plot, directions),
            (_, None) => {
                Solid::of(plot).figure(series(plot).map(|(layer, colour)| (layer.marks.points(), colour)).collect())
            }
        };
        let key = |(layer, colour): (&Layer, Colour)| Key {
            colour,
            is_line: !matches!(layer.marks, Marks::Points(_)),
            label: printable(&layer.label),
        };
        figure.legend = series(plot).filter(|_| plot.layers.len() > 1).map(key).collect();
        figure
    }

    /// Adds the points and lines that fall inside the frame.
    fn mark(&mut self, plot: &Plot, place: impl Fn(&[f64; 3]) -> Place) {
        for (layer, colour) in series(plot) {
            let mut places = Vec::from_iter(layer.marks.points().iter().map(&place));
            if matches!(layer.marks, Marks::Line(_)) && places.len() > 1 {
                self.lines.extend(clipped(&places).into_iter().map(|line| (line, colour)));
                continue;
            }
            // Points behind one another make one dot.
            places.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
            places.dedup();
            places.retain(|at| at.iter().all(|share| (0.0..=1.0).contains(share)));
            self.dots.extend(places.into_iter().map(|at| (at, colour)));
        }
    }
}

/// The stretches of a line that lie inside the frame, by the method of Liang and Barsky.
fn clipped(line: &[Place]) -> Vec<Vec<Place>> {
    let mut stretches: Vec<Vec<Place>> = vec![];
    for pair in line.windows(2) {
        let (from, to, mut enters, mut leaves) = (pair[0], pair[1], 0f64, 1f64);
        for axis in 0..2 {
            let [a, b] = [0.0, 1.0].map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        let at = |share: f64| from_fn(|axis| from[axis] * (1.0 - share) + to[axis] * share);
        match stretches.last_mut() {
            _ if enters > leaves => {}
            Some(last) if last.last() == Some(&at(enters)) => last.push(at(leaves)),
            _ => stretches.push(vec![at(enters), at(leaves)]),
        }
    }
    stretches
}

fn heat_map(plot: &Plot, heat: &Heat, style: Style) -> Figure {
    let frame = from_fn(|axis| Ruler::of_cells(&plot.names[axis], &heat.ticks[axis], style));
    let aspect = match heat.size() {
        [_, 1] => 0.1,
        [columns, rows] => (rows as f64 / columns as f64).clamp(0.4, 2.5),
    };
    let mut figure = Figure { frame: Some(frame), aspect, ..Figure::default() };
    if let Some(scales) = heat.scales() {
        let share = |axis: usize, x: f64| ((x - scales[axis][0]) / scales[axis][1] + 0.5) / heat.size()[axis] as f64;
        figure.mark(plot, |point| from_fn(|axis| share(axis, point[axis])));
    }
    figure
}

/// What one side of a flat picture measures: the sum of a point's coordinates with these weights.
#[derive(Clone, Copy)]
struct Direction([i64; 3]);

impl Direction {
    fn along(axis: usize) -> Direction {
        Direction(from_fn(|own| i64::from(own == axis)))
    }

    /// The sides of the picture, if the view is square to an axis: (1, 0, 1) shows y against z - x.
    fn across(view: [f64; 3]) -> Option<[Direction; 2]> {
        let (level, [first, second]) = match view {
            [_, 0.0, 0.0] => return Some([1, 2].map(Direction::along)),
            [0.0, _, 0.0] => return Some([0, 2].map(Direction::along)),
            [0.0, 0.0, _] => return Some([0, 1].map(Direction::along)),
            _ if view.iter().any(|part| part.fract() != 0.0 || part.abs() > 1000.0) => return None,
            [0.0, _, _] => (0, [1, 2]),
            [_, 0.0, _] => (1, [0, 2]),
            [_, _, 0.0] => (2, [0, 1]),
            _ => return None,
        };
        let (a, b) = (view[first] as i64, view[second] as i64);
        let common = a.gcd(&b) * a.signum();
        let mut mixed = Direction([0; 3]);
        (mixed.0[first], mixed.0[second]) = (-b / common, a / common);
        // The third axis stays upright.
        Some(if level == 2 { [mixed, Direction::along(level)] } else { [Direction::along(level), mixed] })
    }

    fn measure(self, point: &[f64; 3]) -> f64 {
        (0..3).map(|axis| self.0[axis] as f64 * point[axis]).sum()
    }

    /// The measure of a step of length 1.
    fn unit(self) -> f64 {
        self.measure(&self.0.map(|weight| weight as f64)).sqrt()
    }

    fn name(self, names: &[String]) -> String {
        let mut sum = String::new();
        for (name, weight) in names.iter().zip(self.0).rev().filter(|(_, weight)| *weight != 0) {
            if !sum.is_empty() {
                sum += if weight < 0 { " - " } else { " + " };
            }
            if weight.abs() > 1 {
                sum += &weight.abs().to_string();
            }
            sum += name;
        }
        sum
    }
}

/// The aspect that gives both rulers one scale, where `units` are their steps of equal length. Short sides lose ticks.
fn true_aspect([x, y]: &mut [Ruler; 2], units: [f64; 2]) -> f64 {
    let aspect = (y.span() / units[1]) / (x.span() / units[0]);
    if aspect.max(1.0 / aspect) > MOST_STRETCH {
        return 1.0;
    }
    x.tick((1.0 / aspect).min(1.0));
    y.tick(aspect.min(1.0));
    aspect
}

fn flat(plot: &Plot, sides: [Direction; 2]) -> Figure {
    let (names, points) = (&plot.names, || plot.layers.iter().flat_map(|layer| layer.marks.points()));
    let mut frame = sides.map(|side| Ruler::over(&side.name(names), points().map(|point| side.measure(point))));
    let is_sequence = names.len() == 2 && names[1] == "value";
    let aspect = if is_sequence { SEQUENCE_ASPECT } else { true_aspect(&mut frame, sides.map(Direction::unit)) };
    let mut figure = Figure { aspect, ..Figure::default() };
    figure.mark(plot, |point| from_fn(|side| frame[side].share(sides[side].measure(point))));
    Figure { frame: Some(frame), ..figure }
}

fn thermographs(plot: &Plot) -> Figure {
    let walls = Vec::from_iter(series(plot).filter_map(|(layer, colour)| match &layer.marks {
        Marks::Walls(walls) => Some((walls, walls[0].last().copied().unwrap_or_default(), colour)),
        _ => None,
    }));
    let hottest = walls.iter().map(|(_, [_, temperature], _)| *temperature).fold(-1.0, f64::max);
    let (top, mut lines) = (hottest.max(0.0) + ((hottest + 1.0) / 4.0).max(0.5), vec![]);
    for &([left, right], apex, colour) in &walls {
        let colours = if walls.len() == 1 { [BLUE, RED, INK] } else { [colour; 3] };
        lines.extend([left.clone(), right.clone(), vec![apex, [apex[0], top]]].into_iter().zip(colours));
    }
    let corners = || lines.iter().flat_map(|(line, _)| line);
    let mut frame: [Ruler; 2] = from_fn(|axis| Ruler::over(&plot.names[axis], corners().map(|corner| corner[axis])));
    let aspect = true_aspect(&mut frame, [1.0; 2]);
    // Left's side is on the left, as in the books.
    (frame[0].from, frame[0].to) = (frame[0].to, frame[0].from);
    lines.insert(0, (vec![[frame[0].from, 0.0], [frame[0].to, 0.0]], GREY));
    for corner in lines.iter_mut().flat_map(|(line, _)| line) {
        *corner = from_fn(|axis| frame[axis].share(corner[axis]));
    }
    Figure { frame: Some(frame), aspect, lines, ..Figure::default() }
}
