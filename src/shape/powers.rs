//! A loop whose variable is only an exponent, as a loop over the powers themselves. Those have an automaton.

use std::sync::Arc;

use super::linear::Linear;
use super::rules::Move;
use super::term::{Callee, Digital, ENDLESS, Op, Step, Term, Var};
use crate::builtin::Builtin;
use crate::value::Value;

pub struct Powers {
    pub base: u64,
    /// The first step is still the loop, but its variable is now the power.
    pub steps: Vec<Step>,
    pub body: Term,
    /// Where the loop's end has been dropped: the turns that might lie past it. They must be shown not to matter.
    pub beyond: Option<Term>,
}

/// The b and c for which a term is c·b^var.
fn power(term: &Term, var: Var) -> Option<(i64, i64)> {
    let (factor, base, exponent) = match term {
        Term::Apply(Op::POWER, pair) if let Term::Const(base @ 2..) = pair[0] => (1, base, &pair[1]),
        Term::Apply(Op::SHIFT_LEFT, pair) if let Term::Const(factor) = pair[0] => (factor, 2, &pair[1]),
        _ => return None,
    };
    let exponent = Linear::of(exponent)?;
    let [(Term::Var(own), stride @ 1..)] = exponent.atoms[..] else { return None };
    let raised = |times: i64| base.checked_pow(times.try_into().ok()?);
    (own == var).then_some((raised(stride)?, raised(exponent.constant)?.checked_mul(factor)?))
}

/// Whether the term has an exponent that is not constant. Only a term without labels shows what it is a power of.
pub fn has_exponent(term: &Term) -> bool {
    term.any(
        &mut |part| matches!(part, Term::Apply(Op::POWER | Op::SHIFT_LEFT, pair) if !matches!(pair[1], Term::Const(_))),
    )
}

/// Whether the steps are one loop and its filters, and the item is a power that grows with each turn.
pub fn lists_powers(steps: &[Step], item: &Term) -> bool {
    let [Step::Range { var, .. }, rest @ ..] = steps else { return false };
    rest.iter().all(|step| matches!(step, Step::If(_)))
        && power(&item.unlabelled(), *var).is_some_and(|(_, factor)| factor > 0)
}

/// None unless the first step is such a loop.
pub fn over_powers(steps: &[Step], body: &Term) -> Option<Powers> {
    let [Step::Range { var, first: Term::Const(first), last }, rest @ ..] = steps else { return None };
    let (var, inner, mut base) = (*var, Term::With(Arc::new((rest.to_vec(), body.clone()))), None);
    inner.any(&mut |term| {
        base = power(term, var).map(|(base, _)| base);
        base.is_some()
    });
    let base = base?;
    let factor = |term: &Term| power(term, var).filter(|its| its.0 == base).map(|its| Term::Const(its.1));
    if inner.mapped(&|term| factor(term).map(|_| Term::Fail)).reads(var) {
        return None;
    }
    let Term::With(inner) = inner.mapped(&|term| Some(factor(term)?.apply(Op::MULTIPLY, Term::Var(var)))) else {
        return None;
    };
    let raised = |times: i64| base.checked_pow(times.try_into().ok()?).map(Term::Const);
    let logarithm = Callee::Function { function: Value::Builtin(Builtin::Ilog), is_bool: false };
    let (last, beyond) = match last {
        _ if *last == ENDLESS => (ENDLESS, None),
        Term::Const(last) => (raised(*last)?, None),
        Term::Call(call) if call.0 == logarithm && base == 2 => {
            (Term::Const(1).at_most(call.1[0].clone()).choose(call.1[0].clone(), Term::Fail), None)
        }
        // An exponent is less than its power.
        _ => (ENDLESS, Some(last.clone().plus(2).at_most(Term::Var(var)))),
    };
    let is_power = Term::call(Callee::Digital(Digital::IsPowerOf(base as u64)), vec![Term::Var(var)]);
    let own = [Step::Range { var, first: raised(*first)?, last }, Step::If(is_power)];
    Some(Powers { base: base as u64, steps: [&own[..], &inner.0].concat(), body: inner.1.clone(), beyond })
}

impl Move {
    /// With loops over powers in place of loops over exponents, whose ends must be known not to matter.
    pub fn over_powers(&self) -> Move {
        let (mut steps, mut target) = (self.steps.clone(), Term::call(Callee::Recursion, self.parts.concat()));
        for var in self.steps.iter().filter_map(Step::loop_variable) {
            let place = steps.iter().position(|step| step.loop_variable() == Some(var)).unwrap_or(0);
            if let Some(powers) = over_powers(&steps[place..], &target) {
                steps.splice(place.., powers.steps);
                target = powers.body;
            }
        }
        Move { steps, parts: vec![target.children().into_iter().cloned().collect()], listed: None, ..self.clone() }
    }
}
