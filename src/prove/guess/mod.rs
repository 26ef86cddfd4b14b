//! Looks for a short formula that fits a table of P-positions. Only a proof says that it goes on fitting.

mod condition;
mod formula;
mod patterns;
mod pieces;
mod polynomials;
#[cfg(test)]
mod tests;
mod values;

use std::cmp::Reverse;

use condition::{Condition, Number};
pub use formula::Formula;
use formula::spread;
pub use polynomials::guess_polynomial;
pub use values::guess_values;

use crate::base::{Budget, Result, Set};

const MOST_FORMULAS: usize = 4;
const MOST_EXCEPTIONS: usize = 12;
const MOST_PATTERNS: usize = 48;
/// How many N-positions a candidate meets before it meets them all.
const SCREEN: usize = 1024;
/// How many candidates may meet them all.
const MOST_TRIALS: usize = 24;

/// A few formulas that fit the whole table, shortest first.
/// `positions` are all those with coordinates in `0..=bound`, and `lost` are the P-positions among them.
pub fn guess(
    names: &[&str],
    bound: i64,
    positions: &[Vec<i64>],
    lost: &[Vec<i64>],
    budget: &Budget,
) -> Result<Vec<Formula>> {
    budget.spend(positions.len())?;
    let lost: Vec<&[i64]> = lost.iter().map(Vec::as_slice).collect();
    let is_lost: Set<&[i64]> = lost.iter().copied().collect();
    let won = positions.iter().map(Vec::as_slice).filter(|position| !is_lost.contains(position)).collect();
    let table = Table { names, bound, lost, won, budget };
    let mut found = table.fits(0)?;
    if found.is_empty() {
        found = table.fits(MOST_EXCEPTIONS)?;
        found.extend(table.splits()?);
    }
    let formulas = table.shortest(found, MOST_FORMULAS).into_iter();
    Ok(formulas
        .map(|found| Formula {
            text: found.text(names),
            operand: format!("({})", found.text(names)),
            term: found.term(names.len()),
        })
        .collect())
}

struct Table<'a> {
    names: &'a [&'a str],
    bound: i64,
    lost: Vec<&'a [i64]>,
    won: Vec<&'a [i64]>,
    budget: &'a Budget,
}

impl<'a> Table<'a> {
    fn shortest(&self, conditions: Vec<Condition>, most: usize) -> Vec<Condition> {
        let mut written: Vec<_> = conditions.into_iter().map(|found| (found.text(self.names), found)).collect();
        // Of two that are as long, `x + 2 * y` reads better than `3 * x + y`.
        written.sort_by_cached_key(|(text, _)| (text.len(), Reverse(text.find('*')), text.clone()));
        written.dedup_by(|(a, _), (b, _)| a == b);
        written.into_iter().take(most).map(|(_, found)| found).collect()
    }

    /// Whether a position is close enough to the origin to be an exception. Others show that a formula is wrong.
    fn is_small(&self, position: &[i64]) -> bool {
        position.iter().all(|&entry| entry <= self.bound / 3)
    }

    /// Where the condition is not `expected`, if that is only at a few small positions.
    fn exceptions(
        &self,
        condition: &Condition,
        expected: bool,
        positions: &[&[i64]],
        most: usize,
    ) -> Result<Option<Vec<Vec<i64>>>> {
        let mut exceptions = vec![];
        for position in positions.iter().rev() {
            self.budget.tick()?;
            if condition.holds(position) != expected {
                if exceptions.len() == most || !self.is_small(position) {
                    return Ok(None);
                }
                exceptions.push(position.to_vec());
            }
        }
        exceptions.sort_unstable();
        Ok(Some(exceptions))
    }

