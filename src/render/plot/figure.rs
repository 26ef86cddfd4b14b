//! A plot made flat. Places run from 0 to 1, rightwards and upwards.

use super::ruler::Ruler;
use crate::render::drawing::Place;
use crate::render::drawing::palette::Colour;

#[derive(Default)]
pub struct Figure {
    /// None for a slanted view, whose axes are among the lines and labels.
    pub frame: Option<[Ruler; 2]>,
    /// The height over the width.
    pub aspect: f64,
    pub lines: Vec<(Vec<Place>, Colour)>,
    /// The farthest first.
    pub dots: Vec<(Place, Colour)>,
    pub labels: Vec<(Place, String)>,
    /// Empty unless the plot has several layers.
    pub legend: Vec<Key>,
}

/// What a layer looks like, and what it is called.
pub struct Key {
    pub colour: Colour,
    pub is_line: bool,
    pub label: String,
}
