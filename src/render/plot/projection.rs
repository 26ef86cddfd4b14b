//! Projects a plot onto a flat figure.

use std::array::from_fn;

use num_integer::Integer;

use super::figure::{Figure, Place};
use super::palette::{BLUE, GREY, INK, RED};
use super::ruler::Ruler;
use super::solid::Solid;
use crate::value::{Marks, Plot, Style};

/// A frame is drawn true to scale unless one side would be more than this many times the other.
const MOST_STRETCH: f64 = 4.0;
const SEQUENCE_ASPECT: f64 = 0.6;

impl Figure {
    pub fn of(plot: &Plot, style: Style) -> Figure {
        let names = &plot.names;
        match &plot.marks {
            Marks::Heat(heat) => {
                let frame = from_fn(|axis| Ruler::of_cells(&names[axis], &heat.ticks[axis], style));
                let aspect = match heat.size() {
                    [_, 1] => 0.1,
                    [columns, rows] => (rows as f64 / columns as f64).clamp(0.4, 2.5),
                };
                Figure::framed(frame, aspect)
            }
            Marks::Walls(walls) => thermograph(names, walls),
            Marks::Points(points) if names.len() == 2 => flat(names, points, [0, 1].map(Direction::along)),
            Marks::Points(points) => match plot.view.and_then(Direction::across) {
                Some(directions) => flat(names, points, directions),
                None => Solid::of(names, points, plot.view).figure(points),
            },
        }
    }

    fn framed(frame: [Ruler; 2], aspect: f64) -> Figure {
        Figure { frame: Some(frame), aspect, lines: vec![], dots: vec![], labels: vec![] }
    }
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

fn flat(names: &[String], points: &[[f64; 3]], sides: [Direction; 2]) -> Figure {
    let mut frame = sides.map(|side| Ruler::over(&side.name(names), points.iter().map(|point| side.measure(point))));
    let is_sequence = names.len() == 2 && names[1] == "value";
    let aspect = if is_sequence { SEQUENCE_ASPECT } else { true_aspect(&mut frame, sides.map(Direction::unit)) };
    let place = |point| from_fn(|side| frame[side].share(sides[side].measure(point)));
    let mut places: Vec<Place> = points.iter().map(place).collect();
    // Points behind one another make one dot.
    places.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    places.dedup();
    Figure { dots: places.into_iter().map(|at| (at, BLUE)).collect(), ..Figure::framed(frame, aspect) }
}

fn thermograph(names: &[String], walls: &[Vec<Place>; 2]) -> Figure {
    let [mean, top] = walls[0].last().copied().unwrap_or_default();
    let mast = vec![[mean, top], [mean, top.max(0.0) + ((top + 1.0) / 4.0).max(0.5)]];
    let corners = || walls.iter().flatten().chain(&mast);
    let mut frame: [Ruler; 2] = from_fn(|axis| Ruler::over(&names[axis], corners().map(|corner| corner[axis])));
    let aspect = true_aspect(&mut frame, [1.0; 2]);
    // Left's side is on the left, as in the books.
    (frame[0].from, frame[0].to) = (frame[0].to, frame[0].from);
    let ground = vec![[frame[0].from, 0.0], [frame[0].to, 0.0]];
    let placed = |line: &[Place]| line.iter().map(|at| from_fn(|axis| frame[axis].share(at[axis]))).collect();
    let lines = [(&ground, GREY), (&walls[0], BLUE), (&walls[1], RED), (&mast, INK)];
    let lines = lines.into_iter().map(|(line, colour)| (placed(line), colour)).collect();
    Figure { lines, ..Figure::framed(frame, aspect) }
}
