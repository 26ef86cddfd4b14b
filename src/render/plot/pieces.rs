//! The pieces of a `picture`, in the letters of a terminal.

use super::terminal::painted;
use crate::base::words;
use crate::render::drawing::palette::{contrasting, described};
use crate::value::picture::{Bounds, Polygon, usual_size};

/// A letter is about half as wide as it is high.
const ASPECT: f64 = 2.0;

/// Each letter shows the uppermost piece that covers its middle. A piece that is too thin for that gets the letters along it.
pub fn in_letters(pieces: &[Polygon], (columns, rows): (usize, usize), has_colour: bool) -> String {
    let bounds = Bounds::round(pieces);
    let [width, height] = bounds.size();
    let usual = usual_size(pieces);
    // Where the pieces are all alike and upright, a line of letters for each is enough.
    let is_tile = |piece: &Polygon| {
        let Bounds { low, high } = Bounds::round([piece]);
        let is_corner = |at: &[f64; 2]| (0..2).all(|axis| at[axis] == low[axis] || at[axis] == high[axis]);
        piece.corners.len() == 4 && piece.corners.iter().all(is_corner) && Bounds { low, high }.size() == [usual; 2]
    };
    let are_tiles = pieces.iter().all(is_tile);
    let line = usual / if are_tiles { 1.0 } else { 2.0 };
    let line = line.max(height / rows.max(2) as f64).max(ASPECT * width / (columns.max(4) - 1) as f64);
    let step = [line / ASPECT, line];
    let size = [0, 1].map(|axis| (bounds.size()[axis] / step[axis] - 1e-9).ceil().max(1.0) as usize);
    let mut letters = vec![vec![None; size[0]]; size[1]];
    for (number, piece) in pieces.iter().enumerate() {
        let own = Bounds::round([piece]);
        let place = |axis: usize, at: f64| (((at - bounds.low[axis]) / step[axis]) as usize).min(size[axis] - 1);
        let middle = |axis: usize, index: usize| bounds.low[axis] + (index as f64 + 0.5) * step[axis];
        let [across, upwards] = [0, 1].map(|axis| {
            let centre = (own.low[axis] + own.high[axis]) / 2.0;
            match own.size()[axis] < step[axis] {
                true => vec![(place(axis, centre), centre)],
                false => (place(axis, own.low[axis])..=place(axis, own.high[axis]))
                    .map(|index| (index, middle(axis, index)))
                    .collect(),
            }
        });
        for &(row, y) in &upwards {
            for (column, _) in across.iter().filter(|(_, x)| piece.holds([*x, y])) {
                letters[row][*column] = Some(number);
            }
        }
    }
    // Where two pieces of one colour meet, a letter goes to the line between them.
    let letter = |row: &[Option<usize>], column: usize| {
        let Some(own) = row[column] else { return " ".to_owned() };
        let (colour, next) = (pieces[own].colour, row.get(column + 1).copied().flatten());
        let is_wide = column > 0 && row[column - 1] == Some(own);
        let is_line = is_wide && next.is_some_and(|next| next != own && (pieces[next].colour == colour || are_tiles));
        match has_colour {
            true => painted(if is_line { '|' } else { ' ' }, contrasting(colour), Some(colour)),
            false if is_line || (are_tiles && is_wide) => " ".to_owned(),
            false => described(colour).1.into(),
        }
    };
    let line =
        |row: &Vec<_>| (0..row.len()).map(|column| letter(row, column)).collect::<String>().trim_end().to_owned();
    words::join(letters.iter().rev().map(line), "\n")
}
