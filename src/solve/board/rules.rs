//! Patterns, reduced to what they read and write.

use std::collections::BTreeSet;

use super::ending::always_ends;
use super::symmetry::Symmetries;
use crate::shape::Rewrite;
use crate::theory::Player;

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
    fn new(rewrite: &Rewrite, symbols: &[char]) -> Option<Pattern> {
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

    /// Whether it reads two cells, which span its rectangle, and does nothing but erase some of them.
    fn is_pairwise(&self) -> bool {
        let [(a, _), (b, _)] = self.reads[..] else { return false };
        let span = Spot { row: a.row.abs_diff(b.row), column: a.column.abs_diff(b.column) };
        span == self.last && self.writes.iter().all(|&(spot, to)| to.is_none() && (spot == a || spot == b))
    }
}

pub struct Rule {
    pub pattern: Pattern,
    /// The first cell that is read, which stands for the whole placement.
    pub hub: Spot,
    /// The other cells that are read or written.
    pub spokes: Vec<Spot>,
    /// Whether Left and whether Right may play it.
    players: [bool; 2],
}

impl Rule {
    fn new(pattern: &Pattern, players: [bool; 2]) -> Rule {
        let hub = pattern.reads[0].0;
        let touched = pattern.reads.iter().map(|read| read.0).chain(pattern.writes.iter().map(|write| write.0));
        let spokes: BTreeSet<Spot> = touched.filter(|&spot| spot != hub).collect();
        Rule { pattern: pattern.clone(), hub, spokes: spokes.into_iter().collect(), players }
    }

    pub fn is_for(&self, player: Player) -> bool {
        self.players[usize::from(player == Player::Right)]
    }
}

pub struct Rules {
    /// The symbol of each plane: those that some pattern asks for, in order. All others are inert.
    pub symbols: Vec<char>,
    pub list: Vec<Rule>,
    pub symmetries: Symmetries,
    pub impartial: bool,
    /// Whether play is proved to end on every board.
    pub ends: bool,
    /// Whether moves only ever make cells inert.
    pub erasing: bool,
    /// Whether there is one symbol and all rules [are pairwise](Pattern::is_pairwise).
    pub pairwise: bool,
}

impl Rules {
    pub fn new(left: &[Rewrite], right: &[Rewrite]) -> Option<Rules> {
        let asked: BTreeSet<char> = left.iter().chain(right).flat_map(|rule| &rule.from).flatten().copied().collect();
        let symbols: Vec<char> = asked.into_iter().collect();
        let patterns = |rewrites: &[Rewrite]| -> Option<BTreeSet<Pattern>> {
            rewrites.iter().map(|rewrite| Pattern::new(rewrite, &symbols)).collect()
        };
        let (left, right) = (patterns(left)?, patterns(right)?);
        let rule = |pattern| Rule::new(pattern, [left.contains(pattern), right.contains(pattern)]);
        Some(Rules {
            list: left.union(&right).map(rule).collect(),
            symmetries: Symmetries::of(&left, &right, symbols.len()),
            impartial: left == right,
            pairwise: symbols.len() == 1 && left.union(&right).all(Pattern::is_pairwise),
            ends: always_ends(left.union(&right), symbols.len()),
            erasing: left.union(&right).flat_map(|pattern| &pattern.writes).all(|(_, to)| to.is_none()),
            symbols,
        })
    }
}
