//! The rules of a game with integer coordinates, as terms. The entries of a list count as coordinates.

use super::interval::Interval;
use super::linear::Linear;
use super::term::{Step, Term, Var};
use crate::base::Span;

/// With no more moves than this, every Grundy value has a bit in a word.
const FEW_MOVES: u64 = 61;

/// One part of the rules, or the place of what keeps it from having an integer form.
pub type Part<T> = Result<T, Span>;

#[derive(Clone)]
pub struct Rules {
    /// The number of integers in a position. The free parameters of a family come last among them.
    pub arity: usize,
    pub vars: Vec<Interval>,
    /// For each rule that moves, the nests that unrolling made of it.
    pub moves: Vec<Part<Vec<Move>>>,
    /// The clamps, then the `require`s.
    pub constraints: Vec<Constraint>,
    pub endings: Vec<Part<Term>>,
    pub goals: Vec<Part<Term>>,
}

/// A `require` with its condition, or a `clamp` with its bound.
#[derive(Clone)]
pub struct Constraint {
    /// The coordinate that a clamp bounds.
    pub clamps: Option<Var>,
    pub term: Part<Term>,
}

impl Constraint {
    /// What it says of every position.
    pub fn condition(&self) -> Part<Term> {
        let term = self.term.clone()?;
        Ok(self.clamps.map_or(term.clone(), |axis| Term::Var(axis).at_most(term)))
    }
}

#[derive(Clone)]
pub struct Move {
    pub steps: Vec<Step>,
    /// The coordinates of each position of the target, before any clamp.
    pub parts: Vec<Vec<Term>>,
    /// The target was built of positions, so it is an error, not a move withheld, if one does not exist.
    pub is_built: bool,
    /// The condition of its `again`.
    pub again: Option<Term>,
    /// Quicker steps with the same cases, from [`Rules::with_listed_turns`].
    pub listed: Option<Vec<Step>>,
}

impl Move {
    /// With `map` of each of its terms.
    pub fn mapped(&self, map: &dyn Fn(&Term) -> Term) -> Move {
        Move {
            steps: self.steps.iter().map(|step| step.mapped(map)).collect(),
            parts: self.parts.iter().map(|part| part.iter().map(map).collect()).collect(),
            is_built: self.is_built,
            again: self.again.as_ref().map(map),
            listed: None,
        }
    }

    /// With another number for each variable.
    pub fn renamed(&self, new: &dyn Fn(Var) -> Var) -> Move {
        Move {
            steps: self.steps.iter().map(|step| step.renamed(new)).collect(),
            ..self.mapped(&|term| term.renamed(new))
        }
    }

    pub fn steps_for_code(&self) -> &[Step] {
        self.listed.as_ref().unwrap_or(&self.steps)
    }
}

impl Rules {
    /// With `of_move` of each move, and `map` of each other term.
    pub fn changed(&self, of_move: &dyn Fn(&Move) -> Move, map: &dyn Fn(&Term) -> Term) -> Rules {
        let part = |part: &Part<Term>| part.as_ref().map(map).map_err(|span| *span);
        let rule = |rule: &Part<Vec<Move>>| Ok(rule.as_ref().map_err(|span| *span)?.iter().map(of_move).collect());
        Rules {
            arity: self.arity,
            vars: self.vars.clone(),
            moves: self.moves.iter().map(rule).collect(),
            constraints: self.constraints.iter().map(|its| Constraint { term: part(&its.term), ..*its }).collect(),
            endings: self.endings.iter().map(part).collect(),
            goals: self.goals.iter().map(part).collect(),
        }
    }

    /// With `map` of each of its terms.
    pub fn mapped(&self, map: &dyn Fn(&Term) -> Term) -> Rules {
        self.changed(&|one| one.mapped(map), map)
    }

    pub fn each_move(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter().flatten().flatten()
    }

    /// Those of the moves, the constraints and the endings.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let moves =
            self.each_move().flat_map(|one| one.steps.iter().flat_map(Step::terms).chain(one.parts.iter().flatten()));
        moves.chain(self.constraints.iter().map(|constraint| &constraint.term).chain(&self.endings).flatten())
    }

    /// Every move, if all are within reach.
    pub fn all_moves(&self) -> Part<Vec<&Move>> {
        let nests: Part<Vec<&Vec<Move>>> = self.moves.iter().map(|rule| rule.as_ref().map_err(|span| *span)).collect();
        Ok(nests?.into_iter().flatten().collect())
    }

    /// The place of the first part that has no integer form.
    pub fn out_of_reach(&self) -> Option<Span> {
        self.all_moves().err().or_else(|| self.bounds_out_of_reach())
    }

    /// The same among the constraints and the endings.
    pub fn bounds_out_of_reach(&self) -> Option<Span> {
        self.constraints.iter().map(|its| &its.term).chain(&self.endings).find_map(|term| term.as_ref().err().copied())
    }

    /// Upper bounds on natural coordinates, lowered to what the clamps allow.
    pub fn clamped(&self, bounds: &[Option<usize>]) -> Vec<Option<usize>> {
        let (mut vars, mut bounds) = (self.vars.clone(), bounds.to_vec());
        for (var, bound) in vars.iter_mut().zip(&bounds) {
            *var = bound.map_or(*var, |bound| Interval::new(0, bound as i128));
        }
        for (axis, term) in self.constraints.iter().filter_map(|its| Some((its.clamps?, its.term.as_ref().ok()?))) {
            bounds[axis] = bounds[axis].map(|bound| term.proved_interval(&vars).high.clamp(0, bound as i128) as usize);
        }
        bounds
    }

    pub fn has_constraints(&self) -> bool {
        self.constraints.iter().any(|constraint| constraint.condition() != Ok(true.into()))
    }

    /// Whether the move surely leads to one position. A function that is not inlined may give a list of heaps.
    pub fn never_splits(&self, one: &Move) -> bool {
        matches!(&one.parts[..], [part] if part.len() > 1 || part[0].is_integral(&self.vars))
    }

    /// Whether a position has only a few moves, each to one position.
    pub fn has_few_moves(&self) -> bool {
        self.all_moves().is_ok_and(|moves| {
            moves.iter().all(|one| !one.is_built && self.never_splits(one))
                && moves.iter().map(|one| self.most_cases(one)).fold(0, u64::saturating_add) <= FEW_MOVES
        })
    }

    /// At least as many as the cases of the move at any position.
    pub fn most_cases(&self, one: &Move) -> u64 {
        let turns = |(place, step): (usize, &Step)| match step {
            Step::Range { first, last, .. } => Linear::difference(last, first)
                .and_then(|span| u64::try_from(span.upper_bound(&one.steps[..place], &self.vars).max(0) + 1).ok())
                .unwrap_or(u64::MAX),
            Step::Among(_, items) => items.len() as u64,
            Step::If(_) | Step::Let(..) => 1,
        };
        one.steps.iter().enumerate().map(turns).fold(1, u64::saturating_mul)
    }

    pub fn can_fail(&self, one: &Move) -> bool {
        one.steps.iter().flat_map(Step::terms).chain(one.parts.iter().flatten()).any(|term| term.can_fail(&self.vars))
    }
}
