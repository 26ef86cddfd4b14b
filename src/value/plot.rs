//! What a plot shows, apart from how it is drawn.

use super::Value;

#[derive(Clone)]
pub struct Plot {
    pub title: String,
    /// One for each dimension: two or three.
    pub names: Vec<String>,
    /// In three dimensions, the direction from the points to the eye.
    pub view: Option<[f64; 3]>,
    pub marks: Marks,
}

#[derive(Clone)]
pub enum Marks {
    /// In two dimensions the third coordinate is zero.
    Points(Vec<[f64; 3]>),
    Heat(Heat),
    /// The corners (value, temperature) of a thermograph's left and right walls, from the bottom.
    Walls([Vec<[f64; 2]>; 2]),
}

/// A table's first axis runs across, and its second upwards.
#[derive(Clone)]
pub struct Heat {
    pub ticks: [Vec<Value>; 2],
    /// The distinct values, ascending, without `none`.
    pub levels: Vec<Value>,
    /// Column by column: 0 for `none`, else one more than the index of the level.
    pub cells: Vec<u32>,
}

impl Heat {
    /// The numbers of columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.ticks.each_ref().map(Vec::len)
    }

    pub fn code(&self, column: usize, row: usize) -> u32 {
        self.cells[column * self.ticks[1].len() + row]
    }
}
