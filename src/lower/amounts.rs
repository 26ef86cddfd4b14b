//! The loop of a `subtract` rule.

use super::compiler::{Compiler, Turn};
use super::data::Datum;
use super::fusion::is_listing;
use super::scope::Scope;
use super::sources::is_written_set;
use super::stop::{Written, supported};
use crate::ir::{Collection, Expr, ExprKind, Gather};
use crate::jit::types::Type;
use crate::mir::Block;
use crate::shape::{Op, Term, lists_powers};
use crate::value::Value;

const ONE: Term = Term::Const(1);
/// The network that sorts them grows with their square.
const MOST_SORTED: usize = 16;

/// Whether it is one, here or as the body of a function, and not a constant.
pub fn is_set_comprehension(scope: &Scope, set: &Expr) -> bool {
    let is_one = |expr: &Expr| matches!(expr.kind, ExprKind::Comprehension(Gather::Set, ..));
    let callee = if let ExprKind::Call(call) = &set.kind { scope.known(&call.callee) } else { None };
    let body = callee.as_ref().and_then(super::scope::inlined).map_or(set, |(_, function, _)| &function.body);
    is_one(body) && !scope.knows(set)
}

impl<'a> Compiler<'a> {
    /// Each amount must be positive. Those above `most` would make no move, so a loop over ascending ones stops there.
    pub fn amounts(
        &mut self,
        scope: &mut Scope,
        amounts: &Expr,
        most: Option<&Expr>,
        turn: &mut dyn FnMut(&mut Self, &mut Scope, Datum, Block) -> Written<()>,
    ) -> Written<()> {
        let mut own = scope.clone();
        let mut take = |this: &mut Self, amount: Datum, next| {
            let amount = this.integer(&amount)?;
            let amount = this.at_least(&amount, &ONE, this.emit.give_up);
            let amount = this.number(amount);
            let amount = this.named(amount);
            turn(this, scope, amount, next)
        };
        let mut given = match &amounts.kind {
            _ if self.reading.is_some() && is_listing(&own, amounts) => {
                return self.each_listed(&own, amounts, &mut take);
            }
            // An amount that comes twice only gives its move twice.
            _ if self.is_for_family() && is_written_set(amounts) && !own.knows(amounts) => {
                return self.each_written(&mut own, amounts, &mut take);
            }
            _ if self.is_for_proof() && is_set_comprehension(&own, amounts) => {
                return self.each_power(&mut own, amounts, &mut take);
            }
            _ if self.is_for_family() => self.with_varying_sets(&mut own, amounts)?,
            ExprKind::Collection(Collection::Set, members)
                if is_written_set(amounts) && members.len() <= MOST_SORTED && !own.knows(amounts) =>
            {
                self.ascending(&mut own, members)?
            }
            _ => self.looped(&mut own, amounts)?,
        };
        let most = most.map(|most| self.int(&mut own, most)).transpose()?;
        let ascends = matches!(&given, Datum::Known(known) if known.items().is_some_and(|items| items.is_sorted()));
        if !matches!(&given, Datum::Known(Value::Set(_)) | Datum::Listed(_) | Datum::Members(_)) {
            let mut typed = self.present(&given)?;
            let is_short = |ends: &[Term]| self.unrolled(&ends[0], &ends[1].clone().plus(1)).is_some();
            match (&typed.kind, &most) {
                (Type::Int(_), _) => return self.case(|this, next| take(this, typed.into(), next)),
                (Type::Range, _) if (self.local.unrolls_rules || self.reading.is_some()) && is_short(&typed.words) => {}
                (Type::Range, Some(most)) => {
                    // A first amount that may be an error stays.
                    let is_positive = self.range(&typed.words[0]).low > 0;
                    let end =
                        if is_positive { most.clone() } else { most.clone().apply(Op::Max, typed.words[0].clone()) };
                    typed.words[1] = self.apply(&typed.words[1], Op::Min, &end);
                    given = typed.into();
                }
                _ => {}
            }
        }
        let (done, most) = (self.emit.block(), most.filter(|_| ascends && self.reading.is_none()));
        self.each(&given, ascends || self.local.unrolls_rules, &mut |this, amount, next| {
            // An unrolled loop is short, and each of its moves tests the heap that it leaves.
            if let (Some(most), Datum::Typed(_)) = (&most, &amount) {
                let amount = this.integer(&amount)?;
                this.at_least(&amount, &ONE, this.emit.give_up);
                this.demand(&amount.at_most(most.clone()), done);
            }
            take(this, amount, next)
        })?;
        if most.is_some() {
            self.emit.enter(done);
        }
        Ok(())
    }

    /// The members of a set in its order, some perhaps twice. This is insertion sort, as a network of `min` and `max`.
    fn ascending(&mut self, scope: &mut Scope, members: &[Expr]) -> Written<Datum> {
        let mut numbers = members.iter().map(|member| self.int(scope, member)).collect::<Written<Vec<_>>>()?;
        for place in (1..numbers.len()).flat_map(|end| (0..end).rev()) {
            let (a, b) = (numbers[place].clone(), numbers[place + 1].clone());
            if self.place(&b.clone().apply(Op::SUBTRACT, a.clone())).is_none() {
                for (op, place) in [(Op::Min, place), (Op::Max, place + 1)] {
                    let number = self.number(a.clone().apply(op, b.clone()));
                    let number = self.named(number);
                    numbers[place] = self.integer(&number)?;
                }
            }
        }
        let numbers = numbers.into_iter().map(|number| self.number(number)).collect();
        self.list(numbers)
    }

    /// Loops over a set of powers as they are written, which is in ascending order and each once.
    pub fn each_power(&mut self, scope: &mut Scope, set: &Expr, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        self.case(|this, _| match &set.kind {
            ExprKind::Comprehension(_, steps, item) => {
                let outer = this.steps_so_far().len();
                this.cases(scope, steps, item, &mut |this, item, next| {
                    let (power, steps) = (this.integer(&item)?, this.steps_so_far());
                    let first = steps[outer..].iter().position(|step| step.loop_variable().is_some());
                    supported(first.filter(|first| lists_powers(&steps[outer + first..], &power)))?;
                    turn(this, item, next)
                })
            }
            ExprKind::Call(call) if call.named.is_empty() => {
                let arguments =
                    call.unnamed.iter().map(|argument| this.expr(scope, argument)).collect::<Written<_>>()?;
                let callee = supported(scope.known(&call.callee))?;
                this.inline(&callee, arguments, &mut |this, scope, body| this.each_power(scope, body, turn))
            }
            _ => supported(None),
        })
    }
}
