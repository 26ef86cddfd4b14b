//! A plot made flat. Places run from 0 to 1, rightwards and upwards.

use std::array::from_fn;

use super::palette::{BLUE, Colour, GREY, INK, RED, depth};
use super::ruler::Ruler;
use crate::value::{Marks, Plot, Style};

pub type Place = [f64; 2];

#[derive(Default)]
pub struct Figure {
    /// None for a slanted view, whose axes are among the lines and labels.
    pub frame: Option<[Ruler; 2]>,
    pub lines: Vec<(Vec<Place>, Colour)>,
    /// The farthest first.
    pub dots: Vec<(Place, Colour)>,
    pub labels: Vec<(Place, String)>,
}

impl Figure {
    pub fn of(plot: &Plot, style: Style) -> Figure {
        let names = &plot.names;
        match &plot.marks {
            Marks::Heat(heat) => {
                let frame = from_fn(|axis| Ruler::of_cells(&names[axis], &heat.ticks[axis], style));
                Figure { frame: Some(frame), ..Figure::default() }
            }
            Marks::Walls(walls) => thermograph(names, walls),
            Marks::Points(points) if names.len() == 2 => flat(names, points, [0, 1]),
            Marks::Points(points) => match plot.view {
                Some([_, 0.0, 0.0]) => flat(names, points, [1, 2]),
                Some([0.0, _, 0.0]) => flat(names, points, [0, 2]),
                Some([0.0, 0.0, _]) => flat(names, points, [0, 1]),
                view => slanted(&rulers(names, points), points, view),
            },
        }
    }
}

pub fn rulers<const N: usize>(names: &[String], points: &[[f64; 3]]) -> [Ruler; N] {
    from_fn(|axis| Ruler::over(&names[axis], points.iter().map(|point| point[axis])))
}

/// The turn about the upright axis and the tilt, once the rulers have been scaled to make a cube.
pub fn angles(rulers: &[Ruler; 3], view: Option<[f64; 3]>) -> [f64; 2] {
    view.map_or([-1.0, 0.45], |view| {
        let [x, y, z] = from_fn(|axis| view[axis] / rulers[axis].span());
        [if x == 0.0 && y == 0.0 { -std::f64::consts::FRAC_PI_2 } else { y.atan2(x) }, z.atan2(x.hypot(y))]
    })
}

fn flat(names: &[String], points: &[[f64; 3]], axes: [usize; 2]) -> Figure {
    let frame = axes.map(|axis| Ruler::over(&names[axis], points.iter().map(|point| point[axis])));
    let dots = points.iter().map(|point| (from_fn(|side| frame[side].share(point[axes[side]])), BLUE)).collect();
    Figure { frame: Some(frame), dots, ..Figure::default() }
}

fn thermograph(names: &[String], walls: &[Vec<Place>; 2]) -> Figure {
    let [mean, top] = walls[0].last().copied().unwrap_or_default();
    let mast = vec![[mean, top], [mean, top.max(0.0) + ((top + 1.0) / 4.0).max(0.5)]];
    let corners = || walls.iter().flatten().chain(&mast);
    let mut frame: [Ruler; 2] = from_fn(|axis| Ruler::over(&names[axis], corners().map(|corner| corner[axis])));
    // Left's side is on the left, as in the books.
    (frame[0].from, frame[0].to) = (frame[0].to, frame[0].from);
    let ground = vec![[frame[0].from, 0.0], [frame[0].to, 0.0]];
    let placed = |line: &[Place]| line.iter().map(|at| from_fn(|axis| frame[axis].share(at[axis]))).collect();
    let lines = [(&ground, GREY), (&walls[0], BLUE), (&walls[1], RED), (&mast, INK)];
    let lines = lines.into_iter().map(|(line, colour)| (placed(line), colour)).collect();
    Figure { frame: Some(frame), lines, ..Figure::default() }
}

fn slanted(rulers: &[Ruler; 3], points: &[[f64; 3]], view: Option<[f64; 3]>) -> Figure {
    let [(sin, cos), (rise, run)] = angles(rulers, view).map(f64::sin_cos);
    let basis = [[-sin, cos, 0.0], [-rise * cos, -rise * sin, run], [run * cos, run * sin, rise]];
    let turned = |at: [f64; 3]| basis.map(|row| (0..3).map(|axis| row[axis] * (at[axis] - 0.5)).sum::<f64>());
    let reach = basis.map(|row| row.iter().map(|part| part.abs()).sum::<f64>());
    let size = reach[0].max(reach[1]) * 1.16;
    let place = |at: [f64; 3]| -> Place { from_fn(|side| 0.5 + turned(at)[side] / size) };
    let mut figure = Figure::default();
    for (axis, ruler) in rulers.iter().enumerate() {
        let on = |edge: usize, share: f64| {
            let mut at = [share; 3];
            (at[(axis + 1) % 3], at[(axis + 2) % 3]) = ((edge & 1) as f64, (edge >> 1) as f64);
            place(at)
        };
        figure.lines.extend((0..4).map(|edge| (vec![on(edge, 0.0), on(edge, 1.0)], GREY)));
        // Ticks go on an edge of the outline: the lowest for a level axis, the leftmost for an upright one.
        let [dx, dy] = from_fn(|side| on(0, 1.0)[side] - on(0, 0.0)[side]);
        let length = dx.hypot(dy);
        if length < 0.15 {
            continue;
        }
        let flip = if dx.abs() < 1e-9 { -dy.signum() } else { dx.signum() };
        let out = [dy * flip / length, -dx * flip / length];
        let outwards = |edge: usize| on(edge, 0.5)[0] * out[0] + on(edge, 0.5)[1] * out[1];
        let edge = (0..4).max_by(|a, b| outwards(*a).total_cmp(&outwards(*b))).unwrap_or(0);
        let beside = |share: f64, gap: f64| -> Place { from_fn(|side| on(edge, share)[side] + out[side] * gap) };
        for (x, text) in ruler.ticks.iter().filter(|(x, _)| ruler.share(*x) < 0.95) {
            figure.lines.push((vec![beside(ruler.share(*x), 0.0), beside(ruler.share(*x), 0.01)], GREY));
            figure.labels.push((beside(ruler.share(*x), 0.04), text.clone()));
        }
        figure.labels.push((beside(0.5, 0.1), ruler.name.clone()));
    }
    let mut cube: Vec<[f64; 3]> = points.iter().map(|point| from_fn(|axis| rulers[axis].share(point[axis]))).collect();
    cube.sort_by(|a, b| turned(*a)[2].total_cmp(&turned(*b)[2]));
    figure.dots = cube.into_iter().map(|at| (place(at), depth(at[2]))).collect();
    figure
}
