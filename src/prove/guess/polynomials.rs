//! Fits values with a polynomial of degree at most two on each residue class, by Newton's differences.

use num_integer::Integer;

use super::condition::{Condition, Number};
use super::formula::Formula;
use crate::base::{Budget, Map, Result};

const MOST_CLASSES: i64 = 64;
/// A function of one number may start with so many values that do not fit.
const MOST_EXCEPTIONS: i64 = 12;
/// Beside those that it is found from, a polynomial must fit so many values on each axis.
const SPARE_VALUES: i64 = 2;

/// A formula of at most this degree that fits every row. The rows fill a cube that starts at 0.
pub fn guess_polynomial(
    names: &[&str],
    rows: &[(Vec<i64>, i64)],
    degree: i64,
    budget: &Budget,
) -> Result<Option<Formula>> {
    let values: Map<&[i64], i64> = rows.iter().map(|(cell, value)| (&cell[..], *value)).collect();
    let (arity, side) = (names.len(), rows.iter().flat_map(|row| &row.0).max().map_or(0, |most| most + 1));
    let is_fair =
        |modulus: &i64| modulus.pow(arity as u32) <= MOST_CLASSES && modulus * (degree + 1 + SPARE_VALUES) <= side;
    for modulus in (1..).take_while(is_fair) {
        budget.spend(rows.len())?;
        let fit = Fit { values: &values, arity, degree, modulus, start: (side / modulus - degree - 1) * modulus };
        let Some(number) = fit.by_classes(&mut vec![]) else { continue };
        let last_wrong = rows.iter().filter(|(cell, value)| number.at(cell) != *value).map(|row| row.0[0]).max();
        let number = match last_wrong {
            None => number,
            Some(last)
                if arity == 1
                    && last < MOST_EXCEPTIONS
                    && 2 * last + modulus * (degree + 1 + SPARE_VALUES) < side - 2 =>
            {
                let first = Number::Item(
                    Number::Coordinate(0).into(),
                    (0..=last).filter_map(|n| values.get(&[n][..]).copied()).collect(),
                );
                let (is_early, early) = match (last, &first) {
                    (_, Number::Item(_, items)) if items.len() as i64 <= last => continue,
                    (0, _) => {
                        (Condition::Equal(Number::Coordinate(0), Number::Const(0)), Number::Const(first.at(&[0])))
                    }
                    _ => (Condition::AtMost(Number::Coordinate(0), Number::Const(last)), first),
                };
                Number::If((is_early, early, number).into())
            }
            Some(_) => continue,
        };
        return Ok(Some(Formula::of_number(&number, names)));
    }
    Ok(None)
}

struct Fit<'a> {
    values: &'a Map<&'a [i64], i64>,
    arity: usize,
    degree: i64,
    modulus: i64,
    /// The differences are taken from this multiple of the modulus on.
    start: i64,
}

impl Fit<'_> {
    /// For the classes whose first residues are these.
    fn by_classes(&self, residues: &mut Vec<i64>) -> Option<Number> {
        let axis = residues.len();
        if axis == self.arity {
            return self.polynomial(residues);
        }
        let mut cases = vec![];
        for residue in 0..self.modulus {
            residues.push(residue);
            cases.push(self.by_classes(residues)?);
            residues.pop();
        }
        let last = cases.pop()?;
        let is_same = |case: &Number| case.term(self.arity) == last.term(self.arity);
        let others = Vec::from_iter((0..).zip(cases).filter(|(_, case)| !is_same(case)));
        Some(others.into_iter().rfold(last, |rest, (residue, case)| {
            let is_class = Condition::Equal(Number::Coordinate(axis).remainder(self.modulus), Number::Const(residue));
            Number::If((is_class, case, rest).into())
        }))
    }

    /// With d = x − corner, it is f + Σ Δᵢ·dᵢ/m + Σ Δᵢᵢ·dᵢ(dᵢ − m)/2m² + Σ Δᵢⱼ·dᵢdⱼ/m².
    fn polynomial(&self, residues: &[i64]) -> Option<Number> {
        let (m, corner) =
            (i128::from(self.modulus), Vec::from_iter(residues.iter().map(|residue| self.start + residue)));
        let after = |steps: &[usize]| {
            let mut cell = corner.clone();
            steps.iter().for_each(|&axis| cell[axis] += self.modulus);
            self.values.get(&cell[..]).map(|&value| i128::from(value))
        };
        // All are multiplied by 2m².
        let (mut squares, mut slopes, mut constant) = (vec![], vec![0; self.arity], 2 * m * m * after(&[])?);
        for i in 0..self.arity {
            let (c, slope) = (i128::from(corner[i]), 2 * m * (after(&[i])? - after(&[])?));
            (slopes[i], constant) = (slopes[i] + slope, constant - slope * c);
            for j in (i..self.arity).filter(|_| self.degree == 2) {
                let bend = after(&[i, j])? - after(&[i])? - after(&[j])? + after(&[])?;
                let (factor, d) = if i == j { (bend, c + m) } else { (2 * bend, i128::from(corner[j])) };
                squares.push((factor, vec![i, j]));
                slopes[i] -= factor * d;
                slopes[j] -= factor * c;
                constant += factor * c * d;
            }
        }
        let summands = squares.into_iter().chain((0..).zip(slopes).map(|(axis, slope)| (slope, vec![axis])));
        let summands = Vec::from_iter(summands.chain([(constant, vec![])]).filter(|(factor, _)| *factor != 0));
        let common = summands.iter().fold(2 * m * m, |common, (factor, _)| factor.gcd(&common));
        let small = |(factor, axes): (i128, Vec<usize>)| Some((i64::from(i32::try_from(factor / common).ok()?), axes));
        let summands = summands.into_iter().map(small).collect::<Option<_>>()?;
        Some(Number::polynomial(summands).quotient((2 * m * m / common) as i64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    fn text(names: &[&str], side: i64, degree: i64, function: impl Fn(&[i64]) -> i64) -> Option<String> {
        let cell = |n: i64| Vec::from_iter((0..names.len() as u32).map(|axis| n / side.pow(axis) % side));
        let rows = Vec::from_iter((0..side.pow(names.len() as u32)).map(|n| (cell(n), function(&cell(n)))));
        guess_polynomial(names, &rows, degree, &Budget::new(Limits::default())).unwrap().map(|formula| formula.text)
    }

    #[test]
    fn it_finds_known_polynomials() {
        assert_eq!(text(&["n"], 9, 2, |n| (0..=n[0]).sum()).unwrap(), "(n^2 + n) // 2");
        assert_eq!(text(&["a", "b"], 8, 2, |x| (x[0] - 1) * (x[1] - 1)).unwrap(), "a * b - a - b + 1");
        let collatz = |n: &[i64]| if n[0] % 2 == 0 { n[0] / 2 } else { 3 * n[0] + 1 };
        assert_eq!(text(&["n"], 20, 1, collatz).unwrap(), "(if n mod 2 == 0 then n // 2 else 3 * n + 1)");
        assert_eq!(text(&["n"], 30, 1, |n| n[0].max(1) * 2).unwrap(), "(if n == 0 then 2 else 2 * n)");
        assert_eq!(text(&["n"], 30, 2, |n| n[0].pow(3)), None);
    }
}
