//! Where a move lands, as terms, for the code of tables and for the prover.

use std::convert::Infallible;

use super::rules::{Constraint, Move, Rules};
use super::term::{Op, Step, Term, Var};
use crate::ir::Arrival;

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
        self.steps.push(if is_error { Step::demanding(condition) } else { Step::If(condition) });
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
        self.clamps().all(|(_, bound)| self.clamps().all(|(axis, _)| !bound.reads(axis)))
    }

    /// The coordinates to which the clamps take a cell.
    pub fn clamp(&self, raw: &[Term], tests_require: bool, landing: &mut Landing) -> Vec<Term> {
        raw.iter().enumerate().for_each(|(axis, term)| self.demand_natural(axis, term, false, landing));
        let (clamps, mut arrival) = (self.clamps().count(), Terms { rules: self, cell: raw.to_vec(), landing });
        let Ok(_) = arrival.land(clamps, if tests_require { self.constraints.len() - clamps } else { 0 });
        arrival.cell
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
                self.conditions().for_each(|condition| landing.demand(condition.at(cell), true));
            } else {
                *cell = self.clamp(cell, tests_require, landing);
            }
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

struct Terms<'a> {
    rules: &'a Rules,
    cell: Vec<Term>,
    landing: &'a mut Landing,
}

impl Arrival for Terms<'_> {
    type Stop = Infallible;

    fn clamp(&mut self, index: usize) -> Result<bool, Infallible> {
        let Terms { rules, cell, landing } = self;
        let Some((axis, bound)) = rules.clamps().nth(index) else { return Ok(false) };
        cell[axis] = landing.bind(cell[axis].clone().apply(Op::Min, bound.at(cell)));
        rules.demand_natural(axis, &cell[axis], false, landing);
        Ok(true)
    }

    fn may_repeat(&mut self, passes: usize) -> Result<bool, Infallible> {
        let Terms { rules, cell, landing } = self;
        let is_last = passes >= landing.passes;
        for (axis, bound) in rules.clamps().filter(|_| is_last && !rules.clamps_at_once()) {
            landing.demand(cell[axis].clone().at_most(bound.at(cell)), true);
        }
        Ok(!is_last)
    }

    fn require(&mut self, index: usize) -> Result<(), Infallible> {
        let condition = self.rules.conditions().nth(self.rules.clamps().count() + index);
        condition.into_iter().for_each(|condition| self.landing.demand(condition.at(&self.cell), false));
        Ok(())
    }
}
