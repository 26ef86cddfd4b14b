//! Loop fusion: a loop over a list comprehension takes each item as it is made, and the list is never built.
//!
//! The comprehension may stand in a function, be added to other lists, or be chosen by an `if`.

use super::compiler::{Compiler, Turn};
use super::data::Datum;
use super::scope::{Scope, inlined};
use super::stop::{UNSUPPORTED, Written, supported};
use crate::base::stack;
use crate::ir::{Expr, ExprKind, Gather, Operator};
use crate::shape::Term;

/// Each list of a sum or a choice gets a copy of the loop's body.
const MOST_LISTS: usize = 8;
/// A function that is passed to itself could be looked through for ever.
const MOST_CALLS: usize = 4;

/// Whether it is such a list, and not a constant.
pub fn is_listing(scope: &Scope, list: &Expr) -> bool {
    let (lists, comprehensions) = count(scope, list, MOST_CALLS);
    comprehensions > 0 && lists <= MOST_LISTS && !scope.knows(list)
}

/// How many lists it is made of, and how many of those are comprehensions.
fn count(scope: &Scope, list: &Expr, calls: usize) -> (usize, usize) {
    let of_all = |lists: &[Expr]| {
        let counts = lists.iter().map(|list| stack::with_stack(|| count(scope, list, calls)));
        counts.fold((0, 0), |all, own| (all.0 + own.0, all.1 + own.1))
    };
    match &list.kind {
        ExprKind::Comprehension(Gather::List, _, item) if !matches!(item.kind, ExprKind::Range { .. }) => (1, 1),
        ExprKind::Binary(Operator::Add, pair) => of_all(&pair[..]),
        ExprKind::If(parts) => of_all(&parts[1..]),
        ExprKind::With(_, body) => count(scope, body, calls),
        ExprKind::Call(call)
            if let (true, Some(callee)) = (calls > 0 && call.named.is_empty(), scope.known(&call.callee))
                && let Some((owner, function, _)) = inlined(&callee) =>
        {
            count(&Scope::new(owner), &function.body, calls - 1)
        }
        _ => (1, 0),
    }
}

impl<'a> Compiler<'a> {
    /// A loop that may stop early would miss an error in the rest of the list. The prover counts that error anyway.
    pub fn may_fuse(&self, may_stop: bool) -> bool {
        !may_stop || self.is_for_proof()
    }

    /// Loops over a list that [`is_listing`].
    pub fn each_listed(&mut self, scope: &Scope, list: &Expr, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let local = &mut self.local;
        let (outer, inlined) = (std::mem::replace(&mut local.is_in_list, true), local.inlined);
        self.case(|this, _| {
            this.each_part(&mut scope.clone(), list, &mut |this, item, next| {
                let own = std::mem::replace(&mut this.local.inlined, inlined);
                this.local.is_in_list = outer;
                let result = turn(this, item, next);
                (this.local.is_in_list, this.local.inlined) = (true, own);
                result
            })
        })?;
        self.local.is_in_list = outer;
        Ok(())
    }

    fn each_part(&mut self, scope: &mut Scope, list: &Expr, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        match &list.kind {
            _ if !is_listing(scope, list) => {
                let list = self.expr(scope, list)?;
                supported(list.is_list().then_some(()))?;
                self.each(&list, false, turn)
            }
            ExprKind::Comprehension(_, steps, item) => self.cases(scope, steps, item, turn),
            ExprKind::Binary(_, pair) => {
                self.unroll(pair.iter().collect(), &mut |this, side, _| this.each_part(scope, side, turn))
            }
            ExprKind::If(parts) => {
                let holds = self.bool(scope, &parts[0])?;
                let branches = [(holds.clone(), &parts[1]), (holds.not(), &parts[2])];
                let branches = branches.into_iter().filter(|(guard, _)| *guard != Term::from(false)).collect();
                self.unroll(branches, &mut |this, (guard, list), next| {
                    this.demand(&guard, next);
                    this.each_part(scope, list, turn)
                })
            }
            ExprKind::With(steps, body) => self.bind_all(scope, steps).and_then(|()| self.each_part(scope, body, turn)),
            ExprKind::Call(call) => {
                let arguments =
                    call.unnamed.iter().map(|argument| self.expr(scope, argument)).collect::<Written<_>>()?;
                let callee = supported(scope.known(&call.callee))?;
                self.inline(&callee, arguments, &mut |this, scope, body| this.each_part(scope, body, turn))
            }
            _ => Err(UNSUPPORTED),
        }
    }
}
