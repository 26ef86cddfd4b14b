//! Linear forms over numbered integer unknowns.

use num_integer::Integer;

/// Larger numbers count as an overflow, so that no product of two overflows.
const LARGEST: i128 = 1 << 62;

/// Each unknown with its factor, in ascending order. No factor is 0.
pub type Factors = Vec<(usize, i128)>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Form {
    pub factors: Factors,
    pub constant: i128,
}

impl Form {
    pub fn constant(constant: i128) -> Form {
        Form { factors: vec![], constant }
    }

    pub fn unknown(unknown: usize) -> Form {
        Form { factors: vec![(unknown, 1)], constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.factors.is_empty().then_some(self.constant)
    }

    pub fn factor(&self, unknown: usize) -> i128 {
        self.factors.iter().find(|(own, _)| *own == unknown).map_or(0, |(_, factor)| *factor)
    }

    /// `a * self + b * other`. None on overflow.
    pub fn combined(&self, a: i128, b: i128, other: &Form) -> Option<Form> {
        let sum = |own: i128, others: i128| {
            a.checked_mul(own)?.checked_add(b.checked_mul(others)?).filter(|sum| sum.abs() <= LARGEST)
        };
        let (mut own, mut others) = (self.factors.iter().peekable(), other.factors.iter().peekable());
        let mut factors = Vec::with_capacity(self.factors.len() + other.factors.len());
        while let Some(next) = own.peek().into_iter().chain(others.peek()).map(|(unknown, _)| *unknown).min() {
            let [a, b] = [&mut own, &mut others].map(|side| side.next_if(|it| it.0 == next).map_or(0, |it| it.1));
            factors.extend(Some((next, sum(a, b)?)).filter(|(_, factor)| *factor != 0));
        }
        Some(Form { factors, constant: sum(self.constant, other.constant)? })
    }

    pub fn negated(&self) -> Form {
        Form {
            factors: self.factors.iter().map(|&(unknown, factor)| (unknown, -factor)).collect(),
            constant: -self.constant,
        }
    }

    pub fn shifted(mut self, by: i128) -> Form {
        self.constant += by;
        self
    }

    /// The form with coprime factors that is at least 0 at the same integers.
    pub fn tightened(mut self) -> Form {
        let divisor = self.factors.iter().fold(0, |divisor, (_, factor)| factor.gcd(&divisor));
        if divisor > 1 {
            self.factors.iter_mut().for_each(|(_, factor)| *factor /= divisor);
            self.constant = self.constant.div_euclid(divisor);
        }
        self
    }

    pub fn starts_positive(&self) -> bool {
        self.factors.first().is_none_or(|(_, factor)| *factor > 0)
    }
}
