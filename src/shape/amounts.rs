//! A loop over the amount that a move adds or takes, as a loop over the value that it leaves.

use super::linear::Linear;
use super::rules::Move;
use super::term::{Op, Step, Term, Var};

impl Move {
    /// The same move, in which this loop's variable is the new value of an entry; and the place of that entry.
    pub fn over_new_value(&self, var: Var) -> Option<(Var, Move)> {
        let place = self.steps.iter().position(|step| step.loop_variable() == Some(var) && !step.is_endless())?;
        let Step::Range { first, last, .. } = &self.steps[place] else { return None };
        let is_inner = |other: &Var| self.steps[place..].iter().any(|step| step.bound_variable() == Some(*other));
        // The entry is ±var + rest, so the turns correspond one to one.
        let (axis, sign, rest) = self.parts[0].iter().enumerate().find_map(|(axis, entry)| {
            let linear = Linear::of(entry).filter(|_| !entry.may_fail())?;
            let (sign, rest) = (linear.coefficient(var), linear.replacing(&Term::Var(var), &Linear::default())?);
            (sign.abs() == 1 && !rest.term().free_variables().iter().any(is_inner)).then_some((axis, sign, rest))
        })?;
        let amount = [(var, Linear::var(var).plus(-1, &rest)?.times(sign)?.term())];
        let entry = |amount: &Term| rest.term().apply(if sign > 0 { Op::ADD } else { Op::SUBTRACT }, amount.clone());
        let [first, last] = if sign > 0 { [first, last] } else { [last, first] }.map(entry);
        let mut one = self.mapped(&|term| term.given(&amount));
        (one.steps[place], one.parts[0][axis]) = (Step::Range { var, first, last }, Term::Var(var));
        Some((axis, one))
    }
}
