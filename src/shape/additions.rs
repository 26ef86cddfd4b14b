//! Puzzles whose moves add constant vectors. The entries of a list count as coordinates, as many as the start has.

use super::goals::{Region, regions};
use super::linear::Linear;
use super::rules::Rules;
use super::term::Term;
use crate::value::Value;

/// A relaxation of a puzzle: guards and `require` are left out, so it allows every real solution and maybe more.
pub struct Additions {
    pub start: Vec<i64>,
    /// Which entries cannot be negative.
    pub natural: Vec<bool>,
    /// Without repeats, and without the move that changes nothing.
    pub moves: Vec<Vec<i64>>,
    /// Every goal lies in one of these.
    pub goals: Vec<Region>,
}

/// Coordinates as one vector, if they are machine integers and lists of them.
pub fn entries(coords: &[Value]) -> Option<Vec<i64>> {
    let all = coords.iter().flat_map(|coord| coord.items().map_or(std::slice::from_ref(coord), |items| &items[..]));
    all.map(Value::small).collect()
}

/// How many of those entries each coordinate has.
pub fn lengths(coords: &[Value]) -> Vec<usize> {
    coords.iter().map(|coord| coord.items().map_or(1, |items| items.len())).collect()
}

impl Additions {
    pub const MAX_MOVES: usize = 4096;

    /// None unless every move adds a constant. The rules must have no clamp.
    pub fn of(rules: &Rules, start: Vec<i64>) -> Option<Additions> {
        let mut moves = vec![];
        for one in rules.all_moves().ok()? {
            let [after] = &one.parts[..] else { return None };
            let change = |(axis, new): (usize, &Term)| {
                Linear::difference(new, &Term::Var(axis)).filter(|_| new.is_integral(&rules.vars))?.as_constant()
            };
            let added: Vec<i64> = after.iter().enumerate().map(change).collect::<Option<_>>()?;
            if added.iter().any(|&amount| amount != 0) && !moves.contains(&added) {
                moves.push(added);
            }
            (moves.len() <= Additions::MAX_MOVES).then_some(())?;
        }
        let goals = rules.goals.iter().flat_map(|goal| match goal {
            Ok(goal) => regions(goal, &rules.vars, start.len()),
            Err(_) => vec![Region::new()],
        });
        let natural = rules.vars[..rules.arity].iter().map(|var| var.low == 0).collect();
        Some(Additions { natural, moves, goals: goals.collect(), start })
    }
}
