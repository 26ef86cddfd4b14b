//! The value of a term, as sums that each apply on a set of their own.

use super::{Meaning, Reader};
use crate::base::Result;
use crate::prove::logic::Logic;
use crate::prove::relation::Relation;
use crate::prove::sum::{Sum, Test};
use crate::shape::Var;

// A value that outgrows one of these bounds is replaced by one fresh variable.
pub const MOST_CASES: usize = 8;
const MOST_HIDDEN: usize = 2;
const MOST_OCCURRENCES: usize = 24;

/// The values of `sum` for all the values of the `hidden` variables that meet `guard`.
#[derive(Clone)]
pub struct Case {
    pub guard: Relation,
    pub sum: Sum,
    pub hidden: Vec<Var>,
}

/// Outside `fails`, a term's cases together give exactly one number, and a loop's give one for each turn.
pub struct Cases {
    pub cases: Vec<Case>,
    pub fails: Relation,
}

impl Case {
    pub fn new(guard: Relation, sum: Sum) -> Case {
        Case { guard, sum, hidden: vec![] }
    }

    /// Where it applies and `condition`, which may mention the hidden variables, holds.
    pub fn meets(&self, condition: &Relation, logic: &Logic) -> Result<Relation> {
        self.guard.and(condition, logic)?.exists(&self.hidden, logic)
    }

    /// Under a further guard, which has hidden variables of its own.
    pub fn within(&self, guard: &Relation, hidden: &[Var], logic: &Logic) -> Result<Case> {
        let guard = self.guard.and(guard, logic)?;
        Ok(Case { guard, sum: self.sum.clone(), hidden: [&self.hidden, hidden].concat() })
    }
}

impl From<Sum> for Cases {
    fn from(sum: Sum) -> Cases {
        Cases { cases: vec![Case::new(Relation::constant(true), sum)], fails: Relation::constant(false) }
    }
}

impl From<Meaning> for Cases {
    fn from(Meaning { holds, fails }: Meaning) -> Cases {
        Cases { cases: vec![Case::new(holds.not(), Sum::constant(0)), Case::new(holds, Sum::constant(1))], fails }
    }
}

impl Reader<'_> {
    /// Where the sum of some case meets a condition.
    pub(super) fn union(&self, cases: &[Case], condition: impl Fn(&Sum) -> Result<Relation>) -> Result<Relation> {
        cases.iter().try_fold(Relation::constant(false), |union, case| {
            union.or(&case.meets(&condition(&case.sum)?, self.logic)?, self.logic)
        })
    }

    pub(super) fn passing(&self, cases: &[Case], test: Test) -> Result<Relation> {
        self.union(cases, |sum| sum.is(test, self.logic))
    }

    /// The values of one sign, as a case whose sum is `Sum::signed` of the variable that is given with it.
    pub(super) fn named(&mut self, cases: &[Case], is_negative: bool) -> Result<(Var, Case)> {
        if let ([case], false) = (cases, is_negative)
            && let Some(var) = case.sum.as_var()
        {
            return Ok((var, case.clone()));
        }
        let var = self.fresh();
        let sum = Sum::signed(var, is_negative);
        let guard = self.union(cases, |own| match is_negative && own.is_natural() {
            true => Ok(Relation::constant(false)),
            false => own.plus(-1, &sum)?.is(Test::Zero, self.logic),
        })?;
        Ok((var, Case { guard, sum, hidden: vec![var] }))
    }

    /// The same value in few cases, none empty, which hide only variables that their sums need.
    pub(super) fn tidied(&mut self, value: Cases) -> Result<Cases> {
        let mut cases: Vec<Case> = vec![];
        for Case { guard, sum, hidden } in value.cases.into_iter().filter(|case| !case.guard.is_empty()) {
            let vars = sum.vars();
            let (hidden, idle): (Vec<_>, Vec<_>) = hidden.into_iter().partition(|var| vars.contains(var));
            let guard = guard.exists(&idle, self.logic)?;
            match cases.iter_mut().find(|case| case.sum == sum && case.hidden == hidden) {
                Some(case) => case.guard = case.guard.or(&guard, self.logic)?,
                None => cases.push(Case { guard, sum, hidden }),
            }
        }
        let is_large = |case: &Case| case.hidden.len() > MOST_HIDDEN || case.sum.vars().len() > MOST_OCCURRENCES;
        if cases.len() > MOST_CASES || cases.iter().any(is_large) {
            cases = vec![self.named(&cases, false)?.1, self.named(&cases, true)?.1];
            cases.retain(|case| !case.guard.is_empty());
        }
        Ok(Cases { cases, fails: value.fails })
    }
}
