//! A board as a picture.

use super::canvas::{Canvas, Point};
use crate::base::{Error, Result, words};
use crate::render::drawing::palette::{BLUE, INK, PAPER, RED, SLATE};
use crate::value::Grid;
use crate::value::cells::Cell;

pub const SIDE: f64 = 36.0;
const MOST_CELLS: usize = 100_000;

pub fn centre((row, column): Cell) -> Point {
    (column as f64 * SIDE, row as f64 * SIDE)
}

pub fn draw(grid: &Grid) -> Result<Canvas> {
    let (rows, columns) = (grid.rows(), grid.columns);
    if rows * columns > MOST_CELLS {
        let most = words::plural(MOST_CELLS, "cell");
        return Err(Error::too_large(format!("a {rows} by {columns} board is too large to draw: the limit is {most}")));
    }
    let mut canvas = Canvas::default();
    for (index, cell) in grid.cells().enumerate() {
        let centre = centre((index / columns, index % columns));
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
    Ok(canvas)
}