    /// The condition with its exceptions listed, if there are at most `most`.
    fn mended(&self, mut condition: Condition, most: usize) -> Result<Option<Condition>> {
        let Some(missed) = self.exceptions(&condition, true, &self.lost, most)? else { return Ok(None) };
        let Some(extra) = self.exceptions(&condition, false, &self.won, most - missed.len())? else { return Ok(None) };
        if !extra.is_empty() {
            condition = condition.and(Condition::Listed(false, extra));
        }
        if !missed.is_empty() {
            condition = condition.or(Condition::Listed(true, missed));
        }
        Ok(Some(condition))
    }

    /// The patterns that all P-positions follow, but for some exceptions.
    fn necessary(&self, exceptions: usize) -> Result<Vec<Condition>> {
        let typical: Vec<_> = self.lost.iter().copied().filter(|at| exceptions == 0 || !self.is_small(at)).collect();
        let mut necessary = vec![];
        if !typical.is_empty() {
            for pattern in patterns::patterns(&typical, self.bound, self.budget)? {
                if self.exceptions(&pattern, true, &self.lost, exceptions)?.is_some() {
                    necessary.push(pattern);
                }
            }
        }
        Ok(self.shortest(necessary, usize::MAX))
    }

    /// Patterns that fit, or failing that conjunctions of two.
    fn fits(&self, exceptions: usize) -> Result<Vec<Condition>> {
        for truth in [false, true] {
            if let Some(found) = self.mended(Condition::Const(truth), exceptions)? {
                return Ok(vec![found]);
            }
        }
        let screen = spread(&self.won, SCREEN);
        let mut patterns = vec![];
        for pattern in self.necessary(exceptions)? {
            self.budget.spend(screen.len())?;
            let word = |chunk: &[&[i64]]| chunk.iter().fold(0, |word, at| word << 1 | u64::from(pattern.holds(at)));
            let admitted: Vec<u64> = screen.chunks(64).map(word).collect();
            if common(&admitted, &admitted) < screen.len() && patterns.len() < MOST_PATTERNS {
                patterns.push((pattern, admitted));
            }
        }
        let (mut singles, mut pairs) = (vec![], vec![]);
        for (index, (first, admitted)) in patterns.iter().enumerate() {
            if common(admitted, admitted) <= exceptions {
                singles.push(first.clone());
            }
            let partners = patterns[index + 1..].iter().filter(|(_, other)| common(admitted, other) <= exceptions);
            pairs.extend(partners.map(|(second, _)| first.clone().and(second.clone())));
        }
        let mut found = vec![];
        for candidates in [singles, pairs] {
            for candidate in self.shortest(candidates, MOST_TRIALS) {
                found.extend(self.mended(candidate, exceptions)?);
            }
            if !found.is_empty() {
                break;
            }
        }
        Ok(self.shortest(found, MOST_FORMULAS))
    }

    fn part(&self, test: &Condition, truth: bool) -> Result<Table<'a>> {
        self.budget.spend(self.lost.len() + self.won.len())?;
        let part = |all: &[&'a [i64]]| all.iter().copied().filter(|position| test.holds(position) == truth).collect();
        Ok(Table { lost: part(&self.lost), won: part(&self.won), ..*self })
    }

    /// One formula where coordinates are small, and another elsewhere.
    fn splits(&self) -> Result<Vec<Condition>> {
        let mut subjects: Vec<_> = (0..self.names.len()).map(Number::Coordinate).collect();
        if subjects.len() > 1 {
            subjects.extend([Number::Largest, Number::Least]);
        }
        let mut found = vec![];
        for limit in 0..=2.min(self.bound / 3) {
            for subject in &subjects {
                let compare = if limit == 0 { Condition::Equal } else { Condition::AtMost };
                let test = compare(subject.clone(), Number::Const(limit));
                let Some(otherwise) = self.part(&test, false)?.fits(0)?.into_iter().next() else { continue };
                let Some(then) = self.part(&test, true)?.fits(0)?.into_iter().next() else { continue };
                found.push(test.choose(then, otherwise));
            }
            if !found.is_empty() {
                break;
            }
        }
        Ok(found)
    }
}

/// How many members two bit sets share.
fn common(a: &[u64], b: &[u64]) -> usize {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
}
