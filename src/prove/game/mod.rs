//! A game's positions and moves as relations.

mod judge;
mod moves;
mod termination;
mod winning;

pub use judge::{STEPS_TO_JUDGE, Verdict};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::rewrite::MAX_PASSES;
use super::subject::Rank;
use super::{Automaton, Logic, Measure, Proof, Relation, Subject, meaning, out_of_reach};
use crate::ir::Ending;
use crate::shape::{Callee, Move, Op, Rules, Term, Var, all};
use crate::theory::Convention;

const FEW_VALUES: usize = 65;

pub struct Game<'a> {
    rules: &'a Rules,
    moves: Vec<&'a Move>,
    /// How often the clamps must be applied in turn.
    passes: usize,
    convention: Convention,
    measure: Measure,
    pub rank: Rank,
    logic: &'a Logic<'a>,
    /// The coordinates.
    x: Vec<Var>,
    /// Those that no move changes.
    fixed: Vec<Var>,
    /// The variables from here on are unused by the rules: two for values, then a position, then those of a landing.
    free: Var,
    region: Term,
    /// Those in the region.
    positions: Relation,
    /// The positions where each kind of ending applies.
    endings: Vec<(Ending, Relation)>,
    /// The positions where none does.
    open: Relation,
}

impl<'a> Game<'a> {
    /// Fails unless the rules are in reach and play is proved to end.
    pub fn new(subject: &'a Subject, logic: &'a Logic<'a>) -> Proof<Game<'a>> {
        let Subject { topic, rules, encoding, .. } = subject;
        let mut game = Game {
            rules,
            moves: rules.each_move().collect(),
            passes: 1,
            convention: topic.ruleset.convention(),
            measure: topic.measure,
            rank: vec![],
            fixed: (0..rules.arity).filter(|&axis| encoding.is_fixed(axis)).collect(),
            logic,
            x: (0..rules.arity).collect(),
            free: rules.vars.len(),
            region: topic.in_region(),
            positions: Relation::constant(true),
            endings: vec![],
            open: Relation::constant(true),
        };
        game.positions = game.holds(&game.region.clone().and(all(rules.conditions())), &[])?;
        game.open = game.positions.clone();
        for (ending, condition) in encoding.endings.iter().zip(rules.endings.iter().flatten()) {
            let here = game.holds(condition, &[])?.and(&game.open, logic)?;
            game.open = game.open.and(&here.not(), logic)?;
            game.endings.push((*ending, here));
        }
        while !game.clamps_settle()? {
            if game.passes == MAX_PASSES {
                return out_of_reach("clamps that go on lowering each other");
            }
            game.passes += 1;
        }
        game.rank = match subject.rank.get() {
            Some(known) => known.clone(),
            None => game.falling_rank(encoding.mover).map(|rank| subject.rank.get_or_init(|| rank).clone())?,
        };
        Ok(game)
    }

    /// The most that each coordinate can be, if it takes only a few values.
    pub fn extents(&self) -> Proof<Vec<Option<i64>>> {
        let most = |values: Vec<Vec<BigUint>>| values.last()?[0].to_i64();
        self.x.iter().map(|&axis| Ok(self.positions.members(&[axis], FEW_VALUES, self.logic)?.and_then(most))).collect()
    }

    fn coordinates(&self) -> Vec<Term> {
        variables(&self.x)
    }

    /// Where a term of the rules holds. It must not fail at any position where play goes on.
    fn holds(&self, term: &Term, known: &[(Callee, Automaton)]) -> Proof<Relation> {
        let found = meaning(term, known, self.logic)?;
        if !found.fails.and(&self.open, self.logic)?.is_empty() {
            return out_of_reach("a rule that raises an error at some position");
        }
        Ok(found.holds)
    }

    /// Makes [`is_member`] mean membership of this set.
    fn naming(&self, set: &Relation, tracks: &[Var]) -> Proof<[(Callee, Automaton); 1]> {
        Ok([(Callee::predicate(0), set.over(tracks, self.logic)?)])
    }
}

/// Whether a tuple is in the set that [`Game::naming`] was given.
fn is_member(tuple: &[Term]) -> Term {
    Term::call(Callee::predicate(0), tuple.to_vec())
}

fn variables(vars: &[Var]) -> Vec<Term> {
    vars.iter().copied().map(Term::Var).collect()
}

fn are_equal(a: &[Term], b: &[Term]) -> Term {
    all(a.iter().zip(b).map(|(a, b)| a.clone().apply(Op::Equal, b.clone())))
}
