//! What is left of a finite set of tuples once their first letters are read, with equal remainders shared.

use super::Points;
use crate::base::{Budget, Map, Result};
use crate::prove::digits::{Digits, End};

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
    numbers: Map<Box<Branches>, Residual>,
    /// The bits that a letter takes in a word.
    width: usize,
}

impl Residuals {
    /// Also gives the whole set at each height: the points that have at most so many digits.
    /// None if a point would not fit in 128 bits.
    pub fn of(
        digits: Digits,
        places: usize,
        points: &Points,
        budget: &Budget,
    ) -> Result<Option<(Residuals, Vec<Residual>)>> {
        let radix = digits.system.radix() as u128;
        let width = radix.pow(points.tracks as u32).next_power_of_two().ilog2() as usize;
        if width * places > u128::BITS as usize {
            return Ok(None);
        }
        let weights = digits.system.weights_to(u64::MAX);
        let side = weights[places].min(points.side());
        // Each number's word as it stands on the first track. The first letter to be read is in the highest bits.
        let word = |mut rest: u64| {
            (0..places).rev().fold(0, |word, place| {
                let digit = u128::from(rest / weights[place]);
                rest %= weights[place];
                word | digit << (width * if digits.first == End::Highest { place } else { places - 1 - place })
            })
        };
        budget.reserve::<u128>(side as usize + points.len())?;
        budget.spend(side as usize * places)?;
        let spelled: Vec<u128> = (0..side).map(word).collect();
        let word =
            |point: &[u32]| point.iter().try_rfold(0, |word, &entry| Some(word * radix + spelled.get(entry as usize)?));
        let mut words = Vec::with_capacity(points.len());
        words.extend(points.iter().filter_map(word));
        budget.spend(words.len())?;
        words.sort_unstable();
        let mut residuals = Residuals { branches: vec![Box::default(); 2], numbers: Map::default(), width };
        let mut wholes =
            vec![if words.is_empty() { EMPTY } else { residuals.build(&words, places, &mut vec![], budget)? }];
        let mut shortened = Map::default();
        for place in 0..places {
            wholes.push(match digits.first {
                End::Highest => residuals.after(wholes[place], 0),
                End::Lowest => residuals.shortened(wholes[place], places - place, &mut shortened),
            });
        }
        wholes.reverse();
        Ok(Some((residuals, wholes)))
    }

    pub fn count(&self) -> usize {
        self.branches.len()
    }

    /// The words are sorted, and differ only in their last `height` letters.
    fn build(
        &mut self,
        words: &[u128],
        height: usize,
        stack: &mut Vec<(u32, Residual)>,
        budget: &Budget,
    ) -> Result<Residual> {
        if height == 0 {
            return Ok(FULL);
        }
        budget.spend(words.len())?;
        let width = self.width;
        let letter = |word: &u128| (word >> ((height - 1) * width)) as u32 & ((1 << width) - 1);
        let start = stack.len();
        for group in words.chunk_by(|a, b| letter(a) == letter(b)) {
            let rest = self.build(group, height - 1, stack, budget)?;
            stack.push((letter(&group[0]), rest));
        }
        let residual = self.number(&stack[start..]);
        stack.truncate(start);
        Ok(residual)
    }

    fn number(&mut self, branches: &Branches) -> Residual {
        if branches.is_empty() {
            return EMPTY;
        }
        if let Some(&known) = self.numbers.get(branches) {
            return known;
        }
        let residual = self.branches.len() as Residual;
        self.branches.push(branches.into());
        self.numbers.insert(branches.into(), residual);
        residual
    }

    pub fn after(&self, residual: Residual, letter: usize) -> Residual {
        let branches = &self.branches[residual as usize];
        branches.binary_search_by_key(&letter, |branch| branch.0 as usize).map_or(EMPTY, |at| branches[at].1)
    }

    /// The members whose last letters are zeros, without those.
    fn shortened(&mut self, residual: Residual, height: usize, known: &mut Map<Residual, Residual>) -> Residual {
        if height == 1 || residual == EMPTY {
            return self.after(residual, 0);
        }
        if let Some(&shorter) = known.get(&residual) {
            return shorter;
        }
        let mut branches = self.branches[residual as usize].to_vec();
        branches.iter_mut().for_each(|(_, rest)| *rest = self.shortened(*rest, height - 1, known));
        branches.retain(|&(_, rest)| rest != EMPTY);
        let shorter = self.number(&branches);
        known.insert(residual, shorter);
        shorter
    }
}
