//! The winning moves of one position, however large, from the proved set of the P-positions.

use num_bigint::BigUint;

use super::moves::{Condition, in_some_turn};
use super::{Game, are_equal, is_member, variables};
use crate::prove::{Automaton, Proof, Relation, meaning};
use crate::shape::{Callee, Move, Op, Step, Term, Var};

impl Game<'_> {
    /// The P-positions one move from a position, in rule order; none if there are more than `most`.
    pub fn winning_moves(&self, values: &Automaton, from: &[BigUint], most: usize) -> Proof<Option<Vec<Vec<BigUint>>>> {
        let (budget, turn) = (self.budget, self.free);
        let targets: Vec<Var> = (self.free + 2..).take(self.x.len()).collect();
        let lost = self.lost(values)?;
        let is_lost = Relation::of(&lost, &targets, budget)?;
        let known = [(Callee::predicate(0), lost)];
        let here = Relation::point(&self.x, from, budget)?.and(&self.open, budget)?;
        let mut found = vec![];
        for one in &self.moves {
            let turns_landing = |condition: Condition| -> Proof<Relation> {
                let is_turn = Term::Var(turn).apply(Op::Equal, self.turn_number(one));
                Ok(meaning(&in_some_turn(one, is_turn.and(self.lands(one, condition))), &known, budget)?.holds)
            };
            let winning = turns_landing(&is_member)?.and(&here, budget)?;
            if winning.is_empty() {
                continue;
            }
            if winning.members(&[turn], most, budget)?.is_none() {
                return Ok(None);
            }
            let reached = turns_landing(&|cell| are_equal(cell, &variables(&targets)))?;
            let reached = reached.and(&winning, budget)?.exists(&self.x, budget)?.and(&is_lost, budget)?;
            let Some(rows) = reached.members(&[&[turn], &targets[..]].concat(), most, budget)? else { return Ok(None) };
            found.extend(rows.into_iter().map(|row| row[1..].to_vec()));
        }
        Ok(Some(found))
    }

    /// What puts a move's turns in order: the variable of its first loop, if that counts up from a natural number.
    fn turn_number(&self, one: &Move) -> Term {
        match one.steps.iter().find(|step| matches!(step, Step::Range { .. })) {
            Some(Step::Range { var, .. }) if self.rules.vars[*var].low >= 0 => Term::Var(*var),
            _ => Term::Const(0),
        }
    }
}
