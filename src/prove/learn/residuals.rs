//! What is left of a finite set of tuples once their lowest digits are read, with equal remainders shared.

use crate::base::{Budget, Map, Result};

/// A set of tuples that all have the same number of digits, its height. Equal sets of one height are equal numbers.
pub type Residual = u32;

/// The empty set, of any height.
pub const EMPTY: Residual = 0;
/// The set of height 0 that has a member.
pub const FULL: Residual = 1;

/// The residuals after one more letter, ascending by letter, without the empty ones.
type Branches = [(u32, Residual)];

pub struct Residuals {
    branches: Vec<Box<Branches>>,
    /// The members whose highest digits are zeros: what a table with one bit less would have shown.
    shortened: Vec<Residual>,
    numbers: Map<Box<Branches>, Residual>,
}

impl Residuals {
    /// Also gives the whole set. A point must fit in 128 bits.
    pub fn of(tracks: usize, bits: u32, points: &[Vec<u64>], budget: &Budget) -> Result<(Residuals, Residual)> {
        budget.reserve::<u128>(points.len())?;
        let mut words = Vec::with_capacity(points.len());
        for point in points {
            budget.spend(bits as usize)?;
            let letter = |digit| point.iter().rev().fold(0, |letter, entry| letter << 1 | (entry >> digit & 1));
            words.push((0..bits).fold(0, |word: u128, digit| word << tracks | u128::from(letter(digit))));
        }
        words.sort_unstable();
        let mut residuals =
            Residuals { branches: vec![Box::default(); 2], shortened: vec![EMPTY; 2], numbers: Map::default() };
        let whole =
            if words.is_empty() { EMPTY } else { residuals.build(&words, tracks, bits, &mut vec![], budget)? };
        Ok((residuals, whole))
    }

    /// The words are sorted, and differ only in their last `height` letters.
    fn build(
        &mut self,
        words: &[u128],
        tracks: usize,
        height: u32,
        stack: &mut Vec<(u32, Residual)>,
        budget: &Budget,
    ) -> Result<Residual> {
        if height == 0 {
            return Ok(FULL);
        }
        budget.spend(words.len())?;
        let letter = |word: &u128| (word >> ((height - 1) as usize * tracks)) as u32 & ((1 << tracks) - 1);
        let start = stack.len();
        for group in words.chunk_by(|a, b| letter(a) == letter(b)) {
            let rest = self.build(group, tracks, height - 1, stack, budget)?;
            stack.push((letter(&group[0]), rest));
        }
        let residual = self.number(&stack[start..]);
        stack.truncate(start);
        Ok(residual)
    }

    fn number(&mut self, branches: &Branches) -> Residual {
        let Some(&first) = branches.first() else { return EMPTY };
        if let Some(&known) = self.numbers.get(branches) {
            return known;
        }
        let shortened = match first {
            (0, FULL) => FULL,
            (_, FULL) => EMPTY,
            _ => {
                let shorter = branches.iter().map(|&(letter, rest)| (letter, self.shortened(rest)));
                self.number(&shorter.filter(|&(_, rest)| rest != EMPTY).collect::<Vec<_>>())
            }
        };
        let residual = self.branches.len() as Residual;
        self.branches.push(branches.into());
        self.shortened.push(shortened);
        self.numbers.insert(branches.into(), residual);
        residual
    }

    pub fn after(&self, residual: Residual, letter: usize) -> Residual {
        let branches = &self.branches[residual as usize];
        branches.binary_search_by_key(&letter, |branch| branch.0 as usize).map_or(EMPTY, |at| branches[at].1)
    }

    pub fn shortened(&self, residual: Residual) -> Residual {
        self.shortened[residual as usize]
    }
}
