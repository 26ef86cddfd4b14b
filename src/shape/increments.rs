//! Recognises a coordinate that only bounds a loop, as the last take does in Fibonacci Nim.
//!
//! A cell of a table then has all the options of its neighbour before it in the row, and a few more.

use super::rules::{Move, Rules};
use super::term::{Op, Step, Term, Var};

impl Rules {
    /// The rules that give only the options which the cell before, along this axis, does not have. They fail where
    /// that cell has one more. Rules that are not `wanted` stay as they are.
    pub fn increments(&self, axis: Var, wanted: &[bool]) -> Option<Rules> {
        (self.arity > 1 && self.constraints.is_empty() && self.endings.is_empty() && wanted.contains(&true))
            .then_some(())?;
        let mut rules = self.clone();
        for (rule, _) in rules.moves.iter_mut().zip(wanted).filter(|(_, is_wanted)| **is_wanted) {
            rule.as_mut().ok()?.iter_mut().try_for_each(|one| increment(one, axis))?;
        }
        Some(rules)
    }
}

fn increment(one: &mut Move, axis: Var) -> Option<()> {
    let starts_row = Term::Var(axis).apply(Op::Equal, Term::Const(0));
    let bounded = one.steps.iter().position(|step| step.terms().iter().any(|term| term.reads(axis)));
    let later = one.steps[bounded.map_or(0, |place| place + 1)..].iter().flat_map(Step::terms);
    later.chain(one.parts.iter().flatten()).all(|term| !term.reads(axis)).then_some(())?;
    let Some(place) = bounded else {
        one.steps.insert(0, Step::If(starts_row));
        return Some(());
    };
    let Step::Range { first, last, .. } = &mut one.steps[place] else { return None };
    (!first.reads(axis)).then_some(())?;
    let before = last.mapped(&|term| (*term == Term::Var(axis)).then(|| Term::Var(axis).plus(-1)));
    let grows = starts_row.clone().or(before.clone().at_most(last.clone())).choose(true.into(), Term::Fail);
    *first = first.clone().apply(Op::Max, starts_row.choose(first.clone(), before.plus(1)));
    one.steps.insert(place, Step::If(grows));
    Some(())
}
