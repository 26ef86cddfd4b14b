//! Refutes a conjunction of linear inequalities over the integers.
//!
//! Equations are solved by Euclid's algorithm, and the other unknowns go by Fourier–Motzkin elimination. Each inequality
//! is rounded to coprime factors, which is what brings in parity. This is the Omega test without its dark shadow.

use smallvec::SmallVec;

use super::form::Form;
use crate::base::{Budget, Map, Result};
use crate::shape::Op;

const MOST_ROWS: usize = 4000;

/// The places of the given inequalities that a row follows from, as bits.
type Premises = SmallVec<[u64; 4]>;

/// The form is at least 0, or in an equation is 0.
#[derive(Clone)]
struct Row {
    form: Form,
    premises: Premises,
}

impl Row {
    fn combined(&self, a: i128, b: i128, other: &Row) -> Option<Row> {
        let premises = self.premises.iter().zip(&other.premises).map(|(a, b)| a | b).collect();
        Some(Row { form: self.form.combined(a, b, &other.form)?, premises })
    }

    fn is_stronger_than(&self, other: &Row) -> bool {
        let rank = |row: &Row| (row.form.constant, row.premises.iter().map(|word| word.count_ones()).sum::<u32>());
        rank(self) < rank(other)
    }
}

/// An operator that is not linear, with its two operands and its result.
pub struct Application {
    pub op: Op,
    pub forms: [Form; 3],
}

enum End {
    Contradiction(Premises),
    /// An overflow, or too many rows.
    Unknown,
}

/// The places of some of the forms that cannot all be at least 0. None if no such are found.
pub fn contradiction(forms: Vec<Form>, applications: &[Application], budget: &Budget) -> Result<Option<Vec<usize>>> {
    let count = forms.len();
    let row = |(place, form): (usize, Form)| {
        let premises = (0..count.div_ceil(64)).map(|word| u64::from(word == place / 64) << (place % 64)).collect();
        Row { form, premises }
    };
    let mut rows = Vec::from_iter(forms.into_iter().enumerate().map(row));
    let unproved = |form: &Form| Row { form: form.clone(), premises: smallvec::smallvec![0; count.div_ceil(64)] };
    let mut watched = Vec::from_iter(applications.iter().flat_map(|it| &it.forms).map(unproved));
    while !rows.is_empty() {
        budget.spend(8 * rows.len() + watched.len())?;
        rows = match reduced(rows, applications, &mut watched) {
            Ok(rows) => rows,
            Err(End::Unknown) => break,
            Err(End::Contradiction(premises)) => {
                return Ok(Some((0..count).filter(|place| premises[place / 64] >> (place % 64) & 1 == 1).collect()));
            }
        };
    }
    Ok(None)
}

/// Consequences of the rows with fewer unknowns. The forms of the applications are rewritten with them.
fn reduced(rows: Vec<Row>, applications: &[Application], watched: &mut Vec<Row>) -> std::result::Result<Vec<Row>, End> {
    let (mut equations, mut rest) = (vec![], vec![]);
    for bounds in strongest(rows)? {
        match bounds {
            [Some(low), Some(high)] if low.form.constant + high.form.constant <= 0 => {
                let both = low.combined(1, 0, &high).ok_or(End::Unknown)?;
                if low.form.constant + high.form.constant < 0 {
                    return Err(End::Contradiction(both.premises));
                }
                equations.push(both);
            }
            bounds => rest.extend(bounds.into_iter().flatten()),
        }
    }
    if equations.is_empty() {
        return without_an_unknown(rest);
    }
    // Short equations go first, as they bring few premises into the others.
    equations.sort_by_key(|equation| std::cmp::Reverse(equation.form.factors.len()));
    while let Some(equation) = equations.pop() {
        solve(equation, &mut [&mut equations, &mut rest, watched])?;
        if equations.is_empty() {
            equations = congruences(applications, watched).ok_or(End::Unknown)?;
        }
    }
    Ok(rest)
}

/// The equations between the results of applications whose operands have become the same.
fn congruences(applications: &[Application], watched: &[Row]) -> Option<Vec<Row>> {
    let (mut equations, each) = (vec![], || applications.iter().zip(watched.chunks(3)));
    for (place, (application, own)) in each().enumerate() {
        let is_alike = |(other, its): &(&Application, &[Row])| {
            other.op == application.op && its[0].form == own[0].form && its[1].form == own[1].form
        };
        if let Some((_, its)) = each().take(place).find(is_alike).filter(|(_, its)| its[2].form != own[2].form) {
            let mut operands = own[..2].iter().chain(&its[..2]);
            equations
                .push(operands.try_fold(own[2].combined(1, -1, &its[2])?, |all, operand| all.combined(1, 0, operand))?);
        }
    }
    Some(equations)
}

