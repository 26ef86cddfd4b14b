//! The cells of a board by name, as in chess, and the cells that a move is made on.

use super::{Game, Grid, Value};

const FREE: char = '.';

/// Its row and column, from the upper left.
pub type Cell = (usize, usize);

/// a, b, …, z, aa, ab, ….
pub fn column_name(column: usize) -> String {
    let letter = char::from(b'a' + (column % 26) as u8);
    if column < 26 { letter.into() } else { format!("{}{letter}", column_name(column / 26 - 1)) }
}

/// A move on a board, as far as the two boards tell.
pub struct CellMove {
    /// Where a piece came from, and where it went.
    pub path: Option<[Cell; 2]>,
    /// The cells on which something else was put; or, if that is all that happened, those that were cleared.
    pub others: Vec<Cell>,
    pub changed: Vec<Cell>,
}

impl Game {
    /// The board of a position that has just one.
    pub fn board(&self) -> Option<&Grid> {
        let [super::Term { atom: super::Atom::Position(position), .. }] = self.terms() else { return None };
        let mut grids =
            position.coords.iter().filter_map(|coord| if let Value::Grid(grid) = coord { Some(&**grid) } else { None });
        grids.next().filter(|grid| grid.columns > 0 && grids.next().is_none())
    }
}

impl Grid {
    pub fn at(&self, (row, column): Cell) -> char {
        self.text[self.offset(row, column)]
    }

    /// Rows count from the bottom.
    pub fn name(&self, (row, column): Cell) -> String {
        format!("{}{}", column_name(column), self.rows() - row)
    }

    /// None if the board stays as it is, or changes its shape.
    pub fn move_to(&self, after: &Grid) -> Option<CellMove> {
        if (self.rows(), self.columns) != (after.rows(), after.columns) || self.text == after.text {
            return None;
        }
        let cells = (0..self.rows()).flat_map(|row| (0..self.columns).map(move |column| (row, column)));
        let changed = Vec::from_iter(cells.filter(|&cell| self.at(cell) != after.at(cell)));
        let is_piece = |&[from, to]: &[Cell; 2]| self.at(from) != FREE && self.at(from) == after.at(to);
        // A piece that jumps over its like starts at the far end.
        let length = |[from, to]: &[Cell; 2]| from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
        let pairs = changed.iter().flat_map(|&from| changed.iter().map(move |&to| [from, to]));
        let path = pairs.filter(is_piece).min_by_key(|path| std::cmp::Reverse(length(path)));
        let is_filled = |cell: &Cell| after.at(*cell) != FREE && path.is_none_or(|[_, to]| to != *cell);
        let filled = Vec::from_iter(changed.iter().copied().filter(is_filled));
        let others = if path.is_none() && filled.is_empty() { changed.clone() } else { filled };
        Some(CellMove { path, others, changed })
    }
}

impl CellMove {
    /// `b2-c3` for a step or a domino, `a1-b2/c3` for a step and a shot, and `a1..c3` for a larger stretch.
    pub fn name(&self, board: &Grid) -> String {
        let names = |cells: &[Cell], by: &str| match cells {
            [first, _, _, .., last] => format!("{}..{}", board.name(*first), board.name(*last)),
            _ => crate::base::words::join(cells.iter().map(|&cell| board.name(cell)), by),
        };
        match &self.path {
            Some(path) if self.others.is_empty() => names(path, "-"),
            Some(path) => format!("{}/{}", names(path, "-"), names(&self.others, "/")),
            None => names(&self.others, "-"),
        }
    }
}
