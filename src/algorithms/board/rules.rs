//! Patterns, reduced to what they read and write.

use std::collections::BTreeSet;

use super::barriers::Barriers;
use super::ending::{not_limited_by_counts, only_advance};
use super::pattern::{Pattern, Spot};
use super::symmetry::Symmetries;
use crate::shape::Rewrite;
use crate::theory::Player;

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
    /// For a single row and for a single column, where some moves only shift pieces.
    pub barriers: [Option<Barriers>; 2],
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
        let sliding = not_limited_by_counts(left.union(&right), symbols.len());
        Some(Rules {
            list: left.union(&right).map(rule).collect(),
            symmetries: Symmetries::of(&left, &right, symbols.len()),
            impartial: left == right,
            pairwise: symbols.len() == 1 && left.union(&right).all(Pattern::is_pairwise),
            barriers: [false, true].map(|down| (!sliding.is_empty()).then(|| Barriers::of(left.union(&right), down))),
            ends: only_advance(sliding, symbols.len()),
            erasing: left.union(&right).flat_map(|pattern| &pattern.writes).all(|(_, to)| to.is_none()),
            symbols,
        })
    }
}
