//! A drawing that grows to hold what is put on it.

use unicode_width::UnicodeWidthStr;

use crate::render::drawing::palette::{Colour, INK};
use crate::render::drawing::{Drawing, Label, Place, Shape};

pub type Point = (f64, f64);

#[derive(Default)]
pub struct Canvas {
    shapes: Vec<Shape>,
    corners: Option<(Point, Point)>,
}

impl Canvas {
    pub fn rectangle(&mut self, centre: Point, (width, height): Point, rounding: f64, fill: Colour) {
        self.hold(centre, (width, height));
        let at = [centre.0 - width / 2.0, centre.1 - height / 2.0];
        self.shapes.push(Shape::Rectangle { at, size: [width, height], rounding, fill });
    }

    pub fn circle(&mut self, centre: Point, radius: f64, fill: Colour) {
        self.hold(centre, (2.0 * radius, 2.0 * radius));
        self.shapes.push(Shape::Circle { centre: centre.into(), radius, fill });
    }

    pub fn polygon(&mut self, corners: &[Point], fill: Colour) {
        let corners = corners.iter().map(|&corner| self.point(corner)).collect();
        self.shapes.push(Shape::Polygon { corners, fill });
    }

    /// A smooth line from the first point to the last, which those between pull on.
    pub fn curve(&mut self, points: &[Point], colour: Colour, width: f64) {
        let start = self.point(points[0]);
        let arcs = arcs(points).into_iter().map(|[_, pull, end]| [self.point(pull), self.point(end)]).collect();
        self.shapes.push(Shape::Curve { start, arcs, colour, width });
    }

    /// A curve with a head at its last point.
    pub fn arrow(&mut self, points: &[Point], colour: Colour, width: f64) {
        let [rest @ .., before, tip] = points else { return };
        let length = (tip.0 - before.0).hypot(tip.1 - before.1);
        let base = between(*tip, *before, (6.0 + width) / length);
        self.curve(&[rest, &[*before, base]].concat(), colour, width);
        let (dx, dy) = ((tip.1 - base.1) * 0.42, (base.0 - tip.0) * 0.42);
        let corners = [*tip, (base.0 + dx, base.1 + dy), (base.0 - dx, base.1 - dy)].map(|corner| self.point(corner));
        self.shapes.push(Shape::Triangle { corners, fill: colour });
    }

    /// Centred on the point.
    pub fn text(&mut self, centre: Point, text: &str, size: f64, colour: Colour) {
        self.hold(centre, (text_width(text, size), size));
        self.shapes.push(Shape::Text(Label {
            colour,
            has_fixed_pitch: true,
            ..Label::centred(centre.into(), text, size)
        }));
    }

    /// The middle of the lower edge of all that is drawn so far.
    pub fn foot(&self) -> Point {
        let (low, high) = self.corners.unwrap_or_default();
        ((low.0 + high.0) / 2.0, high.1)
    }

    /// Writes a line above all that is drawn so far.
    pub fn entitle(&mut self, title: &str) {
        if !title.is_empty() {
            self.text((self.foot().0, self.corners.unwrap_or_default().0.1 - 18.0), title, 15.0, INK);
        }
    }

    pub fn finish(self) -> Drawing {
        const MARGIN: f64 = 12.0;
        let (low, high) = self.corners.unwrap_or_default();
        let (x, y) = ((low.0 - MARGIN).floor(), (low.1 - MARGIN).floor());
        let (width, height) = ((high.0 + MARGIN - x).ceil(), (high.1 + MARGIN - y).ceil());
        Drawing { corner: [x, y], size: [width, height], shapes: self.shapes }
    }

    fn point(&mut self, point: Point) -> Place {
        self.hold(point, (0.0, 0.0));
        point.into()
    }

    /// Leaves room for a rectangle with this centre and size.
    pub fn hold(&mut self, (x, y): Point, (width, height): Point) {
        let (low, high) = self.corners.get_or_insert(((x, y), (x, y)));
        *low = (low.0.min(x - width / 2.0), low.1.min(y - height / 2.0));
        *high = (high.0.max(x + width / 2.0), high.1.max(y + height / 2.0));
    }
}

/// The quadratic arcs of a curve, each with its start, its control point and its end.
fn arcs(points: &[Point]) -> Vec<[Point; 3]> {
    if let &[start, end] = points {
        return vec![[start, between(start, end, 0.5), end]];
    }
    let joint = |index: usize| match index {
        0 => points[0],
        _ if index + 2 == points.len() => points[index + 1],
        _ => between(points[index], points[index + 1], 0.5),
    };
    (1..points.len() - 1).map(|index| [joint(index - 1), points[index], joint(index)]).collect()
}

/// Points on a curve from its start to its end, so many for each arc.
pub fn along(points: &[Point], count: u32) -> Vec<Point> {
    let on = |[from, pull, to]: [Point; 3]| {
        let shares = (1..=count).map(move |step| f64::from(step) / f64::from(count));
        shares.map(move |share| between(between(from, pull, share), between(pull, to, share), share))
    };
    [points[0]].into_iter().chain(arcs(points).into_iter().flat_map(on)).collect()
}

/// The font has a fixed pitch, so that text can be measured without it and the rows of a board line up.
pub fn text_width(text: &str, size: f64) -> f64 {
    text.width() as f64 * size * 0.61
}

pub fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}
