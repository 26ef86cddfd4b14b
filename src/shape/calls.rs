//! Specialises calls: functions are inlined, and the built-ins on integers become terms.

use std::sync::Arc;

use super::nests::{Nest, join};
use super::partial::{OUT_OF_REACH, Partial, Reach, Stop, or_out_of_reach, spread, under};
use super::specialise::{Scope, Specialiser};
use super::term::{Callee, FoldKind, MAX_TABLE_ARITY, Op, Step, Term};
use crate::builtin::Builtin;
use crate::ir::{self, Collection, Expr, ExprKind, Function};
use crate::theory::Convention;
use crate::value::{Linked, Value};

/// A longer fold would make a term too deep to walk.
const MAX_FOLDED: usize = 200;
/// The term for a mex grows with the square of its items.
const MAX_MEX: usize = 16;

impl Specialiser<'_> {
    pub fn call(&mut self, scope: &mut Scope, call: &ir::Call) -> Reach<Partial> {
        let callee = match self.eval(scope, &call.callee)? {
            Partial::Known(callee) => callee,
            Partial::Member(family, parameters) if call.unnamed.len() == family.arity() => {
                let coords = call.unnamed.iter().map(|coord| self.int(scope, coord)).collect::<Reach<Vec<_>>>()?;
                return Ok(Partial::Positions(vec![(family, [coords, parameters].concat())]));
            }
            _ => return Err(OUT_OF_REACH),
        };
        if let (
            Value::Builtin(builtin),
            [Expr { kind: ExprKind::Comprehension(ir::Gather::Stream, steps, item), .. }],
        ) = (&callee, &call.unnamed[..])
        {
            let cases = self.cases(scope, steps, item)?;
            return if *builtin == Builtin::Mex { self.mex(cases) } else { fold(*builtin, cases) };
        }
        let arguments = call.unnamed.iter().map(|argument| self.eval(scope, argument)).collect::<Reach<Vec<_>>>()?;
        let integers = || arguments.iter().map(Partial::int).collect::<Reach<Vec<Term>>>();
        let inlined = match &callee {
            Value::Builtin(
                Builtin::IsPrime
                | Builtin::Gcd
                | Builtin::Lcm
                | Builtin::Binomial
                | Builtin::NimProduct
                | Builtin::Ilog
                | Builtin::Valuation
                | Builtin::Fibonacci,
            ) => Err(OUT_OF_REACH),
            Value::Builtin(builtin) => return self.builtin(*builtin, arguments),
            Value::Closure(closure) => {
                self.inline(&closure.owner, &closure.function, &closure.captured, arguments.clone())
            }
            Value::Definition(linked) if linked.recurses => Err(OUT_OF_REACH),
            Value::Definition(linked) => {
                self.inline(linked, or_out_of_reach(linked.function())?, &[], arguments.clone())
            }
            Value::Ruleset(ruleset) if ruleset.rules().is_on_sequences() && arguments.len() == ruleset.arity() => {
                let entries = |(index, argument)| spread(ruleset.rules(), index, argument);
                let entries = arguments.iter().enumerate().map(entries).collect::<Reach<Vec<_>>>()?;
                let (flattened, cell) = (ruleset.flattened(entries.iter().map(Vec::len).collect()), entries.concat());
                return or_out_of_reach(
                    (1..=MAX_TABLE_ARITY).contains(&cell.len()).then(|| Partial::Positions(vec![(flattened, cell)])),
                );
            }
            Value::Ruleset(ruleset) => {
                let (coords, game) = (integers()?, ruleset.rules());
                let is_sum = game.is_heap_game() && !game.is_puzzle && !ruleset.is_misere();
                let parts = coords.chunks(ruleset.arity()).map(|coords| (ruleset.clone(), coords.to_vec()));
                return or_out_of_reach(
                    (game.has_only_numbers() && (coords.len() == ruleset.arity() || is_sum))
                        .then(|| Partial::Positions(parts.collect())),
                );
            }
            _ => return Err(OUT_OF_REACH),
        };
        match inlined {
            Err(Stop::OutOfReach(place)) => {
                integers().map(|terms| Partial::Foreign(callee, terms)).map_err(|_| Stop::OutOfReach(place))
            }
            inlined => inlined,
        }
    }

    fn inline(
        &mut self,
        owner: &Linked,
        function: &Function,
        captured: &[Value],
        arguments: Vec<Partial>,
    ) -> Reach<Partial> {
        let (mut scope, lets) = self.enter_function(owner, function, captured, arguments)?;
        under(lets, self.eval(&mut scope, &function.body)?)
    }

    /// The scope of a function's body, and the steps that compute its arguments.
    pub(super) fn enter_function(
        &mut self,
        owner: &Linked,
        function: &Function,
        captured: &[Value],
        arguments: Vec<Partial>,
    ) -> Reach<(Scope, Vec<Step>)> {
        or_out_of_reach((arguments.len() == function.parameters.len()).then_some(()))?;
        let (mut scope, mut lets) = (Scope::new(owner), vec![]);
        for (&slot, value) in function.captures.iter().zip(captured) {
            scope.slots[slot] = Partial::Known(value.clone());
        }
        for (&slot, argument) in function.parameters.iter().zip(arguments) {
            scope.slots[slot] = self.name(argument, &mut lets)?;
        }
        Ok((scope, lets))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: Vec<Partial>) -> Reach<Partial> {
        let plain = |items: Vec<Partial>| items.into_iter().map(|item| (vec![], item)).collect();
        let root = |x: &Partial| Ok(Term::Isqrt(Arc::new(x.int()?)));
        Ok(match (builtin, &arguments[..]) {
            (Builtin::Abs, [x]) => Partial::Int(x.int()?.apply(Op::Max, x.int()?.negated())),
            (Builtin::Misere, [Partial::Positions(parts)])
                if let [(ruleset, coords)] = &parts[..]
                    && !ruleset.rules().is_puzzle =>
            {
                Partial::Positions(vec![(ruleset.under(Convention::Misere), coords.clone())])
            }
            (Builtin::Misere, [Partial::Member(family, parameters)]) => {
                Partial::Member(family.under(Convention::Misere), parameters.clone())
            }
            (Builtin::Positions, [Partial::Member(family, parameters)]) => {
                Partial::Stream(family.clone(), parameters.clone())
            }
            (Builtin::BitOr, [a, b]) => {
                Partial::Int(a.int()?.apply(Op::XOR, b.int()?).apply(Op::XOR, a.int()?.apply(Op::AND, b.int()?)))
            }
            (Builtin::Mex, [Partial::Sequence(_, items)]) => self.mex(plain(items.clone()))?,
            (Builtin::Outcome, [Partial::Positions(parts)]) if let [(ruleset, coords)] = &parts[..] => {
                Partial::Outcome(Term::call(Callee::Outcome(ruleset.clone()), coords.clone()))
            }
            (Builtin::Remoteness, [Partial::Positions(parts)]) if let [(ruleset, coords)] = &parts[..] => {
                Partial::Int(Term::call(Callee::Remoteness(ruleset.clone()), coords.clone()))
            }
            // Without `xor`, which only binary digits show.
            (Builtin::Outcome, [Partial::Positions(parts)])
                if self.is_for_proof
                    && let [a, b] = &parts[..] =>
            {
                let [a, b] =
                    [a, b].map(|(ruleset, coords)| Term::call(Callee::Grundy(ruleset.clone()), coords.clone()));
                Partial::Outcome(a.apply(Op::Equal, b).not())
            }
            (Builtin::Grundy | Builtin::Outcome, [Partial::Positions(parts)]) => {
                let values =
                    parts.iter().map(|(ruleset, coords)| Term::call(Callee::Grundy(ruleset.clone()), coords.clone()));
                let sum = values.fold(Term::Const(0), |sum, value| sum.apply(Op::XOR, value));
                if builtin == Builtin::Grundy {
                    Partial::Int(sum)
                } else {
                    Partial::Outcome(sum.apply(Op::Min, Term::Const(1)))
                }
            }
            (Builtin::Floor, [x]) => Partial::Int(x.floor()?),
            (Builtin::Ceil, [x]) => Partial::Int(x.ceiling()?),
            (Builtin::Isqrt, [x]) => Partial::Int(root(x)?),
            (Builtin::Popcount, [x]) => Partial::Int(Term::Popcount(Arc::new(x.int()?))),
            (Builtin::Int, [x @ Partial::Foreign(..)]) => Partial::Int(x.bool()?),
            (Builtin::Int, [x]) => Partial::Int(x.int().or_else(|_| x.bool())?),
            (Builtin::IsSquare, [x]) => {
                let is_square = root(x)?.apply(Op::POWER, Term::Const(2)).apply(Op::Equal, x.int()?);
                Partial::Bool(Term::Const(0).at_most(x.int()?).and(is_square))
            }
            (_, [all @ Partial::Sequence(Collection::List | Collection::Tuple, items)]) if self.is_total(all) => {
                match builtin {
                    Builtin::Len => Partial::Known(items.len().into()),
                    _ => fold(builtin, plain(items.clone()))?,
                }
            }
            (Builtin::Min | Builtin::Max | Builtin::NimSum, [_, _, ..]) => fold(builtin, plain(arguments))?,
            _ => return Err(OUT_OF_REACH),
        })
    }

    /// Of items that are each there or not, by a condition that cannot fail.
    fn mex(&mut self, cases: Vec<(Vec<Step>, Partial)>) -> Reach<Partial> {
        or_out_of_reach((cases.len() <= MAX_MEX).then_some(()))?;
        let (mut lets, mut items) = (vec![], vec![]);
        for (steps, item) in cases {
            let guard = |all: Term, step| match step {
                Step::If(guard) if !guard.can_fail(&self.vars) => Ok(all.and(guard)),
                _ => Err(OUT_OF_REACH),
            };
            let item = steps.into_iter().try_fold(true.into(), guard)?.choose(item.int()?, Term::Const(-1));
            items.push(self.name(Partial::Int(item), &mut lets)?.int()?);
        }
        let is_taken = |value| {
            items.iter().fold(Term::from(false), |any, item| any.or(item.clone().apply(Op::Equal, Term::Const(value))))
        };
        let count = items.len() as i64;
        let mex =
            (0..count).rfold(Term::Const(count), |above, value| is_taken(value).choose(above, Term::Const(value)));
        under(lets, Partial::Int(mex))
    }
}

