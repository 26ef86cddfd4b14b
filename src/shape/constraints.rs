//! What `clamp` and `require` do to a move, as terms. Native code and the prover both take it from here.

use super::rules::{Constraint, Move, Rules};
use super::term::{Op, Step, Term, Var};

/// Steps that lead from the target of a move to the position where it lands. They have a case just if there is one.
pub struct Landing {
    pub steps: Vec<Step>,
    /// The next variable that nothing uses.
    pub free: Var,
    /// How often the clamps are applied in turn. The steps fail where that is not enough.
    pub passes: usize,
}

impl Landing {
    fn bind(&mut self, term: Term) -> Term {
        self.steps.push(Step::Let(self.free, term));
        self.free += 1;
        Term::Var(self.free - 1)
    }

    /// Where the condition does not hold, the move is not offered, or else is an error.
    fn demand(&mut self, condition: Term, is_error: bool) {
        self.steps.push(Step::If(if is_error { condition.choose(true.into(), Term::Fail) } else { condition }));
    }
}

/// The constraints must all be within reach.
impl Rules {
    pub fn clamps(&self) -> impl Iterator<Item = (Var, &Term)> {
        self.constraints.iter().filter_map(|constraint| Some((constraint.clamps?, constraint.term.as_ref().ok()?)))
    }

    /// The conditions that every position meets.
    pub fn conditions(&self) -> impl Iterator<Item = Term> {
        self.constraints.iter().flat_map(Constraint::condition)
    }

    fn demand_natural(&self, axis: Var, coordinate: &Term, is_error: bool, landing: &mut Landing) {
        if self.vars[axis].low == 0 {
            landing.demand(Term::Const(0).at_most(coordinate.clone()), is_error);
        }
    }

    /// Whether one pass of the clamps is sure to be enough.
    pub fn clamps_at_once(&self) -> bool {
        self.clamps().count() <= 1 && self.clamps().all(|(axis, bound)| !bound.reads(axis))
    }

    /// The coordinates to which the clamps take a cell. `require` is not tested.
    pub fn clamp(&self, raw: &[Term], landing: &mut Landing) -> Vec<Term> {
        raw.iter().enumerate().for_each(|(axis, term)| self.demand_natural(axis, term, false, landing));
        let mut cell = raw.to_vec();
        for (axis, bound) in (0..landing.passes).flat_map(|_| self.clamps()) {
            cell[axis] = landing.bind(cell[axis].clone().apply(Op::Min, bound.at(&cell)));
            self.demand_natural(axis, &cell[axis], false, landing);
        }
        for (axis, bound) in self.clamps().filter(|_| !self.clamps_at_once()) {
            landing.demand(cell[axis].clone().at_most(bound.at(&cell)), true);
        }
        cell
    }

    /// The positions where a move lands. A caller that knows which cells are positions need not test `require`.
    pub fn land(&self, one: &Move, tests_require: bool, landing: &mut Landing) -> Vec<Vec<Term>> {
        let bind_all = |part: &Vec<Term>| part.iter().map(|term| landing.bind(term.clone())).collect();
        let raw: Vec<Vec<Term>> = one.parts.iter().map(bind_all).collect();
        let mut cells = raw.clone();
        for cell in &mut cells {
            // A target that is built of positions is not clamped: each must exist as it is.
            if one.is_built {
                cell.iter().enumerate().for_each(|(axis, term)| self.demand_natural(axis, term, true, landing));
            } else {
                *cell = self.clamp(cell, landing);
            }
            let tested = self.constraints.iter().filter(|its| one.is_built || (tests_require && its.clamps.is_none()));
            tested
                .flat_map(Constraint::condition)
                .for_each(|condition| landing.demand(condition.at(cell), one.is_built));
        }
        // A move that a clamp undoes is not offered.
        if let ([raw], [cell]) = (&raw[..], &cells[..])
            && raw != cell
            && !self.always_falls(one)
        {
            let is_same = |(axis, term): (Var, &Term)| term.clone().apply(Op::Equal, Term::Var(axis));
            let stays = |cell: &[Term]| cell.iter().enumerate().map(is_same).fold(true.into(), Term::and);
            landing.demand(stays(raw).or(stays(cell).not()), false);
        }
        cells
    }
}
