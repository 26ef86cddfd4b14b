//! What a picture is made of.

use super::palette::{Colour, INK};

pub type Place = [f64; 2];

pub struct Drawing {
    /// The upper left one.
    pub corner: Place,
    pub size: Place,
    pub shapes: Vec<Shape>,
}

pub enum Shape {
    Line {
        through: Vec<Place>,
        colour: Colour,
        width: f64,
    },
    /// Each of its quadratic arcs has a control point and an end.
    Curve {
        start: Place,
        arcs: Vec<[Place; 2]>,
        colour: Colour,
        width: f64,
    },
    Dots {
        dots: Vec<(Place, Colour)>,
        radius: f64,
    },
    /// These three have an outline in ink.
    Circle {
        centre: Place,
        radius: f64,
        fill: Colour,
    },
    Rectangle {
        at: Place,
        size: Place,
        rounding: f64,
        fill: Colour,
    },
    Polygon {
        corners: Vec<Place>,
        fill: Colour,
    },
    Triangle {
        corners: [Place; 3],
        fill: Colour,
    },
    Text(Label),
    /// Row by row from the top.
    Cells {
        at: Place,
        size: Place,
        columns: usize,
        colours: Vec<Colour>,
    },
}

pub struct Label {
    pub at: Place,
    pub text: String,
    pub size: f64,
    /// The share of the text that comes before `at`: 0, a half or 1.
    pub anchor: f64,
    pub colour: Colour,
    /// Whether it reads upwards.
    pub is_upright: bool,
    pub has_fixed_pitch: bool,
}

impl Label {
    pub fn centred(at: Place, text: &str, size: f64) -> Label {
        Label { at, text: printable(text), size, anchor: 0.5, colour: INK, is_upright: false, has_fixed_pitch: false }
    }
}

/// Control characters would drive a terminal, and XML has no way to write them.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The text as XML.
pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
