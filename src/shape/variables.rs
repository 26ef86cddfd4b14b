//! The variables that terms read, and what may be put in their place.

use super::term::{Callee, Op, Step, Term, Var};

impl Term {
    /// Those that it reads and does not bind, in the order in which they appear.
    pub fn free_variables(&self) -> Vec<Var> {
        let mut free = vec![];
        self.gather_free(&mut vec![], &mut free);
        free
    }

    fn gather_free(&self, bound: &mut Vec<Var>, free: &mut Vec<Var>) {
        match self {
            Term::Var(var) if !bound.contains(var) && !free.contains(var) => free.push(*var),
            Term::With(scope) | Term::Fold(_, scope) => {
                let outer = bound.len();
                for step in &scope.0 {
                    step.terms().into_iter().for_each(|term| term.gather_free(bound, free));
                    bound.extend(step.bound_variable());
                }
                scope.1.gather_free(bound, free);
                bound.truncate(outer);
            }
            _ => self.children().into_iter().for_each(|child| child.gather_free(bound, free)),
        }
    }

    /// A variable above all that it reads or binds.
    pub fn unused_variable(&self) -> Var {
        let unused = std::cell::Cell::new(0);
        self.renamed(&|var| unused.replace(unused.get().max(var + 1)));
        unused.get()
    }

    /// With a term in the place of each of these variables, none of which it binds.
    pub fn given(&self, values: &[(Var, Term)]) -> Term {
        self.mapped(&|term| values.iter().find(|(var, _)| *term == Term::Var(*var)).map(|(_, value)| value.clone()))
    }

    /// False only if no values of its variables make it raise an error.
    pub fn may_fail(&self) -> bool {
        self.any(&mut |term| match term {
            Term::Apply(Op::DIVIDE | Op::REMAINDER, pair) => !matches!(pair[1], Term::Const(1..)),
            Term::Apply(Op::POWER | Op::SHIFT_LEFT | Op::SHIFT_RIGHT, pair) => !matches!(pair[1], Term::Const(0..)),
            Term::Call(call) => !matches!(call.0, Callee::Label(_)),
            _ => matches!(term, Term::Fail | Term::Item(..) | Term::Isqrt(_) | Term::Popcount(_)),
        })
    }

    /// Its value where the condition holds. Elsewhere it fails.
    pub fn only_if(self, condition: Term) -> Term {
        condition.choose(self, Term::Fail)
    }
}

impl Step {
    /// It fails unless the condition holds.
    pub fn demanding(condition: Term) -> Step {
        Step::If(Term::from(true).only_if(condition))
    }

    pub fn free_variables(&self) -> Vec<Var> {
        self.terms().into_iter().flat_map(Term::free_variables).collect()
    }

    /// A filter for each part of its `and`, if it is one.
    pub fn conjuncts(&self) -> Vec<Step> {
        let Step::If(condition) = self else { return vec![self.clone()] };
        condition.conjuncts().into_iter().cloned().map(Step::If).collect()
    }

    /// What holds of the variables after it.
    pub fn condition(&self) -> Term {
        match self {
            Step::Let(var, term) => Term::Var(*var).equals(term.clone()),
            _ => Term::from(true).in_a_turn_of(std::slice::from_ref(self)),
        }
    }
}

/// The first so many, as terms.
pub fn variables(count: usize) -> Vec<Term> {
    (0..count).map(Term::Var).collect()
}

pub fn all(conditions: impl IntoIterator<Item = Term>) -> Term {
    conditions.into_iter().fold(true.into(), Term::and)
}

pub fn any(conditions: impl IntoIterator<Item = Term>) -> Term {
    conditions.into_iter().fold(false.into(), Term::or)
}

/// That the first terms of the pairs come before the second ones, lexicographically. `if_equal` decides a tie.
pub fn precedes(pairs: impl DoubleEndedIterator<Item = (Term, Term)>, if_equal: bool) -> Term {
    pairs.rfold(if_equal.into(), |later, (a, b)| a.clone().plus(1).at_most(b.clone()).or(a.equals(b).and(later)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_difference_decides_what_precedes() {
        for (a, b) in [([1, 9], [2, 0]), ([2, 0], [1, 9]), ([1, 1], [1, 2]), ([1, 2], [1, 1]), ([3, 3], [3, 3])] {
            let pairs = || a.into_iter().zip(b).map(|(a, b)| (Term::Const(a), Term::Const(b)));
            assert!([precedes(pairs(), false), precedes(pairs(), true)] == [a < b, a <= b].map(Term::from));
        }
    }

    #[test]
    fn a_bound_variable_is_free_only_outside_its_scope() {
        let sum = |a, b| Term::Var(a).apply(Op::ADD, Term::Var(b));
        let inner = sum(1, 2).after(&[Step::Let(1, sum(3, 3))]);
        assert_eq!(inner.free_variables(), [3, 2]);
        assert_eq!(inner.apply(Op::Min, Term::Var(1)).free_variables(), [3, 2, 1]);
    }
}
