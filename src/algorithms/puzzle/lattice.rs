//! The weighted sums that vanish on a lattice, from its Smith normal form.
//!
//! If U·A·V is diagonal with entries dᵢ, and U and V are unimodular, then x is an integer combination of the rows of A
//! exactly when x times column i of V is a multiple of dᵢ for every i.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::base::{Budget, Result};

#[derive(Clone, PartialEq)]
pub struct Invariant {
    pub weights: Vec<BigInt>,
    /// Zero if the sum is kept exactly.
    pub modulus: BigInt,
}

pub fn dot<T: Clone + Into<BigInt>>(weights: &[T], entries: &[i64]) -> BigInt {
    let used = weights.iter().zip(entries).filter(|(_, entry)| **entry != 0);
    used.map(|(weight, entry)| weight.clone().into() * entry).sum()
}

impl Invariant {
    pub fn reduced(&self, sum: BigInt) -> BigInt {
        if self.modulus.is_zero() { sum } else { sum.mod_floor(&self.modulus) }
    }

    pub fn at(&self, entries: &[i64]) -> BigInt {
        self.reduced(dot(&self.weights, entries))
    }

    /// Multiplies by the unit that makes it easiest to read, and returns that unit.
    pub fn normalise(&mut self) -> BigInt {
        let unit = if self.modulus.is_zero() {
            self.weights.iter().find(|weight| !weight.is_zero()).map(Signed::signum)
        } else {
            self.weights.iter().find_map(|weight| weight.modinv(&self.modulus))
        };
        let unit = unit.unwrap_or_else(BigInt::one);
        self.weights = self.weights.iter().map(|weight| self.reduced(weight * &unit)).collect();
        unit
    }
}

/// Generators of the invariants of these moves, the exact ones first.
pub fn of_moves(moves: &[Vec<i64>], width: usize, budget: &Budget) -> Result<Vec<Invariant>> {
    invariants(moves.iter().map(|row| row.iter().map(|&n| n.into()).collect()).collect(), width, budget)
}

pub fn invariants(mut rows: Vec<Vec<BigInt>>, width: usize, budget: &Budget) -> Result<Vec<Invariant>> {
    // V stands below A, where the column operations reach it and the row operations do not.
    let height = rows.len();
    rows.extend((0..width).map(|i| (0..width).map(|j| BigInt::from(u8::from(i == j))).collect()));
    let mut rank = 0;
    loop {
        budget.spend(rows.len() * width)?;
        let rest = |from: usize| (from..height).flat_map(move |i| (from..width).map(move |j| (i, j)));
        let least = rest(rank).filter(|&(i, j)| !rows[i][j].is_zero()).min_by_key(|&(i, j)| rows[i][j].magnitude());
        let Some((i, j)) = least else { break };
        rows.swap(rank, i);
        rows.iter_mut().for_each(|row| row.swap(rank, j));
        if !clear_cross(&mut rows, rank, height) {
            continue;
        }
        // Each diagonal entry must divide the next. Adding a row that it does not divide leads to a smaller pivot.
        match rest(rank + 1).find(|&(i, j)| !rows[i][j].is_multiple_of(&rows[rank][rank])) {
            Some((i, _)) => {
                let other = rows[i].clone();
                rows[rank].iter_mut().zip(other).for_each(|(own, more)| *own += more);
                clear_cross(&mut rows, rank, height);
            }
            None => rank += 1,
        }
    }
    let column = |j: usize| {
        let modulus = if j < rank { rows[j][j].abs() } else { BigInt::zero() };
        let mut invariant = Invariant { weights: rows[height..].iter().map(|row| row[j].clone()).collect(), modulus };
        invariant.normalise();
        invariant
    };
    Ok((rank..width).chain(0..rank).map(column).filter(|invariant| !invariant.modulus.is_one()).collect())
}

/// Reduces the row and column of a diagonal entry modulo that entry. True if nothing is left of them.
fn clear_cross(rows: &mut [Vec<BigInt>], at: usize, height: usize) -> bool {
    let top = rows[at].clone();
    for row in rows[at + 1..height].iter_mut().filter(|row| !row[at].is_zero()) {
        let times = &row[at] / &top[at];
        row.iter_mut().zip(&top).for_each(|(own, above)| *own -= &times * above);
    }
    for (j, entry) in top.iter().enumerate().skip(at + 1).filter(|(_, entry)| !entry.is_zero()) {
        let times = entry / &top[at];
        for row in rows.iter_mut() {
            let less = &times * &row[at];
            row[j] -= less;
        }
    }
    rows[at][at + 1..].iter().all(Zero::is_zero) && rows[at + 1..height].iter().all(|row| row[at].is_zero())
}
