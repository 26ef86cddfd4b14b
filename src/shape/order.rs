//! A lexicographic order of the coordinates in which moves fall.

use super::linear::Linear;
use super::rules::Rules;
use super::term::Term;

/// The coordinates, most significant first. Moves that can be seen to fall in some order fall in this one.
/// The flag tells whether every move does, so that play ends if the coordinates are natural.
pub fn fill_order(rules: &Rules) -> (Vec<usize>, bool) {
    // For each position that a move reaches: the most by which each coordinate can rise.
    let mut rises: Vec<Vec<i128>> = vec![];
    for one in rules.moves.iter().flatten().flatten() {
        let rise = |(axis, new): (usize, &Term)| {
            Linear::difference(new, &Term::Var(axis)).map_or(1, |rise| rise.upper_bound(&one.steps, &rules.vars))
        };
        rises.extend(one.parts.iter().map(|part| part.iter().enumerate().map(rise).collect()));
    }
    let (mut order, mut left): (Vec<usize>, Vec<usize>) = (vec![], (0..rules.arity).collect());
    while let Some(place) = left.iter().position(|&axis| rises.iter().all(|rise| rise[axis] <= 0)) {
        let axis = left.remove(place);
        rises.retain(|rise| rise[axis] == 0);
        order.push(axis);
    }
    order.extend(left);
    (order, rises.is_empty() && rules.all_moves().is_ok())
}
