//! Looks for a short formula that fits a table of Grundy values.

use super::condition::{Condition, Number};
use super::formula::{Formula, spread};
use super::patterns::{fingerprint, forms, nim_sums};
use super::pieces::{Row, piecewise};
use crate::base::{Budget, Result};

const SAMPLE: usize = 48;
/// The values may be a formula for their last digit in a base up to this, and another for the rest.
const LARGEST_BASE: i64 = 8;
/// A period must show this many times.
const REPEATS: usize = 3;
const LONGEST_LIST: usize = 100;
/// How many times the table may be split into cases.
const MOST_SPLITS: usize = 2;

/// A formula that fits every row, if one is found.
pub fn guess_values(names: &[&str], rows: &[(Vec<i64>, i64)], budget: &Budget) -> Result<Option<Formula>> {
    let rows = Vec::from_iter(rows.iter().map(|(position, value)| (&position[..], *value)));
    let bounds = Vec::from_iter((0..names.len()).map(|axis| rows.iter().map(|row| row.0[axis]).fold(0, i64::max)));
    let table = Table { bounds: &bounds, budget };
    for splits in 0..=MOST_SPLITS {
        if let Some(number) = table.by_cases(&rows, splits)? {
            return Ok(Some(Formula::of_number(&number, names)));
        }
    }
    Ok(None)
}

struct Table<'a> {
    /// The largest of each coordinate.
    bounds: &'a [i64],
    budget: &'a Budget,
}

fn fits(number: &Number, rows: &[Row]) -> bool {
    rows.iter().rev().all(|(position, value)| number.at(position) == *value)
}

