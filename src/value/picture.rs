//! How a position looks, by the `picture` of its ruleset.

use super::{Grid, Plot, Value};
use crate::base::{Error, Result, words};

const MOST_CORNERS: usize = 200_000;
const PIECE: &str = r#"a piece is a pair such as ([(0, 0), (1, 0), (0, 1)], "red")"#;

/// Its red, green and blue.
pub type Colour = [u8; 3];

#[derive(Clone)]
pub enum Picture {
    Board(Grid),
    /// A later piece lies over an earlier one.
    Pieces(Vec<Polygon>),
}

#[derive(Clone)]
pub struct Polygon {
    /// At least three. The second coordinate counts upwards.
    pub corners: Vec<[f64; 2]>,
    pub colour: Colour,
}

/// The least upright rectangle round some points.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub low: [f64; 2],
    pub high: [f64; 2],
}

impl Picture {
    /// Reads the value of a `picture` rule.
    pub fn of(value: &Value) -> Result<Picture> {
        let pieces = match value {
            Value::Grid(_) | Value::Text(_) => return Ok(Picture::Board(Grid::clone(&*value.as_grid()?))),
            Value::List(pieces) | Value::Set(pieces) => pieces,
            _ => return Err(value.is_not("a picture: a grid, or a list of pieces").hint(PIECE)),
        };
        let pieces = pieces.iter().map(Polygon::of).collect::<Result<Vec<_>>>()?;
        if pieces.iter().map(|piece| piece.corners.len()).sum::<usize>() > MOST_CORNERS {
            let limit = words::plural(MOST_CORNERS, "corner");
            return Err(Error::too_large(format!("this picture is too large to draw: the limit is {limit}")));
        }
        Ok(Picture::Pieces(pieces))
    }

    /// The parts of a sum from left to right, on one level. None if a board is among several.
    pub fn side_by_side(mut parts: Vec<Picture>) -> Option<Picture> {
        if parts.len() <= 1 {
            return parts.pop();
        }
        let (mut all, mut left) = (vec![], 0.0);
        for part in parts {
            let Picture::Pieces(pieces) = part else { return None };
            let bounds = Bounds::round(&pieces);
            all.extend(pieces.iter().map(|piece| piece.moved([left - bounds.low[0], -bounds.low[1]])));
            left += bounds.size()[0] + usual_size(&pieces);
        }
        Some(Picture::Pieces(all))
    }
}

/// The median of the longer sides of the pieces. Drawings are scaled by it, so that the user's unit does not matter.
pub fn usual_size(pieces: &[Polygon]) -> f64 {
    let mut sizes = Vec::from_iter(pieces.iter().map(|piece| Bounds::round([piece]).longer_side()));
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or(1.0)
}

fn pair(value: &Value) -> Option<[&Value; 2]> {
    if let [first, second] = &value.items()?[..] { Some([first, second]) } else { None }
}

fn colour(value: &Value) -> Result<Colour> {
    let text = String::from_iter(value.letters().into_iter().flatten());
    let names = &csscolorparser::NAMED_COLORS;
    let digits = text.strip_prefix('#').filter(|rest| rest.len() == 6 && rest.bytes().all(|c| c.is_ascii_hexdigit()));
    let found = match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
        Some([_, red, green, blue]) => Some([red, green, blue]),
        None => names.get(text.as_str().into()).copied(),
    };
    found.ok_or_else(|| {
        let general = r##"give the name of a colour in CSS, such as "brown", or its digits, such as "#a52a2a""##;
        value
            .is_not("a colour")
            .hint(words::did_you_mean(&text, names.keys().map(|name| name.as_str())).unwrap_or(general.into()))
    })
}

impl Polygon {
    fn of(piece: &Value) -> Result<Polygon> {
        let [corners, paint] = pair(piece).ok_or_else(|| piece.is_not("a piece of a picture").hint(PIECE))?;
        let corner = |corner: &Value| {
            let numbers = pair(corner).filter(|both| both.iter().all(|number| number.is_number()));
            let [x, y] = numbers.ok_or_else(|| corner.is_not("a corner: a pair of numbers").hint(PIECE))?;
            Ok([Plot::real(x)?, Plot::real(y)?])
        };
        let listed = corners.items().filter(|listed| listed.len() >= 3 && !matches!(corners, Value::Set(_)));
        let listed = listed.ok_or_else(|| corners.is_not("a list of three or more corners").hint(PIECE))?;
        let polygon = Polygon { corners: listed.iter().map(corner).collect::<Result<_>>()?, colour: colour(paint)? };
        if Bounds::round([&polygon]).longer_side() < 1e-100 {
            return Err(Error::new(format!("the corners {} are all one point", corners.brief())).hint(PIECE));
        }
        Ok(polygon)
    }

    pub fn moved(&self, [right, up]: [f64; 2]) -> Polygon {
        Polygon { corners: self.corners.iter().map(|[x, y]| [x + right, y + up]).collect(), colour: self.colour }
    }

    /// By the even-odd rule.
    pub fn holds(&self, [x, y]: [f64; 2]) -> bool {
        let crosses = |&(a, b): &(&[f64; 2], &[f64; 2])| {
            (a[1] > y) != (b[1] > y) && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])
        };
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
    }
}

impl Bounds {
    pub fn round<'a>(pieces: impl IntoIterator<Item = &'a Polygon>) -> Bounds {
        let points = pieces.into_iter().flat_map(|piece| &piece.corners).map(|&at| Bounds { low: at, high: at });
        let both = |a: Bounds, b: Bounds| Bounds {
            low: [0, 1].map(|axis| a.low[axis].min(b.low[axis])),
            high: [0, 1].map(|axis| a.high[axis].max(b.high[axis])),
        };
        points.reduce(both).unwrap_or_default()
    }

    pub fn size(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.high[axis] - self.low[axis])
    }

    pub fn longer_side(&self) -> f64 {
        self.size()[0].max(self.size()[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_a_name_or_six_digits() {
        let read = |text: &str| colour(&Value::text(text)).ok();
        assert_eq!(["Chocolate", "#0aFf10"].map(read), [Some([210, 105, 30]), Some([10, 255, 16])]);
        for bad in ["", "#fff", "#+12345", "facade", "#12345g", "red\"/><script>", "url(#a)", "#12345é"] {
            assert_eq!(read(bad), None, "{bad}");
        }
    }

    #[test]
    fn a_notch_is_outside() {
        let corners = vec![[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 1.0], [0.0, 4.0]];
        let notched = Polygon { corners, colour: [0; 3] };
        assert_eq!(
            [[2.0, 0.5], [2.0, 2.0], [3.5, 2.0], [5.0, 1.0]].map(|at| notched.holds(at)),
            [true, false, true, false]
        );
    }
}
