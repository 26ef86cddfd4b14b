//! Fits values with the least or the greatest of a few pieces ⌊(a·x + c) / d⌋.
//!
//! Least squares near a position, or over what is left to explain, gives a piece's slopes. Its constant is then the
//! tightest that keeps it on one side of every value, so a wrong slope only explains too little.

use super::condition::Number;
use super::formula::spread;
use crate::base::{Budget, Result};
use crate::shape::Op;

const MOST_PIECES: usize = 3;
const LARGEST_DIVISOR: i64 = 100;
/// How many neighbourhoods suggest slopes, and how many positions each has.
const CENTRES: usize = 6;
const NEIGHBOURS: usize = 60;
/// How many positions a piece meets before it meets them all.
const SCREEN: usize = 256;

/// A position and its value.
pub type Row<'a> = (&'a [i64], i64);

struct Piece {
    factors: Vec<i64>,
    constant: i64,
    divisor: i64,
}

fn dot(factors: &[i64], position: &[i64]) -> i64 {
    factors.iter().zip(position).map(|(factor, entry)| factor * entry).sum()
}

impl Piece {
    /// With these slopes, the nearest to the values from above for `min`, and from below for `max`.
    fn bounding(op: Op, factors: Vec<i64>, divisor: i64, rows: &[Row]) -> Piece {
        let constants = rows.iter().map(|(position, value)| divisor * value - dot(&factors, position));
        let constant = if op == Op::Min { constants.max() } else { constants.min().map(|least| least + divisor - 1) };
        Piece { constant: constant.unwrap_or(0), factors, divisor }
    }

    fn gives(&self, (position, value): &Row) -> bool {
        (dot(&self.factors, position) + self.constant).div_euclid(self.divisor) == *value
    }

    fn explains(&self, rows: &[Row]) -> usize {
        rows.iter().filter(|row| self.gives(row)).count()
    }
}

/// The slopes of the plane of least squares. A coordinate that the others determine gets 0.
fn slopes(rows: &[Row]) -> Vec<f64> {
    let arity = rows[0].0.len();
    let entry = |(position, value): &Row, at: usize| *position.get(at).unwrap_or(value) as f64;
    let means =
        Vec::from_iter((0..=arity).map(|at| rows.iter().map(|row| entry(row, at)).sum::<f64>() / rows.len() as f64));
    let covariance =
        |i: usize, j: usize| rows.iter().map(|row| (entry(row, i) - means[i]) * (entry(row, j) - means[j])).sum();
    let mut matrix: Vec<Vec<f64>> = (0..arity).map(|i| (0..=arity).map(|j| covariance(i, j)).collect()).collect();
    for place in 0..arity {
        let pivot = matrix[place][place];
        let own = Vec::from_iter(matrix[place].iter().map(|entry| if pivot > 1e-6 { entry / pivot } else { 0.0 }));
        for row in &mut matrix {
            let factor = row[place];
            row.iter_mut().zip(&own).for_each(|(entry, own)| *entry -= factor * own);
        }
        matrix[place] = own;
    }
    matrix.iter().map(|row| row[arity]).collect()
}

/// The slopes near some of the positions, and over all of them.
fn suggestions(rows: &[Row]) -> Vec<Vec<f64>> {
    let near = |centre: Row| {
        let distance = |row: &Row| row.0.iter().zip(centre.0).map(|(a, b)| (a - b).pow(2)).sum::<i64>();
        let (mut nearest, count) = (rows.to_vec(), NEIGHBOURS.min(rows.len()));
        nearest.select_nth_unstable_by_key(count - 1, distance);
        slopes(&nearest[..count])
    };
    spread(rows, CENTRES).into_iter().map(near).chain([slopes(rows)]).collect()
}

/// The piece that stays on its side of all the values, and gives most of those that are left.
fn best_piece(op: Op, all: &[Row], left: &[Row], budget: &Budget) -> Result<Option<Piece>> {
    let (screen, mut best) = (spread(left, SCREEN), None);
    for slopes in suggestions(left) {
        budget.spend(left.len() + LARGEST_DIVISOR as usize * screen.len() / 4)?;
        let rounded = |divisor: i64| {
            let factors = slopes.iter().map(|slope| (slope * divisor as f64).round().clamp(-1e6, 1e6) as i64).collect();
            Piece::bounding(op, factors, divisor, &screen)
        };
        // Of equally good ones this takes the least divisor.
        let Some(rough) = (1..=LARGEST_DIVISOR).rev().map(rounded).max_by_key(|piece| piece.explains(&screen)) else {
            continue;
        };
        let piece = Piece::bounding(op, rough.factors, rough.divisor, all);
        let score = (piece.explains(left), -piece.divisor);
        if score.0 * 8 > left.len() && best.as_ref().is_none_or(|(most, _)| score > *most) {
            best = Some((score, piece));
        }
    }
    Ok(best.map(|(_, piece)| piece))
}

/// The rows are not empty.
pub fn piecewise(rows: &[Row], budget: &Budget) -> Result<Option<Number>> {
    for op in [Op::Min, Op::Max] {
        let (mut left, mut pieces) = (rows.to_vec(), vec![]);
        while !left.is_empty() && pieces.len() < MOST_PIECES {
            let Some(piece) = best_piece(op, rows, &left, budget)? else { break };
            left.retain(|row| !piece.gives(row));
            pieces.push(piece);
        }
        if left.is_empty() {
            // A rough piece may have been made needless by a later one.
            let is_needless = |place: usize| {
                rows.iter().all(|row| (0..pieces.len()).any(|other| other != place && pieces[other].gives(row)))
            };
            if let Some(place) = (0..pieces.len()).find(|&place| is_needless(place)) {
                pieces.remove(place);
            }
            let number = |piece: Piece| Number::affine(piece.factors, piece.constant).quotient(piece.divisor);
            let mut pieces = Vec::from_iter(pieces.into_iter().map(number));
            return Ok(Some(if pieces.len() == 1 { pieces.remove(0) } else { Number::Extreme(op, pieces) }));
        }
    }
    Ok(None)
}
