//! Where the moves lead, once the clamps have been applied.

use std::sync::Arc;

use super::{Game, is_member, variables};
use crate::prove::{Automaton, Proof, Relation, meaning};
use crate::shape::{Callee, FoldKind, Landing, Move, Term, Var};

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

impl Game<'_> {
    /// Whether the passes are enough, from any cell.
    pub(super) fn clamps_settle(&self) -> Proof<bool> {
        let anywhere = self.settled(&|_| true.into());
        Ok(meaning(&anywhere, &[], self.logic)?.fails.is_empty())
    }

    pub(in crate::prove) fn landing(&self) -> Landing {
        Landing { steps: vec![], free: self.free + 2 + self.x.len(), passes: self.passes }
    }

    /// `then` at the position to which the clamps take the coordinates.
    fn settled(&self, then: Condition) -> Term {
        let mut landing = self.landing();
        let cell = self.rules.clamp(&self.coordinates(), false, &mut landing);
        then(&cell).in_a_turn_of(&landing.steps)
    }

    /// Whether the move is offered and `then` holds of the cell that it reaches.
    pub(super) fn lands(&self, one: &Move, then: Condition) -> Term {
        let mut landing = self.landing();
        let cells = self.rules.land(one, false, &mut landing);
        then(&cells[0]).in_a_turn_of(&landing.steps)
    }

    /// The set is one of positions, and may also depend on the variables `extra`.
    fn landings(&self, set: &Relation, extra: &[Var]) -> Proof<Landings> {
        let tracks = [&self.x, extra].concat();
        let known = self.naming(set, &tracks)?;
        let is_in_set = |cell: &[Term]| is_member(&[cell, &variables(extra)].concat());
        if self.rules.clamps().next().is_none() || !self.moves.iter().all(|one| self.rules.always_falls(one)) {
            let conditions = self.moves.iter().map(|one| self.lands(one, &is_in_set)).collect();
            return Ok(Landings { conditions, known });
        }
        // No move can be undone, so the clamps are applied to the set once, not to each move.
        let drops_into_set = meaning(&self.settled(&is_in_set), &known, self.logic)?.holds;
        let conditions = self.moves.iter().map(|one| is_in_set(&one.parts[0])).collect();
        Ok(Landings { conditions, known: self.naming(&drops_into_set, &tracks)? })
    }

    /// The positions with a move into a set of positions, which may also depend on the variables `extra`.
    pub(super) fn reach(&self, set: &Relation, extra: &[Var]) -> Proof<Relation> {
        let Landings { conditions, known } = self.landings(set, extra)?;
        let mut sources = Relation::constant(false);
        for (one, lands) in self.moves.iter().zip(conditions) {
            let by_this_move = self.holds(&in_some_turn(one, lands), &known)?.and(&self.open, self.logic)?;
            sources = sources.or(&by_this_move, self.logic)?;
        }
        Ok(sources)
    }

    /// Fails if a bound on an exponent keeps some move from a position. A proof may need that only of the P-positions.
    pub fn check_exponents(&self) -> Proof<()> {
        let has_powers = self.moves.iter().any(|one| one.over_powers().steps != one.steps);
        if has_powers { self.reach(&self.positions, &[]).map(drop) } else { Ok(()) }
    }

    /// Looks for a move from the set into itself. The loops' variables stay free, so no subset construction is needed,
    /// but a turn in which one is negative is missed.
    pub(super) fn finds_move_within(&self, set: &Relation, extra: &[Var]) -> Proof<bool> {
        let Landings { conditions, known } = self.landings(set, extra)?;
        let sources = set.and(&self.open, self.logic)?;
        for (one, lands) in self.moves.iter().zip(conditions) {
            let turns = meaning(&lands.in_a_turn_of(&one.steps), &known, self.logic)?.holds;
            if !turns.and(&sources, self.logic)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
