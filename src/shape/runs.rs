//! Recognises a game on one heap in which each rule reaches a run of smaller heaps, as `subtract 1..n // 3` does.

use super::interval::FAR;
use super::linear::Linear;
use super::rules::{Move, Rules};
use super::term::{Step, Term};

impl Rules {
    /// The first and the last heap of each run, as terms in the heap. None unless some run grows without bound.
    pub fn runs(&self) -> Option<Vec<[Term; 2]>> {
        (self.arity == 1 && !self.has_constraints() && self.endings.is_empty()).then_some(())?;
        let runs: Vec<[Term; 2]> =
            self.all_moves().ok()?.into_iter().map(|one| self.run(one)).collect::<Option<_>>()?;
        let grows = |[first, last]: &[Term; 2]| {
            Linear::difference(last, first).is_some_and(|length| length.upper_bound(&[], &self.vars) >= FAR)
        };
        runs.iter().any(grows).then_some(runs)
    }

    fn run(&self, one: &Move) -> Option<[Term; 2]> {
        let ([target], false) = (&one.parts[..], one.is_built || self.can_fail(one)) else { return None };
        let (var, first, last) = match &one.steps[..] {
            [] => return Some([target[0].clone(), target[0].clone()]),
            [Step::Range { var, first, last }] => (*var, first, last),
            _ => return None,
        };
        let heap = Linear::of(&target[0])?;
        let at = |turn: &Term| {
            let end = heap.replacing(&Term::Var(var), &Linear::of(turn)?)?.term();
            (!end.reads(var)).then_some(end)
        };
        match heap.coefficient(var) {
            1 => Some([at(first)?, at(last)?]),
            -1 => Some([at(last)?, at(first)?]),
            _ => None,
        }
    }
}
