//! Cuts a count off just above the constants that it is compared with, so that an automaton can keep it.
//!
//! `count(…) < 3` becomes `min(count(…), 3) < 3`.

use std::sync::Arc;

use crate::prove::meaning::LARGEST_CAP;
use crate::shape::{Claim, FoldKind, Interval, Op, Step, Term, Var};

pub fn has_sum(term: &Term) -> bool {
    term.any(&mut |part| matches!(part, Term::Fold(FoldKind::Sum, _)))
}

/// The variables have these intervals.
pub fn with_caps(term: &Term, vars: &[Interval]) -> Term {
    if has_sum(term) { Caps { vars }.term(term) } else { term.clone() }
}

pub fn claim_with_caps(claim: &Claim) -> Claim {
    let mut vars = vec![Interval::ALL; claim.free];
    claim.variables().into_iter().for_each(|var| vars[var] = Interval::NATURAL);
    let (steps, holds) = Caps { vars: &vars }.scope(&claim.steps, &claim.holds);
    Claim { steps, holds, ..claim.clone() }
}

struct Caps<'a> {
    vars: &'a [Interval],
}

impl Caps<'_> {
    fn term(&self, term: &Term) -> Term {
        term.mapped(&|part| match part {
            Term::Apply(op @ (Op::Equal | Op::AtMost | Op::Min), pair) => {
                let [a, b] = pair.each_ref().map(|side| self.term(side));
                // From its cap on, a side compares in one way with each value of the other.
                let above = |other: &Term, is_tie_told: bool| other.interval(self.vars).high + i128::from(is_tie_told);
                let a = self.capped(&a, above(&b, *op != Op::Min));
                Some(a.clone().apply(*op, self.capped(&b, above(&a, *op == Op::Equal))))
            }
            Term::In(item, items) => {
                let cap = items.last().map_or(0, |&last| i128::from(last) + 1);
                Some(Term::In(self.capped(&self.term(item), cap).into(), items.clone()))
            }
            Term::Fold(FoldKind::Sum, scope) if scope.0.iter().all(|step| step.loop_variable().is_none()) => {
                let (steps, item) = self.scope(&scope.0, &scope.1);
                Some(steps.iter().rfold(item, |item, step| match step {
                    Step::If(condition) => condition.clone().choose(item, Term::Const(0)),
                    _ => item.after(std::slice::from_ref(step)),
                }))
            }
            Term::Fold(kind, scope) => Some(Term::Fold(*kind, self.scope(&scope.0, &scope.1).into())),
            Term::With(scope) => Some(Term::With(self.scope(&scope.0, &scope.1).into())),
            _ => None,
        })
    }

    /// A count that has a name is put in the place of each use, as each may need a cap of its own.
    fn scope(&self, steps: &[Step], body: &Term) -> (Vec<Step>, Term) {
        let (mut counts, mut kept): (Vec<(Var, Term)>, _) = (vec![], vec![]);
        for step in steps {
            match step.mapped(&|term| self.term(&term.given(&counts))) {
                Step::Let(var, count) if self.capped(&count, 1) != count => {
                    kept.extend(count.may_fail().then(|| Step::Let(var, self.capped(&count, 1))));
                    counts.push((var, count));
                }
                step => kept.push(step),
            }
        }
        (kept, self.term(&body.given(&counts)))
    }

    /// A term that is the same as this one below the cap, and is at least the cap where this one is.
    fn capped(&self, term: &Term, cap: i128) -> Term {
        let is_natural = |term: &Term| term.interval(self.vars).low >= 0;
        let same = |part: &Term| self.capped(part, cap);
        match term {
            Term::Fold(FoldKind::Sum, scope) if is_natural(term) && cap <= LARGEST_CAP.into() => {
                let (cap, steps) = (cap.max(1), scope.0.clone());
                let sum = Term::Fold(FoldKind::Sum, Arc::new((steps, self.capped(&scope.1, cap))));
                sum.apply(Op::Min, Term::Const(cap as i64))
            }
            Term::Apply(Op::Min, pair) if let [Term::Fold(FoldKind::Sum, _), Term::Const(_)] = **pair => term.clone(),
            Term::Apply(op @ (Op::ADD | Op::SUBTRACT), pair) if let Term::Const(shift) = pair[1] => {
                let shift = if *op == Op::ADD { i128::from(shift) } else { -i128::from(shift) };
                self.capped(&pair[0], cap - shift).apply(*op, pair[1].clone())
            }
            Term::Apply(Op::ADD, pair) if pair.iter().all(is_natural) => same(&pair[0]).apply(Op::ADD, same(&pair[1])),
            Term::Apply(op @ (Op::Min | Op::Max), pair) => same(&pair[0]).apply(*op, same(&pair[1])),
            Term::If(parts) => parts[0].clone().choose(same(&parts[1]), same(&parts[2])),
            Term::With(scope) => Term::With(Arc::new((scope.0.clone(), same(&scope.1)))),
            _ if let Some((label, body, arguments)) = term.as_labelled() => {
                same(body).labelled(label.clone(), arguments.to_vec())
            }
            _ => term.clone(),
        }
    }
}
