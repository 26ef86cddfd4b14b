//! The lexicographic dual simplex method, in exact integers by Bareiss's fraction-free pivots.

/// Each row is a constant and a coefficient for each non-basic variable, all over one denominator. Every row must
/// come to at least zero, and the first is made least. Operations give none on overflow.
#[derive(Clone)]
pub struct Tableau {
    rows: Vec<Vec<i128>>,
    denominator: i128,
}

pub enum Progress {
    Optimal,
    Infeasible,
    Pivoted,
}

impl Tableau {
    /// Row 0 is the sum of the variables, rows 1 to `variables` are the variables, and the constraints follow.
    pub fn new(variables: usize, constraints: Vec<Vec<i128>>) -> Tableau {
        let total = (0..=variables).map(|j| (j > 0).into()).collect();
        let own = (1..=variables).map(|i| (0..=variables).map(|j| (i == j).into()).collect());
        Tableau { rows: [total].into_iter().chain(own).chain(constraints).collect(), denominator: 1 }
    }

    pub fn size(&self) -> usize {
        self.rows.len() * self.rows[0].len()
    }

    pub fn floor(&self, row: usize) -> i128 {
        self.rows[row][0].div_euclid(self.denominator)
    }

    /// The row's value times a denominator that all rows share.
    pub fn numerator(&self, row: usize) -> i128 {
        self.rows[row][0]
    }

    pub fn is_whole(&self, row: usize) -> bool {
        self.rows[row][0] % self.denominator == 0
    }

    /// With the constraint `sign * (row - bound) >= 0`.
    pub fn bounded(&self, row: usize, sign: i128, bound: i128) -> Option<Tableau> {
        let mut new = self.rows[row].clone();
        new[0] = new[0].checked_sub(bound.checked_mul(self.denominator)?)?;
        let mut tableau = self.clone();
        tableau.rows.push(new.into_iter().map(|entry| entry.checked_mul(sign)).collect::<Option<_>>()?);
        Some(tableau)
    }

    /// Mends the first row that is negative. The columns stay lexicographically positive, so no basis comes twice.
    pub fn step(&mut self) -> Option<Progress> {
        let Some(broken) = self.rows.iter().find(|row| row[0] < 0).cloned() else { return Some(Progress::Optimal) };
        let mut candidates = (1..broken.len()).filter(|&j| broken[j] > 0);
        let Some(mut column) = candidates.next() else { return Some(Progress::Infeasible) };
        for j in candidates {
            for row in &self.rows {
                let (new, old) = (row[j].checked_mul(broken[column])?, row[column].checked_mul(broken[j])?);
                if new != old {
                    column = if new < old { j } else { column };
                    break;
                }
            }
        }
        for row in &mut self.rows {
            let factor = row[column];
            for j in (0..row.len()).filter(|&j| j != column) {
                let minor = row[j].checked_mul(broken[column])?.checked_sub(factor.checked_mul(broken[j])?)?;
                row[j] = minor / self.denominator;
            }
        }
        self.denominator = broken[column];
        Some(Progress::Pivoted)
    }
}
