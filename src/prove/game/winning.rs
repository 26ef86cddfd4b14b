//! The winning moves of one position, however large, from the proved set of the P-positions.

use std::sync::Arc;

use num_bigint::BigUint;

use super::moves::{Condition, in_some_turn};
use super::{Game, all, are_equal, is_member, variables};
use crate::prove::{Automaton, Proof, Relation, meaning};
use crate::shape::{Callee, Move, Op, Step, Term, Var};

impl Game<'_> {
    /// The P-positions one move from a position, in rule order; none if there are more than `most`.
    pub fn winning_moves(&self, values: &Automaton, from: &[BigUint], most: usize) -> Proof<Option<Vec<Vec<BigUint>>>> {
        let budget = self.budget;
        let targets: Vec<Var> = (self.free + 2..).take(self.x.len()).collect();
        let first_turn = self.landing().free + self.x.len() + self.passes * self.rules.clamps().count();
        let lost = self.lost(values)?;
        let is_lost = Relation::of(&lost, &targets, budget)?;
        let known = [(Callee::predicate(0), lost)];
        let here = Relation::point(&self.x, from, budget)?.and(&self.open, budget)?;
        let mut found = vec![];
        for (index, one) in self.moves.iter().enumerate() {
            let turns: Vec<Var> = (first_turn..).take(loops(one).count()).collect();
            let turns_landing = |condition: Condition| -> Proof<Relation> {
                let are_turns = all(loops(one).zip(&turns).map(|(step, &turn)| is_turn_number(step, turn)));
                Ok(meaning(&in_some_turn(one, are_turns.and(self.lands(one, condition))), &known, budget)?.holds)
            };
            let winning = turns_landing(&is_member)?.and(&here, budget)?;
            if winning.is_empty() {
                continue;
            }
            let reached = turns_landing(&|cell| are_equal(cell, &variables(&targets)))?;
            let reached = reached.and(&winning, budget)?.exists(&self.x, budget)?.and(&is_lost, budget)?;
            let earliest = self.earliest(reached, &turns, &targets)?;
            let Some(rows) = earliest.members(&[&turns[..], &targets].concat(), most, budget)? else { return Ok(None) };
            for mut row in rows {
                let target = row.split_off(turns.len());
                found.push((self.rank(index, row), target));
            }
        }
        found.sort();
        Ok(Some(found.into_iter().map(|(_, target)| target).collect()))
    }

    /// Keeps, for each target, only the first of the turns that reach it.
    fn earliest(&self, mut reached: Relation, turns: &[Var], targets: &[Var]) -> Proof<Relation> {
        let (budget, other) = (self.budget, self.free);
        for (depth, &turn) in turns.iter().enumerate() {
            let tracks = |last: Var| [&turns[..depth], &[last], targets].concat();
            let outer = reached.over(&tracks(turn), budget)?;
            let is_earlier = meaning(&Term::Var(other).plus(1).at_most(Term::Var(turn)), &[], budget)?.holds;
            let is_late = Relation::of(&outer, &tracks(other), budget)?.and(&is_earlier, budget)?;
            reached = reached.and(&is_late.exists(&[other], budget)?.not(), budget)?;
        }
        Ok(reached)
    }

    /// A key that sorts the turns of all nests in rule order. The nests that unrolling made of one loop share its turns,
    /// so each loop counts as the first nest that has it.
    fn rank(&self, index: usize, turns: Vec<BigUint>) -> Vec<BigUint> {
        let first_with = |step: &Step| self.moves.iter().position(|one| one.steps.contains(step)).unwrap_or(index);
        let levels = loops(self.moves[index]).zip(turns).flat_map(|(step, turn)| [first_with(step).into(), turn]);
        levels.chain([index.into()]).collect()
    }
}

fn loops(one: &Move) -> impl Iterator<Item = &Step> {
    one.steps.iter().filter(|step| step.loop_variable().is_some())
}

/// Whether `turn` counts the turns that the loop has taken before the present one.
fn is_turn_number(step: &Step, turn: Var) -> Term {
    let turn = Term::Var(turn);
    match step {
        Step::Range { var, first, .. } => first.clone().apply(Op::ADD, turn).apply(Op::Equal, Term::Var(*var)),
        Step::Among(var, items) => {
            let is_inside = turn.clone().at_most(Term::Const(items.len() as i64 - 1));
            is_inside.and(Term::Item(Arc::new(turn), items.clone()).apply(Op::Equal, Term::Var(*var)))
        }
        Step::If(_) | Step::Let(..) => true.into(),
    }
}
