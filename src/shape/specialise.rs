//! Partial evaluation: what is constant goes to the interpreter, and what is left becomes a [`Term`].

use std::sync::Arc;

use super::interval::Interval;
use super::partial::{OUT_OF_REACH, Partial, Reach, Stop, arithmetic, choose, or_out_of_reach, under};
use super::term::{Op, Step, Term, Var};
use crate::base::{self, Result};
use crate::interp::{Frame, Host};
use crate::ir::{self, Collection, Comparison, Expr, ExprKind, Operator, Pattern, Unary};
use crate::value::{Linked, Ruleset, Value};

/// A constant may stand in a branch that is never taken, so its evaluation is bounded.
const STEPS_A_CONSTANT: u64 = 2_000_000;
/// A larger term gets a variable rather than being copied to each use.
const MAX_COPIED_TERM: usize = 24;
const MAX_TERM: usize = 4000;
const MAX_DEPTH: usize = 200;

/// The counterpart of the interpreter's frame.
pub struct Scope {
    pub owner: Linked,
    pub slots: Vec<Partial>,
}

impl Scope {
    pub fn new(owner: &Linked) -> Scope {
        Scope { owner: owner.clone(), slots: vec![Partial::Known(Value::None); owner.unit.slots.len()] }
    }

    /// The slots as the interpreter has them, with `none` for what is not known.
    pub fn known(&self) -> Vec<Value> {
        let known = |slot: &Partial| if let Partial::Known(value) = slot { value.clone() } else { Value::None };
        self.slots.iter().map(known).collect()
    }
}

pub struct Specialiser<'a> {
    pub host: &'a mut dyn Host,
    /// What each variable can be.
    pub vars: Vec<Interval>,
    /// Constant loops with at most this many turns are unrolled.
    pub unroll: usize,
    /// How many more expressions may be visited.
    pub fuel: usize,
    pub depth: usize,
    /// The prover takes parameters that are variables, and counts a loop as failing if any turn does.
    pub is_for_proof: bool,
}

/// One expression of other code, whose variables have these intervals. It may add variables of its own.
pub fn specialised(
    host: &mut dyn Host,
    owner: &Linked,
    slots: Vec<Partial>,
    vars: &mut Vec<Interval>,
    expr: &Expr,
) -> Result<Option<Partial>> {
    let mut specialiser = Specialiser { vars: std::mem::take(vars), ..Specialiser::new(host, 0) };
    let partial = specialiser.eval(&mut Scope { owner: owner.clone(), slots }, expr);
    *vars = specialiser.vars;
    if let Err(Stop::Error(error)) = partial { Err(error) } else { Ok(partial.ok()) }
}