pub fn fold(builtin: Builtin, cases: Vec<(Vec<Step>, Partial)>) -> Reach<Partial> {
    or_out_of_reach((cases.len() <= MAX_FOLDED).then_some(()))?;
    let (kind, op) = match builtin {
        Builtin::Sum | Builtin::Count => (Some(FoldKind::Sum), Op::ADD),
        Builtin::NimSum => (Some(FoldKind::Xor), Op::XOR),
        Builtin::Any | Builtin::All => (Some(FoldKind::Any), Op::Max),
        Builtin::Min => (None, Op::Min),
        Builtin::Max => (None, Op::Max),
        Builtin::Product => (None, Op::MULTIPLY),
        _ => return Err(OUT_OF_REACH),
    };
    let term = |item: &Partial| match builtin {
        Builtin::Count | Builtin::Any => item.bool(),
        Builtin::All => item.bool().map(Term::not),
        _ => item.int(),
    };
    let terms = cases.iter().map(|(_, item)| term(item)).collect::<Reach<Vec<Term>>>()?;
    let flat: Vec<_> = cases.iter().map(|(steps, _)| &steps[..]).zip(&terms).collect();
    let total = or_out_of_reach(total(&join(&flat), kind, op))?;
    Ok(match builtin {
        Builtin::Any => Partial::Bool(total),
        Builtin::All => Partial::Bool(total.not()),
        _ => Partial::Int(total),
    })
}

/// A fold without a `kind` has no loop form, and no value for no items.
fn total(nests: &[Nest<&Term>], kind: Option<FoldKind>, op: Op) -> Option<Term> {
    let mut so_far = kind.map(|_| Term::Const(0));
    for nest in nests {
        let term = match nest {
            Nest::Heart(item) => (*item).clone(),
            Nest::Steps(steps, inner) => Term::Fold(kind?, Arc::new((steps.to_vec(), total(inner, kind, op)?))),
        };
        so_far = Some(match so_far {
            Some(before) if kind == Some(FoldKind::Any) => before.or(term),
            Some(before) => before.apply(op, term),
            None => term,
        });
    }
    so_far
}
