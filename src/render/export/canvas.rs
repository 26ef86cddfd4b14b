//! An SVG picture, and the colours that diagrams and boards share.

use unicode_width::UnicodeWidthStr;

use crate::render::plot::escaped;

pub const INK: &str = "#222222";
pub const BLUE: &str = "#1f5fbf";
pub const RED: &str = "#cc3322";
pub const GREEN: &str = "#22964b";
pub const GOLD: &str = "#ffe39a";
pub const WHITE: &str = "#ffffff";

pub type Point = (f64, f64);

/// It grows to hold what is drawn on it.
#[derive(Default)]
pub struct Canvas {
    body: String,
    corners: Option<(Point, Point)>,
}

impl Canvas {
    pub fn rectangle(&mut self, centre: Point, (width, height): Point, rounding: f64, fill: &str, stroke: &str) {
        self.hold(centre, (width, height));
        let (x, y) = (centre.0 - width / 2.0, centre.1 - height / 2.0);
        self.body += &format!(
            "<rect x='{x:.1}' y='{y:.1}' width='{width:.1}' height='{height:.1}' rx='{rounding:.1}' \
             fill='{fill}' stroke='{stroke}'/>\n"
        );
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, fill: &str) {
        self.hold((x, y), (2.0 * radius, 2.0 * radius));
        self.body += &format!("<circle cx='{x:.1}' cy='{y:.1}' r='{radius:.1}' fill='{fill}' stroke='{INK}'/>\n");
    }

    /// A smooth line from the first point to the last, which those between pull on.
    pub fn curve(&mut self, points: &[Point], colour: &str, width: f64) {
        let mut path = format!("M{}", self.point(points[0]));
        for (index, pair) in points.windows(2).enumerate().skip(1) {
            let end = if index + 2 == points.len() { pair[1] } else { between(pair[0], pair[1], 0.5) };
            path += &format!(" Q{} {}", self.point(pair[0]), self.point(end));
        }
        if let [_, end] = points {
            path += &format!(" L{}", self.point(*end));
        }
        self.body += &format!(
            "<path d='{path}' fill='none' stroke='{colour}' stroke-width='{width}' stroke-linecap='round'/>\n"
        );
    }

    /// A curve with a head at its last point.
    pub fn arrow(&mut self, points: &[Point], colour: &str, width: f64) {
        let [rest @ .., before, tip] = points else { return };
        let length = (tip.0 - before.0).hypot(tip.1 - before.1);
        let base = between(*tip, *before, (6.0 + width) / length);
        self.curve(&[rest, &[*before, base]].concat(), colour, width);
        let (dx, dy) = ((tip.1 - base.1) * 0.42, (base.0 - tip.0) * 0.42);
        let corners = [*tip, (base.0 + dx, base.1 + dy), (base.0 - dx, base.1 - dy)].map(|corner| self.point(corner));
        self.body += &format!("<polygon points='{}' fill='{colour}'/>\n", corners.join(" "));
    }

    /// Centred on the point.
    pub fn text(&mut self, (x, y): Point, text: &str, size: f64, colour: &str) {
        self.hold((x, y), (text_width(text, size), size));
        let y = y + 0.35 * size;
        self.body +=
            &format!("<text x='{x:.1}' y='{y:.1}' font-size='{size}' fill='{colour}'>{}</text>\n", escaped(text));
    }

    /// The middle of the lower edge of all that is drawn so far.
    pub fn foot(&self) -> Point {
        let (low, high) = self.corners.unwrap_or_default();
        ((low.0 + high.0) / 2.0, high.1)
    }

    pub fn finish(self) -> String {
        const MARGIN: f64 = 12.0;
        let (low, high) = self.corners.unwrap_or_default();
        let (x, y) = ((low.0 - MARGIN).floor(), (low.1 - MARGIN).floor());
        let (width, height) = ((high.0 + MARGIN - x).ceil(), (high.1 + MARGIN - y).ceil());
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='{x} {y} {width} {height}' font-family='DejaVu Sans Mono, Menlo, Consolas, monospace' \
             text-anchor='middle' xml:space='preserve'>\n\
             <rect x='{x}' y='{y}' width='{width}' height='{height}' fill='{WHITE}'/>\n{}</svg>\n",
            self.body
        )
    }

    fn point(&mut self, point: Point) -> String {
        self.hold(point, (0.0, 0.0));
        format!("{:.1},{:.1}", point.0, point.1)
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