impl<'a> Specialiser<'a> {
    pub fn new(host: &'a mut dyn Host, unroll: usize) -> Specialiser<'a> {
        Specialiser { host, vars: vec![], unroll, fuel: 50_000 + 16 * unroll, depth: 0, is_for_proof: false }
    }

    pub fn fresh(&mut self, interval: Interval) -> Var {
        self.vars.push(interval);
        self.vars.len() - 1
    }

    pub fn eval(&mut self, scope: &mut Scope, expr: &Expr) -> Reach<Partial> {
        self.host.budget().spend(8).map_err(Stop::Error)?;
        self.fuel = self.fuel.saturating_sub(1);
        self.depth += 1;
        let result = match &expr.kind {
            _ if self.fuel == 0 || self.depth > MAX_DEPTH => Err(OUT_OF_REACH),
            ExprKind::Int(n) => Ok(Partial::Known(Value::Int(*n))),
            ExprKind::Local(slot) => Ok(scope.slots[*slot].clone()),
            _ if expr.reads().iter().all(|&slot| matches!(scope.slots[slot], Partial::Known(_))) => {
                self.constant(scope, expr)
            }
            _ => self.compound(scope, expr),
        };
        self.depth -= 1;
        match result {
            Err(Stop::OutOfReach(None)) => Err(Stop::OutOfReach(Some(expr.span))),
            Ok(partial) if partial.terms().iter().any(|term| term.is_larger_than(MAX_TERM)) => {
                Err(Stop::OutOfReach(Some(expr.span)))
            }
            result => result,
        }
    }

    fn constant(&mut self, scope: &Scope, expr: &Expr) -> Reach<Partial> {
        let frame = Frame::with_slots(self.host, &scope.owner, scope.known());
        let value = frame.speculate(STEPS_A_CONSTANT, |frame| frame.eval(expr)).map_err(Stop::Error)?;
        or_out_of_reach(value.ok().map(Partial::Known))
    }

    pub fn int(&mut self, scope: &mut Scope, expr: &Expr) -> Reach<Term> {
        self.eval(scope, expr)?.int().map_err(|_| Stop::OutOfReach(Some(expr.span)))
    }

    pub fn bool(&mut self, scope: &mut Scope, expr: &Expr) -> Reach<Term> {
        self.eval(scope, expr)?.bool().map_err(|_| Stop::OutOfReach(Some(expr.span)))
    }

    fn compound(&mut self, scope: &mut Scope, expr: &Expr) -> Reach<Partial> {
        Ok(match &expr.kind {
            ExprKind::Binary(operator, pair) => {
                let left = self.eval(scope, &pair[0])?;
                self.binary(scope, left, *operator, &pair[1])?
            }
            ExprKind::Chain(first, rest) if rest.len() <= MAX_DEPTH => {
                let start = self.eval(scope, first)?;
                rest.iter().try_fold(start, |left, (operator, right)| self.binary(scope, left, *operator, right))?
            }
            ExprKind::Compare(first, rest) => {
                let (mut left, mut all) = (self.eval(scope, first)?, Term::from(true));
                for (comparison, right) in rest {
                    let right = self.eval(scope, right)?;
                    all = all.and(self.compare(*comparison, &left, &right)?);
                    left = right;
                }
                Partial::Bool(all)
            }
            ExprKind::Unary(Unary::Not, operand) => Partial::Bool(self.bool(scope, operand)?.not()),
            ExprKind::Unary(Unary::Negate, operand) => self.eval(scope, operand)?.negated()?,
            ExprKind::Unary(Unary::Floor, operand) => Partial::Int(self.eval(scope, operand)?.floor()?),
            ExprKind::Unary(Unary::Ceiling, operand) => Partial::Int(self.eval(scope, operand)?.ceiling()?),
            ExprKind::If(parts) => match self.bool(scope, &parts[0])? {
                Term::Const(truth) => self.eval(scope, &parts[if truth == 0 { 2 } else { 1 }])?,
                condition => choose(&condition, &self.eval(scope, &parts[1])?, &self.eval(scope, &parts[2])?)?,
            },
            ExprKind::Range { ends, inclusive } => {
                Partial::Range(self.int(scope, &ends[0])?, self.int(scope, &ends[1])?.plus(i64::from(*inclusive) - 1))
            }
            ExprKind::Collection(kind, items) if *kind == Collection::Tuple || !items.iter().any(is_range) => {
                Partial::Sequence(*kind, items.iter().map(|item| self.eval(scope, item)).collect::<Reach<_>>()?)
            }
            ExprKind::Comprehension(ir::Gather::List, steps, item) if !is_range(item) => {
                let is_plain = |(steps, item): (Vec<Step>, Partial)| or_out_of_reach(steps.is_empty().then_some(item));
                Partial::Sequence(
                    Collection::List,
                    self.cases(scope, steps, item)?.into_iter().map(is_plain).collect::<Reach<_>>()?,
                )
            }
            ExprKind::With(steps, body) => {
                let (lets, value) = or_out_of_reach(self.cases(scope, steps, body)?.pop())?;
                under(lets, value)?
            }
            ExprKind::Index(operand, indices) => match (self.eval(scope, operand)?, &indices[..]) {
                (Partial::Known(Value::Definition(linked)), _) if self.is_for_proof => {
                    self.member(scope, linked, indices)?
                }
                (operand, [index]) => self.int(scope, index).and_then(|index| self.item(&operand, index))?,
                _ => return Err(OUT_OF_REACH),
            },
            ExprKind::Call(call) if call.named.is_empty() => self.call(scope, call)?,
            _ => return Err(OUT_OF_REACH),
        })
    }

    fn binary(&mut self, scope: &mut Scope, left: Partial, operator: Operator, right: &Expr) -> Reach<Partial> {
        if !operator.is_logical() {
            return arithmetic(operator, left, self.eval(scope, right)?);
        }
        let left = if operator == Operator::Implies { left.bool()?.not() } else { left.bool()? };
        Ok(Partial::Bool(match operator {
            Operator::Iff => left.apply(Op::Equal, self.bool(scope, right)?),
            _ if left == (operator != Operator::And).into() => left,
            Operator::And => left.and(self.bool(scope, right)?),
            _ => left.or(self.bool(scope, right)?),
        }))
    }

    /// Whether dropping or copying it changes nothing.
    pub fn is_total(&self, partial: &Partial) -> bool {
        let divides = matches!(partial, Partial::Ratio(_, bottom) if !matches!(bottom, Term::Const(1..)));
        !divides
            && !matches!(partial, Partial::Positions(_) | Partial::Foreign(..))
            && partial.terms().iter().all(|term| !term.can_fail(&self.vars))
    }

    /// A ruleset with parameters of which some are variables.
    fn member(&mut self, scope: &mut Scope, definition: Linked, parameters: &[Expr]) -> Reach<Partial> {
        or_out_of_reach(definition.game().filter(|game| game.slot_of(0) == parameters.len()))?;
        let (mut values, mut free, mut terms) = (vec![], vec![], vec![]);
        for (place, parameter) in parameters.iter().enumerate() {
            match self.eval(scope, parameter)? {
                Partial::Known(value) => values.push(value),
                variable => {
                    values.push(Value::text(&definition.unit.slots[place]));
                    free.push(place);
                    terms.push(variable.int()?);
                }
            }
        }
        Ok(Partial::Member(Ruleset::new(definition, values).family(free), terms))
    }

    fn item(&self, operand: &Partial, index: Term) -> Reach<Partial> {
        match (operand, index) {
            (Partial::Known(Value::Set(_)) | Partial::Sequence(Collection::Set, _), _) => Err(OUT_OF_REACH),
            (_, Term::Const(index)) if self.is_total(operand) => {
                or_out_of_reach(operand.items()?.into_iter().nth(base::index(index)))
            }
            (_, index) => Ok(Partial::Int(Term::Item(Arc::new(index), or_out_of_reach(operand.integers())?.into()))),
        }
    }

    fn compare(&self, comparison: Comparison, a: &Partial, b: &Partial) -> Reach<Term> {
        let total = || or_out_of_reach((self.is_total(a) && self.is_total(b)).then_some(()));
        Ok(match comparison {
            Comparison::NotIn => self.compare(Comparison::In, a, b)?.not(),
            Comparison::Unequal => self.compare(Comparison::Equal, a, b)?.not(),
            Comparison::Less => self.compare(Comparison::LessEqual, b, a)?.not(),
            Comparison::Greater => self.compare(Comparison::LessEqual, a, b)?.not(),
            Comparison::GreaterEqual => self.compare(Comparison::LessEqual, b, a)?,
            Comparison::In if let Some((first, last)) = b.range() => {
                total()?;
                first.at_most(a.int()?).and(a.int()?.at_most(last))
            }
            Comparison::In if let Some(mut items) = b.integers() => {
                items.sort_unstable();
                Term::In(Arc::new(a.int()?), items.into())
            }
            Comparison::In => {
                or_out_of_reach(
                    (self.is_total(b) && (self.is_total(a) || !b.items()?.is_empty() && a.outcome().is_some()))
                        .then_some(()),
                )?;
                let items = or_out_of_reach(Some(b.items()?).filter(|items| items.len() <= MAX_DEPTH))?;
                items
                    .iter()
                    .try_fold(Term::from(false), |any, item| Ok(any.or(self.compare(Comparison::Equal, a, item)?)))?
            }
            Comparison::Equal if (a.is_tuple() && b.is_tuple()) || (a.is_list() && b.is_list()) => {
                total()?;
                let (xs, ys) = (a.items()?, b.items()?);
                let same_length = Term::from(xs.len() == ys.len());
                xs.iter().zip(&ys).try_fold(same_length, |all, (x, y)| Ok(all.and(self.compare(comparison, x, y)?)))?
            }
            Comparison::Equal if let (Some(a), Some(b)) = (a.outcome(), b.outcome()) => a.apply(Op::Equal, b),
            Comparison::Equal
                if let (Ok(a), Ok(b), false) = (a.bool(), b.bool(), a.int().is_ok() && b.int().is_ok()) =>
            {
                a.apply(Op::Equal, b)
            }
            _ if let Some((a, b)) = a.surds(b) => {
                let excess = or_out_of_reach(b.plus(&a.negated()))?;
                if comparison == Comparison::Equal { excess.is_zero() } else { excess.is_not_negative() }
            }
            _ => {
                let ((a_top, a_bottom), (b_top, b_bottom)) = (a.ratio()?, b.ratio()?);
                let op = if comparison == Comparison::Equal { Op::Equal } else { Op::AtMost };
                a_top.apply(Op::MULTIPLY, b_bottom).apply(op, b_top.apply(Op::MULTIPLY, a_bottom))
            }
        })
    }

    /// Gives a value a name. One that may fail, or is large, is computed by a step of its own, as the interpreter would.
    pub fn name(&mut self, value: Partial, steps: &mut Vec<Step>) -> Reach<Partial> {
        let is_total = self.is_total(&value);
        let mut named = |term: Term| match term {
            Term::Const(_) => term,
            _ if is_total && !term.is_larger_than(MAX_COPIED_TERM) => term,
            _ => {
                let var = self.fresh(term.proved_interval(&self.vars));
                steps.push(Step::Let(var, term));
                Term::Var(var)
            }
        };
        Ok(match value {
            Partial::Int(Term::Const(n)) => Partial::Known(Value::Int(n)),
            Partial::Int(term) => Partial::Int(named(term)),
            Partial::Bool(term) => Partial::Bool(named(term)),
            Partial::Outcome(term) => Partial::Outcome(named(term)),
            Partial::Foreign(..) => Partial::Int(named(value.int()?)),
            Partial::Sequence(kind, items) => {
                Partial::Sequence(kind, items.into_iter().map(|item| self.name(item, steps)).collect::<Reach<_>>()?)
            }
            _ => or_out_of_reach(is_total.then_some(value))?,
        })
    }

    pub fn bind(&mut self, scope: &mut Scope, pattern: &Pattern, value: Partial, steps: &mut Vec<Step>) -> Reach<()> {
        match (pattern, &value) {
            (Pattern::Slot(slot), _) => scope.slots[*slot] = self.name(value, steps)?,
            (_, Partial::Known(Value::Set(_)) | Partial::Sequence(Collection::Set, _)) => return Err(OUT_OF_REACH),
            (Pattern::Tuple(parts, _), _) => {
                let items = or_out_of_reach(Some(value.items()?).filter(|items| items.len() == parts.len()))?;
                parts.iter().zip(items).try_for_each(|(part, item)| self.bind(scope, part, item, steps))?;
            }
        }
        Ok(())
    }
}

fn is_range(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Range { .. })
}