/// For each direction, the strongest bound from either side.
fn strongest(rows: Vec<Row>) -> std::result::Result<Vec<[Option<Row>; 2]>, End> {
    let (mut places, mut bounds) = (Map::with_capacity_and_hasher(rows.len(), Default::default()), vec![]);
    for Row { form, premises } in rows {
        match form.as_constant() {
            Some(..0) => return Err(End::Contradiction(premises)),
            Some(_) => continue,
            None => {}
        }
        let row = Row { form: form.tightened(), premises };
        let is_lower = row.form.starts_positive();
        let direction = if is_lower { row.form.factors.clone() } else { row.form.negated().factors };
        let place = *places.entry(direction).or_insert_with(|| {
            bounds.push([None, None]);
            bounds.len() - 1
        });
        let bound: &mut Option<Row> = &mut bounds[place][usize::from(!is_lower)];
        if bound.as_ref().is_none_or(|known| row.is_stronger_than(known)) {
            *bound = Some(row);
        }
    }
    Ok(bounds)
}

/// Takes one unknown out of all the rows by an equation.
fn solve(mut equation: Row, others: &mut [&mut Vec<Row>; 3]) -> std::result::Result<(), End> {
    loop {
        let Some(&(unknown, least)) = equation.form.factors.iter().rev().min_by_key(|(_, factor)| factor.abs()) else {
            return if equation.form.constant == 0 { Ok(()) } else { Err(End::Contradiction(equation.premises)) };
        };
        let rows = others.iter_mut().flat_map(|rows| rows.iter_mut()).filter(|row| row.form.factor(unknown) != 0);
        if equation.form.factors.iter().all(|(_, factor)| factor % least == 0) {
            if equation.form.constant % least != 0 {
                return Err(End::Contradiction(equation.premises));
            }
            equation.form = equation.form.tightened();
            for row in rows {
                *row = row.combined(1, -row.form.factor(unknown) * least.signum(), &equation).ok_or(End::Unknown)?;
            }
            return Ok(());
        }
        // A step of Euclid's algorithm. It only changes the basis of the integers, and so has no premise.
        let quotients = equation.form.factors.iter().map(|&(other, factor)| (other, factor.div_euclid(least)));
        let change = Form { factors: quotients.filter(|it| it.0 != unknown && it.1 != 0).collect(), constant: 0 };
        for row in rows.chain([&mut equation]) {
            row.form = row.form.combined(1, -row.form.factor(unknown), &change).ok_or(End::Unknown)?;
        }
    }
}

/// Eliminates all the unknowns that are bounded on one side only, or else the one that loses and adds least.
fn without_an_unknown(mut rows: Vec<Row>) -> std::result::Result<Vec<Row>, End> {
    // From below and from above: how many bounds each has, and whether one has a factor other than 1.
    let mut sides: Vec<[(usize, bool); 2]> = vec![];
    for &(unknown, factor) in rows.iter().flat_map(|row| &row.form.factors) {
        sides.resize(sides.len().max(unknown + 1), Default::default());
        let (count, is_scaled) = &mut sides[unknown][usize::from(factor < 0)];
        (*count, *is_scaled) = (*count + 1, *is_scaled || factor.abs() > 1);
    }
    let is_bounded = |unknown: usize| sides[unknown].iter().all(|(count, _)| *count > 0);
    let before = rows.len();
    rows.retain(|row| row.form.factors.iter().all(|&(unknown, _)| is_bounded(unknown)));
    let cost = |&unknown: &usize| {
        let [low, high] = sides[unknown];
        (low.1 && high.1, low.0 * high.0)
    };
    let cheapest = (0..sides.len()).filter(|&unknown| is_bounded(unknown)).min_by_key(cost);
    let Some(unknown) = cheapest.filter(|_| rows.len() == before) else { return Ok(rows) };
    if before + cost(&unknown).1 > MOST_ROWS {
        return Err(End::Unknown);
    }
    let (bounds, mut rest): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.form.factor(unknown) != 0);
    let (lows, highs): (Vec<_>, Vec<_>) = bounds.iter().partition(|row| row.form.factor(unknown) > 0);
    for (low, high) in lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high))) {
        rest.push(low.combined(-high.form.factor(unknown), low.form.factor(unknown), high).ok_or(End::Unknown)?);
    }
    Ok(rest)
}
