//! Where the moves lead, once the clamps have been applied.

use std::sync::Arc;

use super::{Game, all, are_equal, is_member, variables};
use crate::prove::{Automaton, Proof, Relation, meaning};
use crate::shape::{Callee, FoldKind, Move, Op, Step, Term, Var};

/// A condition on a position's coordinates.
pub type Condition<'c> = &'c dyn Fn(&[Term]) -> Term;

/// For each move, the condition on a position and a turn of the move's loops that it leads into a set.
struct Landings {
    conditions: Vec<Term>,
    known: [(Callee, Automaton); 1],
}

/// Whether the condition holds in some turn of the move's loops.
pub fn in_some_turn(one: &Move, condition: Term) -> Term {
    Term::Fold(FoldKind::Any, Arc::new((one.steps.clone(), condition)))
}

fn is_natural(term: &Term) -> Term {
    Term::Const(0).at_most(term.clone())
}

impl Game<'_> {
    /// Whether the passes are enough, from any cell.
    pub(super) fn clamps_settle(&self) -> Proof<bool> {
        let anywhere = self.settled(&self.coordinates(), &|_| true.into());
        Ok(meaning(&anywhere, &[], self.budget)?.fails.is_empty())
    }

    /// `then` at the coordinates to which the clamps take `raw`. It is false if one would be negative, and fails if a
    /// clamp still applies after the passes.
    fn settled(&self, raw: &[Term], then: Condition) -> Term {
        let mut cell = raw.to_vec();
        let mut bindings = vec![];
        let clamps = (0..self.passes).flat_map(|_| &self.clamps);
        for (&(axis, bound), var) in clamps.zip(self.free + 2 + self.x.len()..) {
            bindings.push((var, cell[axis].clone().apply(Op::Min, bound.at(&cell))));
            cell[axis] = Term::Var(var);
        }
        let is_still = match self.clamps[..] {
            // A lone clamp whose bound does not read its own coordinate applies at most once.
            [(axis, bound)] if !bound.reads(axis) => true.into(),
            _ => all(self.clamps.iter().map(|&(axis, bound)| cell[axis].clone().at_most(bound.at(&cell)))),
        };
        let mut term = is_still.choose(then(&cell), Term::Fail);
        for (var, value) in bindings.into_iter().rev() {
            term = Term::With(Arc::new((vec![Step::Let(var, value)], is_natural(&Term::Var(var)).and(term))));
        }
        all(raw.iter().map(is_natural)).and(term)
    }

    /// Whether the move is offered and `then` holds of the position that it reaches.
    pub(super) fn lands(&self, one: &Move, then: Condition) -> Term {
        let raw = &one.parts[0];
        if self.clamps.is_empty() || self.rules.always_falls(one) {
            return self.settled(raw, then);
        }
        // A move that a clamp undoes is not offered.
        let stays = |cell: &[Term]| are_equal(cell, &self.coordinates());
        self.settled(raw, &|cell| stays(raw).or(stays(cell).not()).and(then(cell)))
    }

    /// The set is one of positions, and may also depend on the variables `extra`.
    fn landings(&self, set: &Relation, extra: &[Var]) -> Proof<Landings> {
        let tracks = [&self.x, extra].concat();
        let known = self.naming(set, &tracks)?;
        let is_in_set = |cell: &[Term]| is_member(&[cell, &variables(extra)].concat());
        if self.clamps.is_empty() || !self.moves.iter().all(|one| self.rules.always_falls(one)) {
            let conditions = self.moves.iter().map(|one| self.lands(one, &is_in_set)).collect();
            return Ok(Landings { conditions, known });
        }
        // No move can be undone, so the clamps are applied to the set once, not to each move.
        let drops_into_set = meaning(&self.settled(&self.coordinates(), &is_in_set), &known, self.budget)?.holds;
        let conditions = self.moves.iter().map(|one| is_in_set(&one.parts[0])).collect();
        Ok(Landings { conditions, known: self.naming(&drops_into_set, &tracks)? })
    }

    /// The positions with a move into a set of positions, which may also depend on the variables `extra`.
    pub(super) fn reach(&self, set: &Relation, extra: &[Var]) -> Proof<Relation> {
        let Landings { conditions, known } = self.landings(set, extra)?;
        let mut sources = Relation::constant(false);
        for (one, lands) in self.moves.iter().zip(conditions) {
            let by_this_move = self.holds(&in_some_turn(one, lands), &known)?.and(&self.open, self.budget)?;
            sources = sources.or(&by_this_move, self.budget)?;
        }
        Ok(sources)
    }

    /// Looks for a move from the set into itself. The loops' variables stay free, so no subset construction is needed,
    /// but a turn in which one is negative is missed.
    pub(super) fn finds_move_within(&self, set: &Relation, extra: &[Var]) -> Proof<bool> {
        let Landings { conditions, known } = self.landings(set, extra)?;
        let sources = set.and(&self.open, self.budget)?;
        for (one, lands) in self.moves.iter().zip(conditions) {
            let turns = meaning(&lands.in_a_turn_of(&one.steps), &known, self.budget)?.holds;
            if !turns.and(&sources, self.budget)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
