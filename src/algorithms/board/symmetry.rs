//! The turns, reflections and swaps of symbols that keep a board's value or negate it.

use std::array;
use std::collections::BTreeSet;

use super::bits::Bits;
use super::pattern::{Pattern, Spot};
use super::region::Region;

/// What is done after any transposition. It indexes the images in [`Symmetries::least`].
#[derive(Clone, Copy)]
enum Flip {
    None,
    Rows,
    Columns,
    Both,
}

#[derive(Clone, Copy)]
struct Symmetry {
    flip: Flip,
    /// Two planes that change places, or the same one twice.
    swap: (usize, usize),
    /// Whether it maps each player's rules to the other's rather than to themselves.
    negates: bool,
}

impl Symmetry {
    #[inline]
    fn plane(self, plane: usize) -> usize {
        match self.swap {
            (a, b) | (b, a) if a == plane => b,
            _ => plane,
        }
    }

    fn image(self, pattern: &Pattern, transposes: bool) -> Pattern {
        let turned = |spot: Spot| if transposes { Spot { row: spot.column, column: spot.row } } else { spot };
        let last = turned(pattern.last);
        let moved = |spot: Spot| {
            let Spot { row, column } = turned(spot);
            match self.flip {
                Flip::None => Spot { row, column },
                Flip::Rows => Spot { row: last.row - row, column },
                Flip::Columns => Spot { row, column: last.column - column },
                Flip::Both => Spot { row: last.row - row, column: last.column - column },
            }
        };
        let mut image = Pattern {
            last,
            reads: pattern.reads.iter().map(|&(spot, plane)| (moved(spot), self.plane(plane))).collect(),
            writes: pattern.writes.iter().map(|&(spot, to)| (moved(spot), to.map(|to| self.plane(to)))).collect(),
        };
        image.reads.sort_unstable();
        image.writes.sort_unstable();
        image
    }
}

pub struct Symmetries {
    /// Those that keep rows as rows. The identity is one.
    straight: Vec<Symmetry>,
    transposing: Vec<Symmetry>,
}

impl Symmetries {
    pub fn of(left: &BTreeSet<Pattern>, right: &BTreeSet<Pattern>, planes: usize) -> Symmetries {
        let swaps = (0..planes).flat_map(|b| (0..b).map(move |a| (a, b))).chain([(0, 0)]);
        let [straight, transposing] = [false, true].map(|transposes| {
            let mut found = vec![];
            for swap in swaps.clone() {
                for flip in [Flip::None, Flip::Rows, Flip::Columns, Flip::Both] {
                    let symmetry = Symmetry { flip, swap, negates: false };
                    let maps = |from: &BTreeSet<Pattern>, to: &BTreeSet<Pattern>| {
                        from.len() == to.len() && from.iter().all(|rule| to.contains(&symmetry.image(rule, transposes)))
                    };
                    if maps(left, left) && maps(right, right) {
                        found.push(symmetry);
                    } else if maps(left, right) && maps(right, left) {
                        found.push(Symmetry { negates: true, ..symmetry });
                    }
                }
            }
            found
        });
        Symmetries { straight, transposing }
    }

    /// Whether a half turn, with no swap of symbols, keeps every board's value.
    pub fn has_half_turn(&self) -> bool {
        self.straight
            .iter()
            .any(|symmetry| matches!(symmetry, Symmetry { flip: Flip::Both, swap: (0, 0), negates: false }))
    }

    /// The image of a region that stands for all of them, and whether its value is the negative of the region's.
    #[inline]
    pub fn standard<B: Bits, const N: usize>(&self, region: Region<B, N>) -> (Region<B, N>, bool) {
        // Rows are copied one at a time, so the orientation with fewer of them is the standard one.
        let (rows, columns) = (region.size.rows(), region.size.columns());
        let mut best = (region.clone(), false);
        if rows <= columns || self.transposing.is_empty() {
            Self::least(&self.straight, &region, &mut best);
        }
        if rows >= columns && !self.transposing.is_empty() {
            Self::least(&self.transposing, &region.transposed(), &mut best);
        }
        best
    }

    /// Lowers `best` to the least image. One of another size is replaced in any case.
    #[inline]
    fn least<B: Bits, const N: usize>(symmetries: &[Symmetry], region: &Region<B, N>, best: &mut (Region<B, N>, bool)) {
        let upside_down = region.upside_down();
        let images = [region, &upside_down, &upside_down.half_turned(), &region.half_turned()];
        for symmetry in symmetries {
            let planes = array::from_fn(|p| images[symmetry.flip as usize].planes[symmetry.plane(p)].clone());
            if best.0.size != region.size || planes < best.0.planes {
                *best = (Region { size: region.size, planes }, symmetry.negates);
            }
        }
    }
}
