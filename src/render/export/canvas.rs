//! A drawing that grows to hold what is put on it.

use unicode_width::UnicodeWidthStr;

use crate::render::drawing::palette::Colour;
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

    /// A smooth line from the first point to the last, which those between pull on.
    pub fn curve(&mut self, points: &[Point], colour: Colour, width: f64) {
        if let &[start, end] = points {
            return self.curve(&[start, between(start, end, 0.5), end], colour, width);
        }
        let (start, mut arcs) = (self.point(points[0]), vec![]);
        for (index, pair) in points.windows(2).enumerate().skip(1) {
            let end = if index + 2 == points.len() { pair[1] } else { between(pair[0], pair[1], 0.5) };
            arcs.push([self.point(pair[0]), self.point(end)]);
        }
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

    fn hold(&mut self, (x, y): Point, (width, height): Point) {
        let (low, high) = self.corners.get_or_insert(((x, y), (x, y)));
        *low = (low.0.min(x - width / 2.0), low.1.min(y - height / 2.0));
        *high = (high.0.max(x + width / 2.0), high.1.max(y + height / 2.0));
    }
}

/// The font has a fixed pitch, so that text can be measured without it and the rows of a board line up.
pub fn text_width(text: &str, size: f64) -> f64 {
    text.width() as f64 * size * 0.61
}

pub fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}
