//! Points in three dimensions, in a box that is seen at a slant.

use std::array::from_fn;
use std::f64::consts::FRAC_PI_2;

use super::figure::Figure;
use super::ruler::Ruler;
use crate::render::drawing::Place;
use crate::render::drawing::palette::{Colour, GREY, depth};
use crate::value::Plot;

/// The box is true to scale unless one side would be more than this many times another. Then it is a cube.
const MOST_STRETCH: f64 = 12.0;
const DEFAULT_ANGLES: [f64; 2] = [-1.0, 0.45];

pub struct Solid {
    pub rulers: [Ruler; 3],
    /// The lengths of the box, of which the longest is 1.
    pub sides: [f64; 3],
    /// The turn about the upright axis, and the tilt.
    pub angles: [f64; 2],
}

impl Solid {
    pub fn of(Plot { names, layers, view, .. }: &Plot) -> Solid {
        let points = || layers.iter().flat_map(|layer| layer.marks.points());
        let rulers: [Ruler; 3] = from_fn(|axis| Ruler::over(&names[axis], points().map(|point| point[axis])));
        let spans = rulers.each_ref().map(Ruler::span);
        let longest = spans.into_iter().fold(0.0, f64::max);
        let is_true = spans.iter().all(|span| span * MOST_STRETCH >= longest);
        let sides = if is_true { spans.map(|span| span / longest) } else { [1.0; 3] };
        let angles = view.map_or(DEFAULT_ANGLES, |view| {
            let [x, y, z] = from_fn(|axis| view[axis] / spans[axis] * sides[axis]);
            let turn = if x == 0.0 && y == 0.0 { -FRAC_PI_2 } else { y.atan2(x) };
            [turn, z.atan2(x.hypot(y))]
        });
        let mut solid = Solid { rulers, sides, angles };
        for (ruler, side) in solid.rulers.iter_mut().zip(sides) {
            ruler.tick(side);
        }
        solid
    }

    /// The points of a lone layer are coloured by their height.
    pub fn figure(&self, layers: Vec<(&[[f64; 3]], Colour)>) -> Figure {
        let camera = Camera::of(self);
        let mut figure = Figure::default();
        for (axis, ruler) in self.rulers.iter().enumerate() {
            draw_axis(&mut figure, &camera, axis, ruler);
        }
        let shares = |point: &[f64; 3]| from_fn(|axis| self.rulers[axis].share(point[axis]));
        let mut inside: Vec<([f64; 3], Colour)> =
            layers.iter().flat_map(|(points, colour)| points.iter().map(|point| (shares(point), *colour))).collect();
        inside.sort_by(|a, b| camera.nearness(a.0).total_cmp(&camera.nearness(b.0)));
        let dot = |(at, colour): ([f64; 3], Colour)| {
            (camera.place(at), if layers.len() == 1 { depth(at[2]) } else { colour })
        };
        figure.dots = inside.into_iter().map(dot).collect();
        crop(&mut figure);
        figure
    }
}

/// Takes the shares of the box's sides to a picture whose longer side is 1.
struct Camera {
    right: [f64; 3],
    up: [f64; 3],
    out: [f64; 3],
}

impl Camera {
    fn of(solid: &Solid) -> Camera {
        let [(sin, cos), (rise, run)] = solid.angles.map(f64::sin_cos);
        let basis = [[-sin, cos, 0.0], [-rise * cos, -rise * sin, run], [run * cos, run * sin, rise]];
        let basis: [[f64; 3]; 3] = basis.map(|row| from_fn(|axis| row[axis] * solid.sides[axis]));
        let [width, height, _] = basis.map(|row| row.iter().map(|part| part.abs()).sum::<f64>());
        let [right, up, out] = basis.map(|row| row.map(|part| part / width.max(height)));
        Camera { right, up, out }
    }

    fn place(&self, at: [f64; 3]) -> Place {
        [dot(self.right, at), dot(self.up, at)]
    }

    fn nearness(&self, at: [f64; 3]) -> f64 {
        dot(self.out, at)
    }
}

fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The edges of the box along an axis, with ticks on one of them.
fn draw_axis(figure: &mut Figure, camera: &Camera, axis: usize, ruler: &Ruler) {
    let on = |edge: usize, share: f64| {
        let mut at = [share; 3];
        at[(axis + 1) % 3] = (edge & 1) as f64;
        at[(axis + 2) % 3] = (edge >> 1) as f64;
        at
    };
    let foremost = |score: &dyn Fn([f64; 3]) -> f64| {
        (0..4).max_by(|&a, &b| score(on(a, 0.0)).total_cmp(&score(on(b, 0.0)))).unwrap_or(0)
    };
    let [dx, dy] = [camera.right[axis], camera.up[axis]];
    let length = dx.hypot(dy);
    // Ticks go on an edge of the outline: the lowest for a level axis, the leftmost for an upright one.
    let flip = if dx.abs() < 1e-9 { -dy.signum() } else { dx.signum() };
    let outwards = [dy * flip / length, -dx * flip / length];
    let ticked = foremost(&|at| dot(camera.place(at), outwards));
    // The nearest edge would cross the points.
    let nearest = foremost(&|at| camera.nearness(at));
    for edge in (0..4).filter(|&edge| edge != nearest || edge == ticked) {
        figure.lines.push((vec![camera.place(on(edge, 0.0)), camera.place(on(edge, 1.0))], GREY));
    }
    if length < 0.04 {
        return;
    }
    let beside = |share: f64, gap: f64| -> Place {
        let place = camera.place(on(ticked, share));
        from_fn(|side| place[side] + outwards[side] * gap)
    };
    let mut last_label = f64::MIN;
    for (x, text) in &ruler.ticks {
        let share = ruler.share(*x);
        figure.lines.push((vec![beside(share, 0.0), beside(share, 0.012)], GREY));
        // A label keeps clear of the one before, and of the next axis.
        if (share - last_label) * length > 0.045 && (1.0 - share) * length > 0.02 {
            figure.labels.push((beside(share, 0.04), text.clone()));
            last_label = share;
        }
    }
    figure.labels.push((beside(0.5, 0.1), ruler.name.clone()));
}

/// Scales the places to run from 0 to 1, with room for the labels at the rim.
fn crop(figure: &mut Figure) {
    const RIM: f64 = 0.02;
    let corners = figure.lines.iter_mut().flat_map(|(line, _)| line);
    let labels = figure.labels.iter_mut().map(|(at, _)| at);
    let dots = figure.dots.iter_mut().map(|(at, _)| at);
    let mut places: Vec<&mut Place> = corners.chain(labels).chain(dots).collect();
    let [width, height] = from_fn(|side| {
        let low = places.iter().map(|at| at[side]).fold(f64::MAX, f64::min) - RIM;
        let high = places.iter().map(|at| at[side]).fold(f64::MIN, f64::max) + RIM;
        for at in &mut places {
            at[side] = (at[side] - low) / (high - low);
        }
        high - low
    });
    figure.aspect = height / width;
}
