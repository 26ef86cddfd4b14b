//! A game's positions and moves as relations.

mod judge;
mod moves;
mod termination;
mod winning;

pub use judge::{Measure, STEPS_TO_JUDGE, Verdict};

use super::{Automaton, Obstacle, Proof, Relation, meaning, out_of_reach};
use crate::base::Budget;
use crate::ir::Ending;
use crate::shape::{Callee, ENDLESS, Move, Op, Rules, Step, Term, Var};
use crate::theory::Convention;

/// How often the clamps are applied in turn, at most, before they must have settled.
const MAX_PASSES: usize = 3;
const MAX_ARITY: usize = 6;

pub struct Game<'a> {
    rules: &'a Rules,
    moves: Vec<&'a Move>,
    /// How often the clamps must be applied in turn.
    passes: usize,
    convention: Convention,
    budget: &'a Budget,
    /// The coordinates.
    x: Vec<Var>,
    /// The variables from here on are unused by the rules: two for values, then a position, then those of a landing.
    free: Var,
    positions: Relation,
    /// The positions where each kind of ending applies.
    endings: Vec<(Ending, Relation)>,
    /// The positions where none does.
    open: Relation,
}

impl<'a> Game<'a> {
    /// Fails unless the rules are in reach and play is proved to end.
    pub fn new(rules: &'a Rules, endings: &[Ending], convention: Convention, budget: &'a Budget) -> Proof<Game<'a>> {
        let mut game = Game {
            rules,
            moves: moves_in_reach(rules)?,
            passes: 1,
            convention,
            budget,
            x: (0..rules.arity).collect(),
            free: rules.vars.len(),
            positions: Relation::constant(true),
            endings: vec![],
            open: Relation::constant(true),
        };
        game.positions = game.holds(&all(rules.conditions()), &[])?;
        game.open = game.positions.clone();
        for (ending, condition) in endings.iter().zip(rules.endings.iter().flatten()) {
            let here = game.holds(condition, &[])?.and(&game.open, budget)?;
            game.open = game.open.and(&here.not(), budget)?;
            game.endings.push((*ending, here));
        }
        while !game.clamps_settle()? {
            if game.passes == MAX_PASSES {
                return out_of_reach("clamps that go on lowering each other");
            }
            game.passes += 1;
        }
        game.prove_that_play_ends()?;
        Ok(game)
    }

    fn coordinates(&self) -> Vec<Term> {
        variables(&self.x)
    }

    /// Where a term of the rules holds. It must not fail at any position where play goes on.
    fn holds(&self, term: &Term, known: &[(Callee, Automaton)]) -> Proof<Relation> {
        let found = meaning(term, known, self.budget)?;
        if !found.fails.and(&self.open, self.budget)?.is_empty() {
            return out_of_reach("a rule that raises an error at some position");
        }
        Ok(found.holds)
    }

    /// Makes [`is_member`] mean membership of this set.
    fn naming(&self, set: &Relation, tracks: &[Var]) -> Proof<[(Callee, Automaton); 1]> {
        Ok([(Callee::predicate(0), set.over(tracks, self.budget)?)])
    }
}

fn moves_in_reach(rules: &Rules) -> Proof<Vec<&Move>> {
    if let Some(span) = rules.out_of_reach() {
        return Err(Obstacle::OutOfReach("a part of the rules that is not linear arithmetic".into(), Some(span)));
    }
    let moves = rules.all_moves().unwrap_or_default();
    if moves.iter().any(|one| one.parts.len() != 1 || one.is_built) {
        return out_of_reach("a move that splits a position or builds a sum");
    }
    if rules.arity > MAX_ARITY || rules.vars[..rules.arity].iter().any(|var| var.low < 0) {
        return out_of_reach("a game with `int` coordinates, or with more than six");
    }
    let is_endless = |step: &Step| matches!(step, Step::Range { last, .. } if *last == ENDLESS);
    if moves.iter().any(|one| one.steps.iter().any(is_endless)) {
        return out_of_reach("a position with infinitely many moves");
    }
    Ok(moves)
}

/// Whether a tuple is in the set that [`Game::naming`] was given.
fn is_member(tuple: &[Term]) -> Term {
    Term::call(Callee::predicate(0), tuple.to_vec())
}

fn variables(vars: &[Var]) -> Vec<Term> {
    vars.iter().copied().map(Term::Var).collect()
}

fn all(conditions: impl IntoIterator<Item = Term>) -> Term {
    conditions.into_iter().fold(true.into(), Term::and)
}

fn are_equal(a: &[Term], b: &[Term]) -> Term {
    all(a.iter().zip(b).map(|(a, b)| a.clone().apply(Op::Equal, b.clone())))
}
