//! A game's positions and moves as relations, and the proof that play ends.

mod judge;

use std::sync::Arc;

use super::{Automaton, Relation, meaning};
use crate::base::{Budget, Error, Span};
use crate::ir::Ending;
use crate::shape::{Callee, ENDLESS, FoldKind, Move, Op, Rules, Step, Term, Var, fill_order};
pub use judge::{Measure, Verdict};

/// How often the clamps are applied in turn, at most, before they must have settled.
const MAX_PASSES: usize = 3;
const MAX_ARITY: usize = 6;

/// Why there is no proof.
pub enum Obstacle {
    Error(Error),
    OutOfReach(String, Option<Span>),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Obstacle {
        Obstacle::Error(error)
    }
}

pub type Proof<T> = Result<T, Obstacle>;

fn out_of_reach<T>(what: &str) -> Proof<T> {
    Err(Obstacle::OutOfReach(what.to_owned(), None))
}

/// The pairs (x, value) for which a term over the variables `0..=arity` holds.
pub fn graph_of(term: &Term, arity: usize, known: &[(Callee, Automaton)], budget: &Budget) -> Proof<Automaton> {
    let found = meaning(term, known, budget)?.map_err(|what| Obstacle::OutOfReach(what, None))?;
    Ok(found.holds.over(&(0..=arity).collect::<Vec<Var>>(), budget)?)
}

pub struct Game<'a> {
    rules: &'a Rules,
    moves: Vec<&'a Move>,
    is_misere: bool,
    budget: &'a Budget,
    /// The coordinates.
    x: Vec<Var>,
    /// The variables from here on are free for use: two for values, then the rest.
    free: Var,
    passes: usize,
    positions: Relation,
    /// The positions where each kind of ending applies, and those where none does.
    endings: Vec<(Ending, Relation)>,
    open: Relation,
}

