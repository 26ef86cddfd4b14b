//! The proof that play ends.

use super::moves::{Condition, in_some_turn};
use super::{Game, all, is_member};
use crate::prove::{Proof, out_of_reach};
use crate::shape::{Op, Term, Var, fill_order};

impl Game<'_> {
    pub(super) fn prove_that_play_ends(&self) -> Proof<()> {
        let (_, is_seen_to_fall) = fill_order(self.rules);
        if is_seen_to_fall || self.lowers_the_sum()? || self.lowers_in_some_order()? {
            return Ok(());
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
    fn lowers_in_some_order(&self) -> Proof<bool> {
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
        Ok(order.len() == self.x.len() && self.has_no_move_to(&|cell| keeps(&order, cell))?)
    }

    /// Whether no move, from any position, reaches a position that meets the condition.
    fn has_no_move_to(&self, condition: Condition) -> Proof<bool> {
        let known = self.naming(&self.positions, &self.x)?;
        for one in &self.moves {
            let lands = self.lands(one, &|cell| is_member(cell).and(condition(cell)));
            if !self.holds(&in_some_turn(one, lands), &known)?.and(&self.open, self.budget)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
