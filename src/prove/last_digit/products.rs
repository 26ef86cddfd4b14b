//! Writes a bound on a product with a parameter as a bound by a quotient: p·y ≤ z just if y ≤ ⌊z/p⌋.
//!
//! That needs a positive p, which the proof shows of every divisor.

use crate::prove::rewrite::is_variable_product;
use crate::shape::{Linear, Op, Term, Var};

pub fn without_products(term: &Term, parameters: &[Var]) -> Term {
    term.mapped(&|part| {
        let Term::Apply(Op::AtMost, pair) = part else { return None };
        let excess = Linear::difference(&pair[1], &pair[0]).filter(|_| !part.may_fail())?;
        let (product, factor) = excess.atoms.iter().find(|(atom, _)| is_variable_product(atom))?;
        let Term::Apply(_, sides) = product else { return None };
        let own = sides.iter().position(|side| side.free_variables().iter().all(|var| parameters.contains(var)))?;
        let (divisor, other) = (sides[own].clone().times(factor.checked_abs()?), sides[1 - own].clone());
        let rest = excess.replacing(product, &Linear::default())?;
        Some(match *factor < 0 {
            true => other.at_most(rest.term().apply(Op::DIVIDE, divisor)),
            false => other.at_most(rest.shifted(1)?.times(-1)?.term().apply(Op::DIVIDE, divisor)).not(),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quotient_bounds_the_same_numbers() {
        let [p, y, z] = [0, 1, 2].map(Term::Var);
        let product = y.plus(1).apply(Op::MULTIPLY, p).times(2);
        for written in [product.clone().at_most(z.clone().plus(-3)), z.plus(1).at_most(product)] {
            let rewritten = without_products(&written, &[0]);
            assert!(!rewritten.any(&mut is_variable_product));
            for cell in
                (1..4).flat_map(|p| (-3..4).flat_map(move |y| (-20..30).map(move |z| [p, y, z].map(Term::Const))))
            {
                assert!(rewritten.at(&cell) == written.at(&cell));
            }
        }
    }
}
