//! One rewrite, as the cells that it reads and writes.

use crate::shape::Rewrite;

/// A cell of a pattern, counted from its top left corner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub row: usize,
    pub column: usize,
}

impl Spot {
    /// How many bits after the corner the cell lies, on a board of this width.
    #[inline]
    pub fn offset(self, columns: usize) -> usize {
        self.row * columns + self.column
    }
}

/// Both lists are sorted, so that patterns that act alike are equal.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    /// The bottom right corner. It may be a `?`, which must lie on the board as well.
    pub last: Spot,
    /// The cells that must be in a given plane. There is at least one.
    pub reads: Vec<(Spot, usize)>,
    /// The cells that change, each with its new plane, or none if it becomes inert.
    pub writes: Vec<(Spot, Option<usize>)>,
}

impl Pattern {
    /// None if the pattern is all `?`: it would match again after its own move, so play would never end.
    pub fn new(rewrite: &Rewrite, symbols: &[char]) -> Option<Pattern> {
        let plane = |symbol: char| symbols.binary_search(&symbol).ok();
        let (mut reads, mut writes) = (vec![], vec![]);
        for (index, (&from, &to)) in rewrite.from.iter().zip(&rewrite.to).enumerate() {
            let spot = Spot { row: index / rewrite.columns, column: index % rewrite.columns };
            reads.extend(from.and_then(plane).map(|plane| (spot, plane)));
            writes.extend(to.filter(|_| to != from).map(|symbol| (spot, plane(symbol))));
        }
        if reads.is_empty() {
            return None;
        }
        Some(Pattern { last: Spot { row: rewrite.rows - 1, column: rewrite.columns - 1 }, reads, writes })
    }

    pub fn writes_only_what_it_reads(&self) -> bool {
        self.writes.iter().all(|(spot, _)| self.reads.iter().any(|read| read.0 == *spot))
    }

    /// Whether it reads two cells, which span its rectangle, and does nothing but erase some of them.
    pub fn is_pairwise(&self) -> bool {
        let [(a, _), (b, _)] = self.reads[..] else { return false };
        let span = Spot { row: a.row.abs_diff(b.row), column: a.column.abs_diff(b.column) };
        span == self.last && self.writes.iter().all(|&(spot, to)| to.is_none() && (spot == a || spot == b))
    }
}
