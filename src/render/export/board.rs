//! A board as a picture.

use super::canvas::Canvas;
use crate::base::{Error, Result, words};
use crate::render::drawing::Drawing;
use crate::render::drawing::palette::{BLUE, INK, PAPER, RED, SLATE};
use crate::value::Grid;

const SIDE: f64 = 36.0;
const MOST_CELLS: usize = 100_000;

pub fn draw(grid: &Grid) -> Result<Drawing> {
    let (rows, columns) = (grid.rows(), grid.columns);
    if rows * columns > MOST_CELLS {
        let most = words::plural(MOST_CELLS, "cell");
        return Err(Error::too_large(format!("a {rows} by {columns} board is too large to draw: the limit is {most}")));
    }
    let mut canvas = Canvas::default();
    for (index, cell) in grid.cells().enumerate() {
        let centre = ((index % columns) as f64 * SIDE, (index / columns) as f64 * SIDE);
        canvas.rectangle(centre, (SIDE, SIDE), 0.0, if cell == '#' { SLATE } else { PAPER });
        match cell {
            '.' | ' ' | '#' => {}
            'x' => canvas.circle(centre, SIDE * 0.36, INK),
            'o' => canvas.circle(centre, SIDE * 0.36, PAPER),
            'L' | 'T' => canvas.text(centre, &cell.to_string(), 20.0, BLUE),
            'R' | 'F' => canvas.text(centre, &cell.to_string(), 20.0, RED),
            _ => canvas.text(centre, &cell.to_string(), 20.0, INK),
        }
    }
    Ok(canvas.finish())
}
