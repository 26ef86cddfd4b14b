//! Colours, and the colours of a heat map's cells.

use super::ruler::Ruler;
use crate::value::{Heat, Plot};

pub type Colour = [u8; 3];

pub const INK: Colour = [34, 34, 34];
pub const PAPER: Colour = [255; 3];
pub const GREY: Colour = [200; 3];
pub const BLUE: Colour = [31, 90, 166];
pub const RED: Colour = [214, 39, 40];

/// None is like the red of the P-positions.
const CATEGORIES: [Colour; 10] = [
    [166, 206, 227],
    [31, 90, 166],
    [240, 200, 70],
    [51, 160, 44],
    [106, 61, 154],
    [178, 223, 138],
    [202, 178, 214],
    [110, 110, 110],
    [23, 190, 207],
    [90, 60, 30],
];

pub fn gradient(share: f64) -> Colour {
    colorous::VIRIDIS.eval_continuous(share).as_array()
}

/// Stops short of the yellow, which is faint on white.
pub fn depth(share: f64) -> Colour {
    gradient(share * 0.8)
}

pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub struct Palette {
    /// By the code of a cell.
    pub colours: Vec<Colour>,
    /// The code of the P-positions.
    pub p: Option<u32>,
    /// The colour bar, if the values are numbers and too many to list.
    pub bar: Option<Ruler>,
}

impl Palette {
    pub fn of(heat: &Heat) -> Palette {
        let numbers: Option<Vec<f64>> = heat.levels.iter().map(|level| Plot::real(level).ok()).collect();
        let count = heat.levels.len();
        let p = heat.levels.iter().position(Plot::is_p).map(|index| index as u32 + 1);
        let bar = numbers.as_ref().filter(|_| count > 8).map(|numbers| Ruler::over("value", numbers.iter().copied()));
        let colour = |index: usize| match (&numbers, &bar) {
            _ if p == Some(index as u32 + 1) => RED,
            (Some(numbers), Some(bar)) => gradient(bar.share(numbers[index])),
            (None, _) if count <= CATEGORIES.len() => {
                CATEGORIES[index - usize::from(p.is_some_and(|p| index >= p as usize))]
            }
            _ => gradient(index as f64 / (count - 1).max(1) as f64),
        };
        Palette { colours: [PAPER].into_iter().chain((0..count).map(colour)).collect(), p, bar }
    }

    /// The codes of the cells at this size, row by row from the top. A P-position is never lost by shrinking.
    pub fn sample(&self, heat: &Heat, [width, height]: [usize; 2]) -> Vec<u32> {
        let [columns, rows] = heat.ticks.each_ref().map(Vec::len);
        let covered = |index: usize, of: usize, cells: usize| {
            let first = index * cells / of;
            first..((index + 1) * cells / of).max(first + 1)
        };
        let mut codes = vec![0; width * height];
        for x in 0..width {
            let across = covered(x, width, columns);
            for y in 0..height {
                let up = covered(y, height, rows);
                let has = |p: &u32| across.clone().any(|column| heat.cells[column * rows..][up.clone()].contains(p));
                codes[(height - 1 - y) * width + x] =
                    self.p.filter(has).unwrap_or(heat.cells[across.start * rows + up.start]);
            }
        }
        codes
    }
}
