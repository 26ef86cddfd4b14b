//! Solves start + Σ count·move = goal for the least total count, by best-first branch and bound.
//!
//! Every solution of the puzzle gives such counts, so none is shorter than that total.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;

use super::lattice::dot;
use super::simplex::{Progress, Tableau};
use crate::base::{Budget, Result};
use crate::shape::{Additions, Relation};

/// How many entries of tableaux may be written. Branching need not end where the counts are unbounded.
const EFFORT: usize = 8_000_000;

pub enum Counted {
    /// How often to make each move.
    Least(Vec<usize>),
    Impossible,
    Undecided,
}

pub fn least_counts(puzzle: &Additions, budget: &Budget) -> Result<Counted> {
    let (moves, width) = (puzzle.moves.len(), puzzle.start.len());
    let rows: usize = puzzle.goals.iter().map(|region| 1 + moves + width + 2 * region.len()).sum();
    let mut spent = rows * (moves + 1);
    if spent > EFFORT {
        return Ok(Counted::Undecided);
    }
    let Some(roots) = tableaux(puzzle) else { return Ok(Counted::Undecided) };
    // By a lower bound on the total; among equals the newest, which is nearest to whole counts.
    let mut open: BTreeMap<i128, Vec<Tableau>> = [(0, roots)].into();
    while let Some((bound, mut equals)) = open.pop_first() {
        let Some(mut tableau) = equals.pop() else { continue };
        open.insert(bound, equals);
        let is_feasible = loop {
            budget.spend(tableau.size())?;
            spent += tableau.size();
            if spent > EFFORT {
                return Ok(Counted::Undecided);
            }
            match tableau.step() {
                Some(Progress::Pivoted) => {}
                Some(Progress::Optimal) => break true,
                Some(Progress::Infeasible) => break false,
                None => return Ok(Counted::Undecided),
            }
        };
        if !is_feasible {
            continue;
        }
        let least = tableau.floor(0) + i128::from(!tableau.is_whole(0));
        if least > bound {
            open.entry(least).or_default().push(tableau);
            continue;
        }
        // Settle which goal is meant before the counts, and small values first: they have the fewest cases.
        let fractional = (1..=moves + width).filter(|&row| !tableau.is_whole(row));
        let Some(row) = fractional.min_by_key(|&row| (row <= moves, tableau.floor(row))) else {
            let counts: Option<_> = (1..=moves).map(|row| tableau.floor(row).to_u32().map(|n| n as usize)).collect();
            return Ok(counts.map_or(Counted::Undecided, Counted::Least));
        };
        for (sign, end) in [(1, tableau.floor(row) + 1), (-1, tableau.floor(row))] {
            let Some(branch) = tableau.bounded(row, sign, end) else { return Ok(Counted::Undecided) };
            open.entry(bound).or_default().push(branch);
        }
    }
    Ok(Counted::Impossible)
}

/// One for each region. After the counts come the entries at the end, with a zero row for one that may be negative.
fn tableaux(puzzle: &Additions) -> Option<Vec<Tableau>> {
    let states = || [&puzzle.start].into_iter().chain(&puzzle.moves);
    let entry =
        |(at, &natural): (usize, &bool)| states().map(|state| if natural { state[at].into() } else { 0 }).collect();
    let mut tableaux = vec![];
    for region in &puzzle.goals {
        let mut rows: Vec<Vec<i128>> = puzzle.natural.iter().enumerate().map(entry).collect();
        // Leaving out the congruences can only lower the bound.
        for condition in region.iter().filter(|condition| !matches!(condition.relation, Relation::MultipleOf(_))) {
            let mut row: Vec<i128> =
                states().map(|state| dot(&condition.weights, state).to_i128()).collect::<Option<_>>()?;
            row[0] = row[0].checked_add(condition.constant.into())?;
            if condition.relation == Relation::Zero {
                rows.push(row.iter().map(|entry| entry.checked_neg()).collect::<Option<_>>()?);
            }
            rows.push(row);
        }
        tableaux.push(Tableau::new(puzzle.moves.len(), rows));
    }
    Some(tableaux)
}
