//! Respells rules, so that the way in which they were written does not decide their engine.

use super::interval::Interval;
use super::linear::Linear;
use super::rules::{Constraint, Move, Rules};
use super::term::{ENDLESS, Op, Step, Term, Var};

impl Rules {
    /// `for t in 1..x if t <= y` becomes `for t in 1..min(x, y)`.
    pub fn turn_filters_into_bounds(&mut self) {
        for one in self.moves.iter_mut().flatten().flatten() {
            for place in (0..one.steps.len()).rev() {
                while let Some(tighter) = tightened(&one.steps[place..], &self.vars) {
                    one.steps.splice(place..place + 2, tighter);
                }
            }
        }
    }

    /// `require y <= b` becomes `clamp y <= b`, if each move keeps to the bound, as by `min(y, b)`, and falls without that.
    /// The first constraint must be written so.
    pub(super) fn turn_requirement_into_clamp(&mut self) -> Option<()> {
        let Ok(Term::Apply(Op::AtMost, pair)) = self.constraints.first()?.term.clone() else { return None };
        let [Term::Var(axis), ref bound] = *pair else { return None };
        (!bound.reads(axis) && !bound.can_fail(&self.vars)).then_some(())?;
        let unclamped = |one: &Move| {
            let ([target], false) = (&one.parts[..], one.is_built || self.can_fail(one)) else { return None };
            let (there, mut raw) = (bound.at(target), one.clone());
            match &target[axis] {
                Term::Apply(Op::Min, sides) if let Some(side) = sides.iter().position(|side| *side == there) => {
                    raw.parts[0][axis] = sides[1 - side].clone()
                }
                _ => (there == *bound).then_some(())?,
            }
            self.always_falls(&raw).then_some(raw)
        };
        let moves = self.moves.iter().map(|rule| rule.as_ref().ok()?.iter().map(unclamped).collect::<Option<_>>());
        self.moves = moves.map(|rule| rule.map(Ok)).collect::<Option<_>>()?;
        self.constraints[0] = Constraint { clamps: Some(axis), term: Ok(bound.clone()) };
        Some(())
    }
}

/// What replaces a range and the filter after it, if a part of the filter is a bound.
fn tightened(steps: &[Step], vars: &[Interval]) -> Option<Vec<Step>> {
    let [Step::Range { var, first, last }, Step::If(filter), ..] = steps else { return None };
    let mut parts = filter.conjuncts();
    // A part may move ahead only of those that cannot fail.
    let mut movable = parts.iter().take_while(|part| *last != ENDLESS && !part.can_fail(vars)).enumerate();
    let (place, (is_upper, bound)) = movable.find_map(|(place, part)| Some((place, bound_on(*var, part)?)))?;
    parts.remove(place);
    let (var, first, last) = (*var, first.clone(), last.clone());
    let range = match is_upper {
        true => Step::Range { var, first, last: last.apply(Op::Min, bound) },
        false => Step::Range { var, first: first.apply(Op::Max, bound), last },
    };
    Some([range].into_iter().chain(parts.into_iter().cloned().reduce(Term::and).map(Step::If)).collect())
}

/// The bound that a linear inequality puts on a variable, and whether it is an upper one.
fn bound_on(var: Var, condition: &Term) -> Option<(bool, Term)> {
    let Term::Apply(Op::AtMost, pair) = condition else { return None };
    let slack = Linear::difference(&pair[1], &pair[0])?;
    let (factor, rest) = (slack.coefficient(var), slack.replacing(&Term::Var(var), &Linear::default())?.term());
    (factor != 0 && !rest.reads(var)).then_some(())?;
    // k·t + r ≥ 0 says t ≥ −⌊r / k⌋, and r − k·t ≥ 0 says t ≤ ⌊r / k⌋.
    let quotient = rest.apply(Op::DIVIDE, Term::Const(factor.checked_abs()?));
    Some(if factor < 0 { (true, quotient) } else { (false, quotient.negated()) })
}
