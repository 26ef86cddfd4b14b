//! Recognises a ray: every move along one direction, as far as the coordinates allow.

use super::linear::Linear;
use super::rules::{Move, Rules};
use super::term::{Op, Step, Term};

/// A longer step would need more lines than it saves.
const MAX_STEP: i64 = 64;

/// The `d` for which the move's targets are exactly the cells `x - s·d`, s ≥ 1, with no negative coordinate.
pub fn ray(rules: &Rules, one: &Move) -> Option<Vec<i64>> {
    let ([Step::Range { var, first, last }], [target]) = (&one.steps[..], &one.parts[..]) else { return None };
    if one.is_built || rules.can_fail(one) {
        return None;
    }
    let turn = Term::Var(*var);
    // The loop may walk away from the position or towards it.
    [(Linear::difference(&turn, first)?, 1), (Linear::difference(last, &turn)?, -1)].into_iter().find_map(
        |(walked, sign)| {
            let steps = walked.shifted(1)?;
            let component = |(axis, new): (usize, &Term)| {
                let fall = Linear::difference(&Term::Var(axis), new)?;
                let step =
                    fall.coefficient(*var).checked_mul(sign).filter(|step| (-MAX_STEP..=MAX_STEP).contains(step))?;
                (fall.plus(-step, &steps)?.as_constant()? == 0).then_some(step)
            };
            let direction: Vec<i64> = target.iter().enumerate().map(component).collect::<Option<_>>()?;
            reaches_the_edge(rules, &Linear::difference(last, first)?.shifted(1)?, &direction).then_some(direction)
        },
    )
}

/// Whether `length` is at least the number of steps that fit, the least ⌊xᵢ / dᵢ⌋ over the falling coordinates.
fn reaches_the_edge(rules: &Rules, length: &Linear, direction: &[i64]) -> bool {
    if let [(atom @ Term::Apply(op @ (Op::Min | Op::Max), pair), 1)] = &length.atoms[..] {
        let reaches = |side: &Term| {
            let length = Linear::of(side).and_then(|side| length.replacing(atom, &side));
            length.is_some_and(|length| reaches_the_edge(rules, &length, direction))
        };
        return if *op == Op::Min { pair.iter().all(reaches) } else { pair.iter().any(reaches) };
    }
    direction.iter().enumerate().any(|(axis, &step)| {
        (1..=step).any(|divisor| {
            let fits = Linear::of(&Term::Var(axis).apply(Op::DIVIDE, Term::Const(divisor)));
            fits.and_then(|fits| fits.plus(-1, length)).is_some_and(|short| short.upper_bound(&[], &rules.vars) <= 0)
        })
    })
}

impl Rules {
    /// Whether the game is one Nim heap.
    pub fn is_nim(&self) -> bool {
        let is_free = self.constraints.is_empty() && self.endings.is_empty();
        is_free && matches!(self.all_moves().as_deref(), Ok([only]) if ray(self, only) == Some(vec![1]))
    }

    /// A coordinate that is a Nim heap beside the rest: one rule lowers it at will, and nothing else depends on it.
    pub fn nim_heap(&self) -> Option<usize> {
        let moves = self.all_moves().ok().filter(|_| self.endings.is_empty() && self.arity > 1)?;
        (0..self.arity).find(|&axis| {
            let unit = Vec::from_iter((0..self.arity).map(|other| i64::from(other == axis)));
            let (own, others): (Vec<&Move>, _) = moves.iter().partition(|one| ray(self, one).as_ref() == Some(&unit));
            let ignores = |one: &&Move| {
                let is_apart = |(place, term): (usize, &Term)| {
                    if place == axis { *term == Term::Var(axis) } else { !term.reads(axis) }
                };
                one.parts.iter().all(|part| part.iter().enumerate().all(is_apart))
                    && !one.steps.iter().flat_map(Step::terms).any(|term| term.reads(axis))
            };
            !own.is_empty() && others.iter().all(ignores) && !self.conditions().any(|condition| condition.reads(axis))
        })
    }
}
