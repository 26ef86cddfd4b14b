//! Terms that look their arguments up: in a list, or in the automaton of a callee.

use num_bigint::BigUint;

use super::cases::{Case, Cases, MOST_CASES};
use super::{Meaning, Reader, graph};
use crate::base::Result;
use crate::prove::sum::{Sum, Test};
use crate::prove::{Automaton, Proof, Relation, out_of_reach};
use crate::shape::{Callee, Term, Var};

/// The natural whose `Sum::signed` is the number, if the number has that sign.
fn magnitude(number: i64, is_negative: bool) -> Option<BigUint> {
    BigUint::try_from(if is_negative { !number } else { number }).ok()
}

impl Reader<'_> {
    fn listed(&self, vars: &[Var], tuples: impl Iterator<Item = Vec<BigUint>>) -> Result<Relation> {
        Relation::of(
            &Automaton::listing(self.logic.digits, vars.len(), &Vec::from_iter(tuples), self.logic)?,
            vars,
            self.logic,
        )
    }

    /// Where `Sum::signed` of the variable is one of the items.
    fn one_of(&self, var: Var, is_negative: bool, items: &[i64]) -> Result<Relation> {
        self.listed(&[var], items.iter().filter_map(|&item| Some(vec![magnitude(item, is_negative)?])))
    }

    pub(super) fn membership(&mut self, item: &Term, items: &[i64]) -> Proof<Meaning> {
        let value = self.value(item)?;
        let mut holds = Relation::constant(false);
        for is_negative in [false, true] {
            if items.iter().any(|&item| (item < 0) == is_negative) {
                let (var, case) = self.named(&value.cases, is_negative)?;
                holds = holds.or(&case.meets(&self.one_of(var, is_negative, items)?, self.logic)?, self.logic)?;
            }
        }
        Ok(Meaning { holds, fails: value.fails })
    }

    /// The turns of a loop over a list. A short one is unrolled, so that its variable may be a factor or a divisor.
    pub(super) fn among(&mut self, items: &[i64]) -> Result<Cases> {
        let mut cases = vec![];
        if items.len() <= MOST_CASES {
            cases.extend(items.iter().map(|&item| Case::new(Relation::constant(true), Sum::constant(item.into()))));
        } else {
            let var = self.fresh();
            for is_negative in [false, true] {
                let guard = self.one_of(var, is_negative, items)?;
                cases.push(Case { guard, sum: Sum::signed(var, is_negative), hidden: vec![var] });
            }
        }
        Ok(Cases { cases, fails: Relation::constant(false) })
    }

    pub(super) fn item(&mut self, index: &Term, items: &[i64]) -> Proof<Cases> {
        let index = self.value(index)?;
        let outside = self.union(&index.cases, |sum| {
            let is_past = sum.shifted(-(items.len() as i128))?.is(Test::Negative, self.logic)?.not();
            is_past.or(&sum.is(Test::Negative, self.logic)?, self.logic)
        })?;
        let ((place, named), var) = (self.named(&index.cases, false)?, self.fresh());
        let mut cases = vec![];
        for is_negative in [false, true] {
            let entry = |(place, &item): (usize, &i64)| Some(vec![place.into(), magnitude(item, is_negative)?]);
            let table = self.listed(&[place, var], items.iter().enumerate().filter_map(entry))?;
            let guard = named.meets(&table, self.logic)?;
            cases.push(Case { guard, sum: Sum::signed(var, is_negative), hidden: vec![var] });
        }
        Ok(Cases { cases, fails: outside.or(&index.fails, self.logic)? })
    }

    /// Where the callee's automaton accepts the arguments, followed by `result` if there is one.
    pub(super) fn call(&mut self, callee: &Callee, arguments: &[Term], result: Option<Var>) -> Proof<Meaning> {
        let tracks = arguments.len() + usize::from(result.is_some());
        let digital;
        let automaton = match (callee, self.known.iter().find(|(own, known)| own == callee && known.tracks == tracks)) {
            (_, Some((_, automaton))) => automaton,
            (Callee::Digital(function), _) => {
                digital = graph(*function, self.logic)?;
                &digital
            }
            (Callee::Function { function, .. }, _) => {
                return out_of_reach(format!("the call of `{}`", function.brief()));
            }
            (Callee::Grundy(_), _) => return out_of_reach("a call of `grundy`"),
            (Callee::Score(..), _) => return out_of_reach("a call of `score`"),
            (Callee::Remoteness(_), _) => return out_of_reach("a call of `remoteness`"),
            (Callee::Recursion, _) => return out_of_reach("a recursion"),
            (Callee::Outcome(_) | Callee::Starter(..), _) => return out_of_reach("a call of `outcome`"),
            (Callee::Rewritten { .. } | Callee::Label(_), _) => return out_of_reach("a question about a game"),
        };
        let (mut vars, mut cases, mut fails) = (vec![], vec![], Relation::constant(false));
        for argument in arguments {
            let value = self.value(argument)?;
            let (var, case) = self.named(&value.cases, false)?;
            vars.push(var);
            cases.push(case);
            fails = fails.or(&value.fails, self.logic)?;
        }
        vars.extend(result);
        let accepted = Relation::of(automaton, &vars, self.logic)?;
        Ok(Meaning { holds: cases.iter().try_fold(accepted, |rest, case| case.meets(&rest, self.logic))?, fails })
    }

    /// The value of a callee that is known by its graph.
    pub(super) fn result(&mut self, callee: &Callee, arguments: &[Term]) -> Proof<Cases> {
        let var = self.fresh();
        let Meaning { holds: guard, fails } = self.call(callee, arguments, Some(var))?;
        let fails = guard.exists(&[var], self.logic)?.not().or(&fails, self.logic)?;
        Ok(Cases { cases: vec![Case { guard, sum: Sum::var(var), hidden: vec![var] }], fails })
    }
}