impl Table<'_> {
    /// The coordinates that take more than one value.
    fn axes(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.bounds.len()).filter(|&axis| self.bounds[axis] > 0)
    }

    fn by_cases(&self, rows: &[Row], splits: usize) -> Result<Option<Number>> {
        if splits == 0 || rows.is_empty() {
            return self.one_case(rows);
        }
        for test in self.tests() {
            self.budget.spend(rows.len())?;
            let (yes, no): (Vec<Row>, Vec<Row>) = rows.iter().partition(|row| test.holds(row.0));
            // Only one side may need cases again, and the larger is tried first, as it fails soonest.
            if !yes.is_empty() && !no.is_empty() {
                let (first, second) = if splits == 1 && yes.len() < no.len() { (&no, &yes) } else { (&yes, &no) };
                let Some(one) = self.one_case(first)? else { continue };
                let Some(other) = self.by_cases(second, splits - 1)? else { continue };
                let (then, otherwise) = if std::ptr::eq(first, &yes) { (one, other) } else { (other, one) };
                return Ok(Some(Number::If((test, then, otherwise).into())));
            }
        }
        Ok(None)
    }

    /// Parities, the edges of the table, and its diagonals.
    fn tests(&self) -> Vec<Condition> {
        let (mut tests, arity) = (vec![], self.bounds.len());
        let pairs = || self.axes().flat_map(|a| self.axes().filter(move |&b| a < b).map(move |b| vec![a, b]));
        let mut groups = Vec::from_iter(self.axes().map(|axis| vec![axis]).chain(pairs()));
        groups.extend(Some(Vec::from_iter(self.axes())).filter(|all| all.len() > 2));
        for group in groups {
            let sum = Number::sum((0..arity).map(|axis| group.contains(&axis).into()));
            tests.extend([0, 1].map(|parity| Condition::Equal(sum.clone().remainder(2), Number::Const(parity))));
            tests.push(Condition::Equal(sum, Number::Const(0)));
        }
        for [a, b] in pairs().map(|pair| [pair[0], pair[1]].map(Number::Coordinate)) {
            tests.extend([Condition::Equal(a.clone(), b.clone()), Condition::AtMost(a, b)]);
        }
        tests
    }

    fn one_case(&self, rows: &[Row]) -> Result<Option<Number>> {
        if rows.is_empty() {
            return Ok(Some(Number::Const(0)));
        }
        self.budget.spend(rows.len() * LARGEST_BASE as usize)?;
        if let Some(number) = self.simple(rows)? {
            return Ok(Some(number));
        }
        for base in 2..=LARGEST_BASE {
            let part = |part: &dyn Fn(i64) -> i64| Vec::from_iter(rows.iter().map(|row| (row.0, part(row.1))));
            if let Some(low) = self.residue(&part(&|value| value % base))?
                && let Some(high) = self.simple(&part(&|value| value / base))?
            {
                return Ok(Some(Number::Added([low, high].into(), base)));
            }
        }
        Ok(self.periodic(rows))
    }

    fn simple(&self, rows: &[Row]) -> Result<Option<Number>> {
        for family in [Table::residue, Table::nim_sum] {
            if let Some(number) = family(self, rows)? {
                return Ok(Some(number));
            }
        }
        piecewise(rows, self.budget)
    }

    /// A constant, or a linear form modulo one more than the largest value.
    fn residue(&self, rows: &[Row]) -> Result<Option<Number>> {
        let (first, value) = rows[0];
        if fits(&Number::Const(value), rows) {
            return Ok(Some(Number::Const(value)));
        }
        let modulus = 1 + rows.iter().map(|row| row.1).fold(0, i64::max);
        if self.bounds.iter().all(|&bound| bound < 2 * modulus) {
            return Ok(None);
        }
        self.budget.spend(rows.len())?;
        let mut all = Vec::from_iter(forms(self.bounds.len()).into_iter().flat_map(|form| {
            [1, -1].map(|sign| Vec::from_iter(form.iter().map(|factor| (sign * factor).rem_euclid(modulus))))
        }));
        all.sort_by_key(|factors| factors.iter().sum::<i64>());
        let through_first = |factors| {
            let sum = Number::sum(factors);
            let shift = (value - sum.at(first)).rem_euclid(modulus);
            sum.plus(shift).remainder(modulus)
        };
        Ok(all.into_iter().map(through_first).find(|number| fits(number, rows)))
    }

    /// A nim-sum of the coordinates, each perhaps shifted, divided or reduced; and a small constant.
    fn nim_sum(&self, rows: &[Row]) -> Result<Option<Number>> {
        let (sample, axes) = (spread(rows, SAMPLE), Vec::from_iter(self.axes()));
        let positions = Vec::from_iter(sample.iter().map(|row| row.0));
        let bound = self.bounds.iter().copied().fold(0, i64::max);
        for shift in [0, 1, -1] {
            let print = fingerprint(sample.iter().map(|row| row.1 - shift));
            let mut found = nim_sums(&positions, &axes, print, bound, self.budget)?;
            found.sort_by_key(Vec::len);
            for mut parts in found {
                let rest = parts.iter().fold(sample[0].1 - shift, |sum, part| sum ^ part.at(positions[0]));
                parts.extend((rest != 0).then_some(Number::Const(rest)));
                let number = if parts.len() == 1 { parts.remove(0) } else { Number::NimSum(parts) }.plus(shift);
                if fits(&number, rows) {
                    return Ok(Some(number));
                }
            }
        }
        Ok(None)
    }

    /// Where one coordinate runs through all the rows: a list of its first values, and a period with a saltus.
    fn periodic(&self, rows: &[Row]) -> Option<Number> {
        let axis = self.axes().find(|&axis| rows.iter().zip(0..).all(|(row, place)| row.0[axis] == place))?;
        let (values, n) = (Vec::from_iter(rows.iter().map(|row| row.1)), || Number::Coordinate(axis));
        (1..=LONGEST_LIST.min(values.len() / REPEATS)).find_map(|period| {
            let saltus = values[values.len() - 1] - values[values.len() - 1 - period];
            let start = (0..values.len() - period)
                .rfind(|&at| values[at + period] != values[at] + saltus)
                .map_or(0, |at| at + 1);
            (start <= LONGEST_LIST && start + REPEATS * period <= values.len() / 2 + period).then_some(())?;
            let laps = start.div_ceil(period);
            let cycle = values[laps * period..][..period].iter().map(|value| value - laps as i64 * saltus).collect();
            let mut late = Number::Item(n().remainder(period as i64).into(), cycle);
            if saltus != 0 {
                late = Number::Added([late, n().quotient(period as i64)].into(), saltus);
            }
            let (is_early, early) = match start {
                1 => (Condition::Equal(n(), Number::Const(0)), Number::Const(values[0])),
                _ => (
                    Condition::AtMost(n(), Number::Const(start as i64 - 1)),
                    Number::Item(n().into(), values[..start].to_vec()),
                ),
            };
            Some(if start == 0 { late } else { Number::If((is_early, early, late).into()) })
        })
    }
}
