//! Recognises a multiple of a square root, once it has been rounded.

use super::term::{Op, Term};

/// The d and n for which a term is d·n², so that its `isqrt` is ⌊|n|·√d⌋.
pub fn times_root(square: &Term) -> Option<(i64, &Term)> {
    let (mut d, mut others, mut open) = (1i64, vec![], vec![square]);
    while let Some(factor) = open.pop() {
        match factor {
            Term::Const(constant) => d = d.checked_mul(*constant)?,
            Term::Apply(Op::MULTIPLY, pair) => open.extend(pair.iter()),
            Term::Apply(Op::POWER, pair) if pair[1] == Term::Const(2) => others.extend([&pair[0]; 2]),
            _ => others.push(factor),
        }
    }
    matches!(others[..], [a, b] if a == b && d > 1).then(|| (d, others[0]))
}
