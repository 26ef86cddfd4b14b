//! Folds as terms.

use std::sync::Arc;

use super::compiler::{Compiler, Source};
use super::data::Datum;
use super::stop::{UNSUPPORTED, Written, supported};
use crate::builtin::Builtin;
use crate::shape::{FoldKind, Nest, Op, Step, Term, join};

/// A longer fold would make a term too deep to walk.
const MAX_FOLDED: usize = 200;
/// The term for a mex grows with the square of its items.
const MAX_MEX: usize = 16;

impl<'a> Compiler<'a> {
    /// The items of a source whose loops all unroll, and whose filters are all decided.
    pub fn plain_items(&mut self, source: Source<'_, 'a>) -> Written<Vec<Datum>> {
        let mut cases = vec![];
        self.apart(|this| {
            this.case(|this, _| {
                source(this, &mut |this, item, _| {
                    let item = this.named(item);
                    cases.push((this.take_case(&[]), item));
                    Ok(())
                })
            })
        })?;
        // A step that only binds cannot be conditional here, so it may stand on the outer path.
        let mut bound = vec![];
        for step in cases.iter().flat_map(|(steps, _)| steps) {
            let Step::Let(var, term) = step else { return Err(UNSUPPORTED) };
            if !bound.contains(var) {
                bound.push(*var);
                self.bind_to(*var, term.clone());
            }
        }
        Ok(cases.into_iter().map(|(_, item)| item).collect())
    }

    pub fn fold_of_terms(&mut self, builtin: Builtin, source: Source<'_, 'a>) -> Written<Datum> {
        let (kind, op) = match builtin {
            Builtin::Sum | Builtin::Count => (Some(FoldKind::Sum), Op::ADD),
            Builtin::NimSum => (Some(FoldKind::Xor), Op::XOR),
            Builtin::Any | Builtin::All => (Some(FoldKind::Any), Op::Max),
            Builtin::Min | Builtin::Mex => (None, Op::Min),
            Builtin::Max => (None, Op::Max),
            Builtin::Product => (None, Op::MULTIPLY),
            Builtin::List => return self.plain_items(source).and_then(|items| self.list(items)),
            _ => return Err(UNSUPPORTED),
        };
        let mut cases: Vec<(Vec<Step>, Term)> = vec![];
        self.apart(|this| {
            this.case(|this, _| {
                source(this, &mut |this, item, _| {
                    let item = match builtin {
                        Builtin::Count | Builtin::Any => this.truth(&item)?,
                        Builtin::All => this.truth(&item)?.not(),
                        _ => this.integer(&item)?,
                    };
                    cases.push((this.take_case(&[&item]), item));
                    supported((cases.len() <= MAX_FOLDED).then_some(()))
                })
            })
        })?;
        if builtin == Builtin::Mex {
            return self.enclosed(&mut |this| this.mex_of_terms(&cases));
        }
        let flat: Vec<_> = cases.iter().map(|(steps, item)| (&steps[..], item)).collect();
        // Out of order, a true item must not keep a later one from failing.
        let may_stop = kind == Some(FoldKind::Any) && !self.reading.as_ref().is_some_and(|its| its.has_lost_order);
        let total = supported(total(&join(&flat), kind, op, may_stop))?;
        Ok(match builtin {
            Builtin::Any => Datum::bool(self.fix(total)),
            Builtin::All => Datum::bool(self.fix(total.not())),
            _ => self.number(total),
        })
    }

    /// Of items that are each there or not, by a condition that cannot fail.
    fn mex_of_terms(&mut self, cases: &[(Vec<Step>, Term)]) -> Written<Datum> {
        supported((cases.len() <= MAX_MEX).then_some(()))?;
        let mut items = vec![];
        for (steps, item) in cases {
            let guard = |all: Term, step: &Step| match step {
                Step::If(guard) if !guard.can_fail(&self.emit.ranges) => Ok(all.and(guard.clone())),
                _ => Err(UNSUPPORTED),
            };
            let item = self.number(steps.iter().try_fold(true.into(), guard)?.choose(item.clone(), Term::Const(-1)));
            let item = self.named(item);
            items.push(self.integer(&item)?);
        }
        let is_taken = |value| {
            items.iter().fold(Term::from(false), |any, item| any.or(item.clone().apply(Op::Equal, Term::Const(value))))
        };
        let count = items.len() as i64;
        Ok(self.number(
            (0..count).rfold(Term::Const(count), |above, value| is_taken(value).choose(above, Term::Const(value))),
        ))
    }
}

/// A fold without a `kind` has no loop form, and no value for no items.
fn total(nests: &[Nest<&Term>], kind: Option<FoldKind>, op: Op, may_stop: bool) -> Option<Term> {
    let mut so_far = kind.map(|_| Term::Const(0));
    for nest in nests {
        let term = match nest {
            Nest::Heart(item) => (*item).clone(),
            Nest::Steps(steps, inner) if steps.iter().all(|step| matches!(step, Step::Let(..))) => {
                total(inner, kind, op, may_stop)?.after(steps)
            }
            Nest::Steps(steps, inner) => {
                Term::Fold(kind?, Arc::new((steps.to_vec(), total(inner, kind, op, may_stop)?)))
            }
        };
        so_far = Some(match so_far {
            Some(before) if may_stop => before.or(term),
            Some(before) => before.apply(op, term),
            None => term,
        });
    }
    so_far
}
