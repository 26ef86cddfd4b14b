//! Boards, and the patterns that rewrite them.

use std::sync::Arc;

use super::{Text, Value};
use crate::base::{Error, Result, words};

const BAR: char = '|';
const ANY_CELL: char = '?';

/// Its text is the rows with a bar between each two, so a grid equals, and sorts as, the string that spells it.
#[derive(Clone)]
pub struct Grid {
    pub text: Text,
    pub columns: usize,
}

impl Grid {
    pub fn new(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> char) -> Grid {
        let mut text = Text::with_capacity(rows * (columns + 1));
        for row in 0..rows {
            text.extend((row > 0).then_some(BAR));
            text.extend((0..columns).map(|column| cell(row, column)));
        }
        Grid { text, columns: if rows == 0 { 0 } else { columns } }
    }

    /// Blanks at the ends of lines cannot be seen. They count as cells only where the rows would be unequal without them.
    fn parse(text: &[char]) -> Result<Grid> {
        let typed: String = text.iter().collect();
        if !typed.contains('\n') {
            return Grid::of_rows(&typed);
        }
        let trimmed = words::join(typed.split('\n').map(str::trim_end), "\n");
        Grid::of_rows(&trimmed).or_else(|error| Grid::of_rows(&typed).map_err(|_| error))
    }

    /// A string that starts with a line end is laid out as a block, and loses its indentation.
    fn of_rows(whole: &str) -> Result<Grid> {
        const BLANKS: [char; 2] = [' ', '\t'];
        let block = whole.strip_prefix('\n').map(|block| block.trim_start_matches('\n').trim_end_matches(BLANKS));
        let mut rows: Vec<&str> = block.unwrap_or(whole).trim_end_matches('\n').split(['\n', BAR]).collect();
        if block.is_some() {
            let indent = rows.iter().map(|row| row.len() - row.trim_start_matches(BLANKS).len()).min().unwrap_or(0);
            rows.iter_mut().for_each(|row| *row = &row[indent..]);
        }
        let columns = rows[0].chars().count();
        if let Some(index) = rows.iter().position(|row| row.chars().count() != columns) {
            let (first, other) = (words::plural(columns, "cell"), rows[index].chars().count());
            return Err(Error::new(format!(
                "the rows of a grid must be equally long: row 1 has {first}, and row {} has {other}",
                index + 1
            ))
            .hint("fill the places that are no part of the board with `#`"));
        }
        Ok(Grid { text: rows.join("|").chars().collect(), columns })
    }

    /// From the text of another grid.
    pub fn spelled(text: Text) -> Grid {
        Grid { columns: text.iter().take_while(|&&cell| cell != BAR).count(), text }
    }

    pub fn rows(&self) -> usize {
        if self.text.is_empty() { 0 } else { (self.text.len() + 1) / (self.columns + 1) }
    }

    pub fn offset(&self, row: usize, column: usize) -> usize {
        row * (self.columns + 1) + column
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = char> {
        self.text.iter().copied().filter(|&cell| cell != BAR)
    }

    pub fn can_hold(letter: char) -> bool {
        letter != BAR && letter != '\n'
    }
}

impl From<Grid> for Value {
    fn from(grid: Grid) -> Value {
        Value::Grid(Arc::new(grid))
    }
}

impl Value {
    pub fn as_grid(&self) -> Result<Arc<Grid>> {
        match self {
            Value::Grid(grid) => Ok(grid.clone()),
            Value::Text(text) => Grid::parse(text).map(Arc::new),
            _ => {
                Err(self.is_not("a grid").hint(r#"write the rows in a string, "..|..", or call `grid(rows, columns)`"#))
            }
        }
    }
}

/// Two patterns of one shape, row by row. None is `?`: any cell, which stays as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub rows: usize,
    pub columns: usize,
    pub from: Vec<Option<char>>,
    pub to: Vec<Option<char>>,
}

impl Rewrite {
    /// The rule as written and, if `rotated`, its other quarter turns.
    pub fn all(from: &Grid, to: &Grid, rotated: bool) -> Result<Vec<Rewrite>> {
        let (rows, columns) = (from.rows(), from.columns);
        if (rows, columns) != (to.rows(), to.columns) {
            let shapes = format!("{rows} by {columns} and {} by {}", to.rows(), to.columns);
            return Err(Error::new(format!("the two patterns must have the same shape, and these are {shapes}"))
                .hint("pad the smaller one with `?`, which matches any cell and keeps it"));
        }
        if columns == 0 {
            return Err(Error::new("a pattern needs at least one cell"));
        }
        let pattern = |grid: &Grid| grid.cells().map(|cell| (cell != ANY_CELL).then_some(cell)).collect();
        let mut all = vec![Rewrite { rows, columns, from: pattern(from), to: pattern(to) }];
        while let Some(turned) = all.last().filter(|_| rotated).map(Rewrite::turned).filter(|turned| *turned != all[0])
        {
            all.push(turned);
        }
        Ok(all)
    }

    /// A quarter turn clockwise.
    fn turned(&self) -> Rewrite {
        let sources =
            || (0..self.columns).flat_map(|column| (0..self.rows).rev().map(move |row| row * self.columns + column));
        let turn = |pattern: &[Option<char>]| sources().map(|source| pattern[source]).collect();
        Rewrite { rows: self.columns, columns: self.rows, from: turn(&self.from), to: turn(&self.to) }
    }

    /// The board after each occurrence is replaced, row by row.
    pub fn results<'a>(&'a self, board: &'a Grid) -> impl Iterator<Item = Grid> {
        let corners = (0..(board.rows() + 1).saturating_sub(self.rows)).flat_map(move |row| {
            (0..(board.columns + 1).saturating_sub(self.columns)).map(move |column| board.offset(row, column))
        });
        corners.filter_map(move |corner| {
            let place = |index: usize| corner + board.offset(index / self.columns, index % self.columns);
            let fits = |(index, cell): (usize, &Option<char>)| cell.is_none_or(|cell| board.text[place(index)] == cell);
            if !self.from.iter().enumerate().all(fits) {
                return None;
            }
            let mut after = board.clone();
            for (index, &cell) in self.to.iter().enumerate() {
                after.text[place(index)] = cell.unwrap_or(board.text[place(index)]);
            }
            Some(after)
        })
    }
}
