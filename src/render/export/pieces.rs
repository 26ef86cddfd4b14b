//! The pieces of a `picture`, on paper.

use super::canvas::{Canvas, Point};
use crate::value::picture::{Bounds, Polygon, usual_size};

const PIECE_SIDE: f64 = 44.0;
const LONGEST_SIDE: f64 = 1000.0;

/// Where the points of a picture fall on paper.
pub struct Scale {
    bounds: Bounds,
    unit: f64,
}

impl Scale {
    pub fn of(pieces: &[Polygon]) -> Scale {
        let bounds = Bounds::round(pieces);
        Scale { bounds, unit: (PIECE_SIDE / usual_size(pieces)).min(LONGEST_SIDE / bounds.longer_side()) }
    }

    pub fn outline(&self, piece: &Polygon) -> Vec<Point> {
        let Scale { bounds, unit } = self;
        piece.corners.iter().map(|[x, y]| ((x - bounds.low[0]) * unit, (bounds.high[1] - y) * unit)).collect()
    }

    /// It leaves room for all that the scale was made for.
    pub fn draw(&self, pieces: &[Polygon]) -> Canvas {
        let (mut canvas, [width, height]) = (Canvas::default(), self.bounds.size().map(|side| side * self.unit));
        canvas.hold((width / 2.0, height / 2.0), (width, height));
        pieces.iter().for_each(|piece| canvas.polygon(&self.outline(piece), piece.colour));
        canvas
    }
}