impl<'a> Game<'a> {
    /// Fails unless the rules are in reach and play is proved to end.
    pub fn new(rules: &'a Rules, endings: &[Ending], is_misere: bool, budget: &'a Budget) -> Proof<Game<'a>> {
        if let Some(span) = rules.out_of_reach() {
            return Err(Obstacle::OutOfReach("a part of the rules that is not linear arithmetic".into(), Some(span)));
        }
        let moves = rules.all_moves().unwrap_or_default();
        if moves.iter().any(|one| one.parts.len() != 1 || one.is_built) {
            return out_of_reach("a move that splits a position or builds a sum");
        } else if rules.arity > MAX_ARITY || rules.vars[..rules.arity].iter().any(|var| var.low < 0) {
            return out_of_reach("a game with `int` coordinates, or with more than six");
        } else if moves
            .iter()
            .flat_map(|one| &one.steps)
            .any(|step| matches!(step, Step::Range { last, .. } if *last == ENDLESS))
        {
            return out_of_reach("a position with infinitely many moves");
        }
        let (x, all) = ((0..rules.arity).collect(), Relation::constant(true));
        let mut game = Game {
            rules,
            moves,
            is_misere,
            budget,
            x,
            free: rules.vars.len(),
            passes: 1,
            positions: all.clone(),
            endings: vec![],
            open: all,
        };
        let clamps = game.clamps().map(|(axis, bound)| Term::Var(axis).at_most(bound.clone()));
        game.positions =
            game.holds(&clamps.chain(rules.requires.iter().flatten().cloned()).fold(true.into(), Term::and), &[])?;
        game.open = game.positions.clone();
        for (ending, condition) in endings.iter().zip(rules.endings.iter().flatten()) {
            let here = game.holds(condition, &[])?.and(&game.open, budget)?;
            game.open = game.open.and(&here.not(), budget)?;
            game.endings.push((*ending, here));
        }
        while game.clamps().count() > 0
            && game.meaning(&game.settled(&game.coordinates(), &|_| true.into()), &[])?.1.is_some()
        {
            if game.passes == MAX_PASSES {
                return out_of_reach("clamps that go on lowering each other");
            }
            game.passes += 1;
        }
        game.prove_that_play_ends().map(|()| game)
    }

    fn clamps(&self) -> impl Iterator<Item = (usize, &'a Term)> + use<'a> {
        self.rules.clamps.iter().filter_map(|(axis, bound)| Some((*axis, bound.as_ref().ok()?)))
    }

    fn coordinates(&self) -> Vec<Term> {
        self.x.iter().copied().map(Term::Var).collect()
    }

    /// Where a term holds, and where it fails if it ever does.
    fn meaning(&self, term: &Term, known: &[(Callee, Automaton)]) -> Proof<(Relation, Option<Relation>)> {
        let found = meaning(term, known, self.budget)?.map_err(|what| Obstacle::OutOfReach(what, None))?;
        Ok((found.holds, Some(found.fails).filter(|fails| !fails.is_empty())))
    }

    /// It must not fail at any position where play goes on.
    fn holds(&self, term: &Term, known: &[(Callee, Automaton)]) -> Proof<Relation> {
        match self.meaning(term, known)? {
            (_, Some(fails)) if !fails.and(&self.open, self.budget)?.is_empty() => {
                out_of_reach("a rule that raises an error at some position")
            }
            (holds, _) => Ok(holds),
        }
    }

    /// `then` at the coordinates to which the clamps take `raw`; false if one would be negative.
    fn settled(&self, raw: &[Term], then: &dyn Fn(&[Term]) -> Term) -> Term {
        let (mut cell, mut bindings) = (raw.to_vec(), vec![]);
        for ((axis, bound), var) in (0..self.passes).flat_map(|_| self.clamps()).zip(self.free + 2 + self.x.len()..) {
            bindings.push((var, cell[axis].clone().apply(Op::Min, bound.at(&cell))));
            cell[axis] = Term::Var(var);
        }
        let is_once_enough = matches!(self.clamps().collect::<Vec<_>>()[..], [(axis, bound)] if !bound.any(&mut |term| *term == Term::Var(axis)));
        let still =
            self.clamps().filter(|_| !is_once_enough).map(|(axis, bound)| cell[axis].clone().at_most(bound.at(&cell)));
        let heart = still.fold(Term::from(true), Term::and).choose(then(&cell), Term::Fail);
        let is_natural = |term: &Term| Term::Const(0).at_most(term.clone());
        let bound = |inner: Term, (var, value): (Var, Term)| {
            Term::With(Arc::new((vec![Step::Let(var, value)], is_natural(&Term::Var(var)).and(inner))))
        };
        raw.iter().map(is_natural).fold(Term::from(true), Term::and).and(bindings.into_iter().rev().fold(heart, bound))
    }

    /// Whether the move is offered and `then` holds of the position that it reaches.
    fn lands(&self, one: &Move, then: &dyn Fn(&[Term]) -> Term) -> Term {
        let stays = |cell: &[Term]| {
            cell.iter()
                .zip(self.coordinates())
                .map(|(new, old)| new.clone().apply(Op::Equal, old))
                .fold(true.into(), Term::and)
        };
        let may_be_undone = self.clamps().count() > 0 && !self.rules.always_falls(one);
        self.settled(&one.parts[0], &|cell| {
            let is_offered = if may_be_undone { stays(&one.parts[0]).or(stays(cell).not()) } else { true.into() };
            is_offered.and(then(cell))
        })
    }

    fn some_case(one: &Move, holds: Term) -> Term {
        Term::Fold(FoldKind::Any, Arc::new((one.steps.clone(), holds)))
    }

    /// The positions with a move into a set of positions, which may also depend on the variables `extra`.
    fn reach(&self, set: &Relation, extra: &[Var]) -> Proof<Relation> {
        let (tracks, name) = ([&self.x[..], extra].concat(), Callee::predicate(0));
        let member = |cell: &[Term]| {
            Term::call(name.clone(), cell.iter().cloned().chain(extra.iter().copied().map(Term::Var)).collect())
        };
        let known = [(name.clone(), set.over(&tracks, self.budget)?)];
        // Where no move can be undone, the clamps are applied to the set once, not to each move.
        let is_shared = self.clamps().count() > 0 && self.moves.iter().all(|one| self.rules.always_falls(one));
        let known = match is_shared {
            true => [(
                name.clone(),
                self.meaning(&self.settled(&self.coordinates(), &member), &known)?.0.over(&tracks, self.budget)?,
            )],
            false => known,
        };
        let mut all = Relation::constant(false);
        for one in &self.moves {
            let lands = if is_shared { member(&one.parts[0]) } else { self.lands(one, &member) };
            all =
                all.or(&self.holds(&Game::some_case(one, lands), &known)?.and(&self.open, self.budget)?, self.budget)?;
        }
        Ok(all)
    }

    /// Every move lowers the sum of the coordinates, or lowers them in one lexicographic order.
    fn prove_that_play_ends(&self) -> Proof<()> {
        if fill_order(self.rules).1 {
            return Ok(());
        }
        let known = [(Callee::predicate(0), self.positions.over(&self.x, self.budget)?)];
        let some_move = |is_bad: &dyn Fn(&[Term]) -> Term| {
            let bad = |cell: &[Term]| Term::call(Callee::predicate(0), cell.to_vec()).and(is_bad(cell));
            self.moves.iter().try_fold(false, |found, one| {
                Ok::<_, Obstacle>(
                    found
                        || !self
                            .holds(&Game::some_case(one, self.lands(one, &bad)), &known)?
                            .and(&self.open, self.budget)?
                            .is_empty(),
                )
            })
        };
        let sum = |cell: &[Term]| cell.iter().cloned().fold(Term::Const(0), |sum, term| sum.apply(Op::ADD, term));
        if !some_move(&|cell| sum(&self.coordinates()).at_most(sum(cell)))? {
            return Ok(());
        }
        // A coordinate can come next if no move that keeps the earlier ones raises it.
        let mut order: Vec<Var> = vec![];
        let keeps = |order: &[Var], cell: &[Term]| {
            order.iter().map(|&axis| cell[axis].clone().apply(Op::Equal, Term::Var(axis))).fold(true.into(), Term::and)
        };
        for _ in &self.x {
            for &axis in &self.x {
                if !order.contains(&axis)
                    && !some_move(&|cell| keeps(&order, cell).and(cell[axis].clone().at_most(Term::Var(axis)).not()))?
                {
                    order.push(axis);
                }
            }
        }
        if order.len() == self.x.len() && !some_move(&|cell| keeps(&order, cell))? {
            return Ok(());
        }
        out_of_reach(
            "a game in which play may not end: its moves lower neither the sum of the coordinates nor one lexicographic order",
        )
    }
}
