//! A plot made flat. Places run from 0 to 1, rightwards and upwards.

use super::palette::Colour;
use super::ruler::Ruler;

pub type Place = [f64; 2];

pub struct Figure {
    /// None for a slanted view, whose axes are among the lines and labels.
    pub frame: Option<[Ruler; 2]>,
    /// The height over the width.
    pub aspect: f64,
    pub lines: Vec<(Vec<Place>, Colour)>,
    /// The farthest first.
    pub dots: Vec<(Place, Colour)>,
    pub labels: Vec<(Place, String)>,
}
