//! The rows of a data file. What could be read in two ways is refused, with its line.

mod comments;
mod grouping;
mod headings;
mod lines;
mod number;
mod of_cells;
mod of_numbers;

pub use of_cells::of_cells;
pub use of_numbers::of_numbers;

use crate::base::Error;
use crate::base::files::Decoded;

/// What is wrong with a line.
struct Flaw {
    place: usize,
    message: String,
    hint: &'static str,
}

impl Flaw {
    fn in_file(self, file: &Decoded) -> Error {
        file.error(self.place, &self.message).hint(self.hint)
    }
}
