//! The winning moves of one position, however large, from the proved set of the P-positions.

use std::sync::Arc;

use num_bigint::BigUint;

use super::moves::{Condition, in_some_turn};
use super::{Game, are_equal, is_member, variables};
use crate::prove::{Automaton, Proof, Relation, meaning};
use crate::shape::{Callee, Move, Op, Step, Term, Var, all};
use crate::theory::Outcome;

impl Game<'_> {
    /// The P-positions one move from a position, in rule order; none if there are more than `most`.
    pub fn winning_moves(&self, values: &Automaton, from: &[BigUint], most: usize) -> Proof<Option<Vec<Vec<BigUint>>>> {
        let logic = self.logic;
        let targets: Vec<Var> = (self.free + 2..).take(self.x.len()).collect();
        let first_turn = self.landing().free + self.x.len() + self.passes * self.rules.clamps().count();
        let lost = self.positions_with(Outcome::P, values)?;
        let is_lost = Relation::of(&lost, &targets, logic)?;
        let known = [(Callee::predicate(0), lost)];
        let here = Relation::point(&self.x, from, logic)?.and(&self.open, logic)?;
        let mut found = vec![];
        // The proof of the values has shown that no bound on an exponent matters.
        let moves = Vec::from_iter(self.moves.iter().map(|one| one.over_powers()));
        for (index, one) in moves.iter().enumerate() {
            let turns: Vec<Var> = (first_turn..).take(loops(one).count()).collect();
            let turns_landing = |condition: Condition| -> Proof<Relation> {
                let are_turns = all(loops(one).zip(&turns).map(|(step, &turn)| is_turn_number(step, turn)));
                Ok(meaning(&in_some_turn(one, are_turns.and(self.lands(one, condition))), &known, logic)?.holds)
            };
            let winning = turns_landing(&is_member)?.and(&here, logic)?;
            if winning.is_empty() {
                continue;
            }
            let reached = turns_landing(&|cell| are_equal(cell, &variables(&targets)))?;
            let reached = reached.and(&winning, logic)?.exists(&self.x, logic)?.and(&is_lost, logic)?;
            let earliest = self.earliest(reached, &turns, &targets)?;
            let Some(rows) = earliest.members(&[&turns[..], &targets].concat(), most, logic)? else { return Ok(None) };
            for mut row in rows {
                let target = row.split_off(turns.len());
                found.push((rank(&moves, index, row), target));
            }
        }
        found.sort_unstable();
        Ok(Some(found.into_iter().map(|(_, target)| target).collect()))
    }

    /// Keeps, for each target, only the first of the turns that reach it.
    fn earliest(&self, mut reached: Relation, turns: &[Var], targets: &[Var]) -> Proof<Relation> {
        let (logic, other) = (self.logic, self.free);
        for (depth, &turn) in turns.iter().enumerate() {
            let tracks = |last: Var| [&turns[..depth], &[last], targets].concat();
            let outer = reached.over(&tracks(turn), logic)?;
            let is_earlier = meaning(&Term::Var(other).plus(1).at_most(Term::Var(turn)), &[], logic)?.holds;
            let is_late = Relation::of(&outer, &tracks(other), logic)?.and(&is_earlier, logic)?;
            reached = reached.and(&is_late.exists(&[other], logic)?.not(), logic)?;
        }
        Ok(reached)
    }
}

/// A key that sorts the turns of all nests in rule order. The nests that unrolling made of one loop share its turns,
/// so each loop counts as the first nest that has it.
fn rank(moves: &[Move], index: usize, turns: Vec<BigUint>) -> Vec<BigUint> {
    let first_with = |step: &Step| moves.iter().position(|one| one.steps.contains(step)).unwrap_or(index);
    let levels = loops(&moves[index]).zip(turns).flat_map(|(step, turn)| [first_with(step).into(), turn]);
    levels.chain([index.into()]).collect()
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
