//! The proof that play ends.

use super::moves::{Condition, in_some_turn};
use super::{Game, all, is_member};
use crate::prove::{Proof, out_of_reach};
use crate::shape::{Op, Term, Var, fill_order};

/// What every move lowers.
pub enum Rank {
    Sum,
    /// The coordinates, lexicographically, with the most significant first.
    Order(Vec<Var>),
}

impl Game<'_> {
    pub(super) fn falling_rank(&self) -> Proof<Rank> {
        if let (order, true) = fill_order(self.rules) {
            return Ok(Rank::Order(order));
        }
        if self.lowers_the_sum()? {
            return Ok(Rank::Sum);
        }
        if let Some(order) = self.falling_order()? {
            return Ok(Rank::Order(order));
        }
        out_of_reach(
            "a game in which play may not end: its moves lower neither the sum of the coordinates nor one lexicographic order",
        )
    }

    fn lowers_the_sum(&self) -> Proof<bool> {
        let sum = |cell: &[Term]| cell.iter().cloned().fold(Term::Const(0), |sum, term| sum.apply(Op::ADD, term));
        self.has_no_move_to(&|cell| sum(&self.coordinates()).at_most(sum(cell)))
    }

    /// Builds the order greedily: a coordinate can come next if no move that keeps the earlier ones raises it.
    fn falling_order(&self) -> Proof<Option<Vec<Var>>> {
        let keeps = |order: &[Var], cell: &[Term]| {
            all(order.iter().map(|&axis| cell[axis].clone().apply(Op::Equal, Term::Var(axis))))
        };
        let mut order: Vec<Var> = vec![];
        for _ in &self.x {
            for &axis in &self.x {
                let raises = |cell: &[Term]| keeps(&order, cell).and(cell[axis].clone().at_most(Term::Var(axis)).not());
                if !order.contains(&axis) && self.has_no_move_to(&raises)? {
                    order.push(axis);
                }
            }
        }
        Ok((order.len() == self.x.len() && self.has_no_move_to(&|cell| keeps(&order, cell))?).then_some(order))
    }

    /// Whether no move, from any position, reaches a position that meets the condition.
    fn has_no_move_to(&self, condition: Condition) -> Proof<bool> {
        let known = self.naming(&self.positions, &self.x)?;
        for one in &self.moves {
            let lands = self.lands(one, &|cell| is_member(cell).and(condition(cell)));
            if !self.holds(&in_some_turn(one, lands), &known)?.and(&self.open, self.logic)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
