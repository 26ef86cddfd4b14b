//! Rewrites terms in which some variables have become a quotient and a remainder.

use std::sync::Arc;

use super::mixed::{Carries, Mixed, Radix};
use crate::base::{Error, stack};
use crate::prove::obstacle::Obstacle;
use crate::shape::{Callee, ENDLESS, Label, Linear, Op, Step, Term, Var, any};

/// Where no bound on a carry is found, so many get a case on that side.
const SOME_CARRIES: i64 = 2;
const MOST_COMPARED: usize = 16;

/// Why a rewriting must start again, or ends.
pub enum Stop {
    /// This variable must be split too.
    Variable(Var),
    /// So must this entry of the cell of this game.
    Entry(usize, Var),
    Obstacle(Obstacle),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Obstacle(error.into())
    }
}

pub type Rewritten<T> = Result<T, Stop>;

pub fn beyond(what: &str) -> Stop {
    Stop::Obstacle(Obstacle::OutOfReach(what.into(), None))
}

pub struct Rewriter<'a> {
    pub radix: Radix<'a>,
    /// Each variable that is split, which goes on as the remainder, with that of its quotient.
    split: &'a [(Var, Var)],
    /// For each game, the same.
    games: &'a [Vec<(Var, Var)>],
    /// Innermost last.
    bound: Vec<(Var, Mixed)>,
    /// The variables that could be split, and those that stand for a term.
    loops: Vec<Var>,
    lets: Vec<(Var, Term)>,
    /// Whether some carry has no bound, so that the terms fail in cases that the written ones have.
    pub is_partial: bool,
}

fn is_linear(term: &Term) -> bool {
    !term.may_fail() && Linear::of(term).is_some_and(|it| it.atoms.iter().all(|(atom, _)| matches!(atom, Term::Var(_))))
}

impl<'a> Rewriter<'a> {
    pub fn new(radix: Radix<'a>, split: &'a [(Var, Var)], games: &'a [Vec<(Var, Var)>]) -> Rewriter<'a> {
        Rewriter { radix, split, games, bound: vec![], loops: vec![], lets: vec![], is_partial: false }
    }

    pub fn quotient_of(&self, var: Var) -> Option<Var> {
        self.split.iter().find(|(own, _)| *own == var).map(|(_, high)| *high)
    }

    /// Makes a loop's variable known, or an entry of a cell.
    pub fn declare(&mut self, var: Var) -> Mixed {
        let value = match self.quotient_of(var) {
            Some(high) => Mixed { high: Term::Var(high), low: Term::Var(var), is_reduced: true },
            None => Term::Var(var).into(),
        };
        self.loops.push(var);
        self.bound.push((var, value.clone()));
        value
    }

    /// Forgets afterwards what the work has come to know.
    pub fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Rewritten<T>) -> Rewritten<T> {
        let (facts, bound) = (self.radix.facts.len(), self.bound.len());
        let result = stack::deep(|| work(self));
        self.radix.facts.truncate(facts);
        self.bound.truncate(bound);
        result
    }

    fn assuming(&mut self, condition: Term, term: &Term) -> Rewritten<Mixed> {
        self.apart(|this| {
            this.radix.facts.push(condition);
            this.value(term)
        })
    }

    pub fn add(&mut self, step: Step, steps: &mut Vec<Step>) {
        self.radix.facts.push(step.condition());
        if let Step::Let(var, term) = &step {
            self.lets.push((*var, term.clone()));
        }
        steps.push(step);
    }

    /// The steps that have the same cases, one for one. What they say stays known.
    pub fn steps(&mut self, written: &[Step]) -> Rewritten<Vec<Step>> {
        let mut steps = vec![];
        for step in written {
            match step {
                Step::If(condition) => {
                    self.plain(condition).map(|condition| self.add(Step::If(condition), &mut steps))?
                }
                Step::Let(var, term) => {
                    let Mixed { high, low, is_reduced } = self.value(term)?;
                    let [high, low] =
                        [(self.radix.fresh(), high), (*var, low)].map(|(var, part)| match is_linear(&part) {
                            true => part,
                            false => {
                                self.add(Step::Let(var, part), &mut steps);
                                Term::Var(var)
                            }
                        });
                    self.bound.push((*var, Mixed { high, low, is_reduced }));
                }
                Step::Among(var, _) => {
                    self.bound.push((*var, Term::Var(*var).into()));
                    self.add(step.clone(), &mut steps);
                }
                Step::Range { var, first, last } => self.range(*var, first, last, &mut steps)?,
            }
        }
        Ok(steps)
    }

    fn range(&mut self, var: Var, first: &Term, last: &Term, steps: &mut Vec<Step>) -> Rewritten<()> {
        // Of two bounds, one that is split is simpler as a filter.
        if let (Term::Apply(Op::Min, pair), false) = (last, last.may_fail())
            && let Some(small) = [self.value(&pair[0])?, self.value(&pair[1])?].iter().position(Mixed::is_plain)
            && !self.value(&pair[1 - small])?.is_plain()
            && pair[small] != ENDLESS
        {
            self.range(var, first, &pair[small], steps)?;
            return self
                .plain(&Term::Var(var).at_most(pair[1 - small].clone()))
                .map(|it| self.add(Step::If(it), steps));
        }
        let (first, last) =
            (self.value(first)?, Some(last).filter(|it| **it != ENDLESS).map(|it| self.value(it)).transpose()?);
        let Some(high) = self.quotient_of(var) else {
            let mut plain = |end: Mixed| self.radix.plain(end)?.ok_or(Stop::Variable(var));
            let range = Step::Range { var, first: plain(first)?, last: last.map_or(Ok(ENDLESS), plain)? };
            self.declare(var);
            self.add(range, steps);
            return Ok(());
        };
        let is_natural = first.is_plain() && matches!(first.low, Term::Const(0..));
        let least = if is_natural { Term::Const(0) } else { self.reduced(first.clone())?.high };
        let greatest = last.clone().map_or(Ok(ENDLESS), |last| self.reduced(last).map(|last| last.high))?;
        self.add(Step::Range { var: high, first: least, last: greatest }, steps);
        self.add(Step::Range { var, first: Term::Const(0), last: self.radix.multiple(1).plus(-1) }, steps);
        let own = self.declare(var);
        let first = Some(first).filter(|first| !first.is_plain() || first.low != Term::Const(0));
        for (a, b) in first.map(|first| (first, own.clone())).into_iter().chain(last.map(|last| (own, last))) {
            self.compared(Op::AtMost, a, b).map(|condition| self.add(Step::If(condition), steps))?;
        }
        Ok(())
    }

    /// A loop's variable in the term that is not within a few times the modulus.
    fn large_variable(&self, term: &Term) -> Rewritten<Option<Var>> {
        let (mut variables, mut next) = (term.free_variables(), 0);
        while let Some(&var) = variables.get(next) {
            next += 1;
            if let Some((_, term)) = self.lets.iter().rfind(|(own, _)| *own == var) {
                variables
                    .extend(Vec::from_iter(term.free_variables().into_iter().filter(|var| !variables.contains(var))));
            } else if self.loops.contains(&var)
                && self.quotient_of(var).is_none()
                && self.radix.modulus.coefficient(var) == 0
                && self.radix.carries(&Term::Var(var))?.contains(&None)
            {
                return Ok(Some(var));
            }
        }
        Ok(None)
    }

    pub fn carries(&mut self, low: &Term) -> Rewritten<Carries> {
        match self.radix.carries(low)? {
            [Some(least), Some(greatest)] => Ok([least, greatest]),
            _ if let Some(var) = self.large_variable(low)? => Err(Stop::Variable(var)),
            [least, greatest] => {
                self.is_partial = true;
                let least = least.unwrap_or(greatest.unwrap_or(0).min(0) - SOME_CARRIES);
                Ok([least, greatest.unwrap_or(least.max(0) + SOME_CARRIES)])
            }
        }
    }

    fn reduced(&mut self, value: Mixed) -> Rewritten<Mixed> {
        if value.is_reduced {
            Ok(value)
        } else {
            self.carries(&value.low).map(|carries| self.radix.reduced(value, carries))
        }
    }

    fn compared(&mut self, op: Op, a: Mixed, b: Mixed) -> Rewritten<Term> {
        if let Some(comparison) = self.radix.compared_directly(op, &a, &b) {
            return Ok(comparison);
        }
        match b.apply(Op::SUBTRACT, a) {
            excess if excess.is_plain() => Ok(Term::Const(0).apply(op, excess.low)),
            excess => self.carries(&excess.low).map(|carries| self.radix.compared_with_zero(op, excess, carries)),
        }
    }

    fn flattened(&mut self, value: Mixed) -> Rewritten<Term> {
        let what = "a number that is divided by a parameter, and is also used in a way that needs its digits or another divisor";
        self.radix.plain(value)?.ok_or_else(|| beyond(what))
    }

    pub fn plain(&mut self, term: &Term) -> Rewritten<Term> {
        self.value(term).and_then(|value| self.flattened(value))
    }

    pub fn value(&mut self, term: &Term) -> Rewritten<Mixed> {
        self.radix.budget.tick()?;
        stack::deep(|| {
            Ok(match term {
                Term::Var(var) if let Some((_, value)) = self.bound.iter().rfind(|(own, _)| own == var) => {
                    value.clone()
                }
                Term::Const(_) | Term::Var(_) | Term::Fail => term.clone().into(),
                Term::Apply(op, pair) => {
                    let (a, b) = (self.value(&pair[0])?, self.value(&pair[1])?);
                    self.operation(*op, a, b)?
                }
                Term::If(parts) => {
                    let condition = self.plain(&parts[0])?;
                    let then = self.assuming(condition.clone(), &parts[1])?;
                    Mixed::choice(&condition, then, self.assuming(condition.clone().not(), &parts[2])?)
                }
                Term::In(item, items) => match self.value(item)? {
                    item if !item.is_plain() && (1..=MOST_COMPARED).contains(&items.len()) => {
                        let is = |&own: &i64| self.compared(Op::Equal, Term::Const(own).into(), item.clone());
                        any(items.iter().map(is).collect::<Rewritten<Vec<_>>>()?).into()
                    }
                    item => Term::In(self.flattened(item)?.into(), items.clone()).into(),
                },
                Term::Item(index, items) => Term::Item(self.plain(index)?.into(), items.clone()).into(),
                Term::Isqrt(operand) => Term::Isqrt(self.plain(operand)?.into()).into(),
                Term::Popcount(operand) => Term::Popcount(self.plain(operand)?.into()).into(),
                Term::With(scope) => self.apart(|this| {
                    let steps = this.steps(&scope.0)?;
                    Ok(this.value(&scope.1)?.after(&steps))
                })?,
                Term::Fold(kind, scope) => {
                    Term::Fold(*kind, Arc::new(self.apart(|this| Ok((this.steps(&scope.0)?, this.plain(&scope.1)?)))?))
                        .into()
                }
                _ if let Some((label, body, arguments)) = term.as_labelled() => {
                    self.labelled(label, body, arguments)?
                }
                Term::Call(call) => Term::call(call.0.clone(), self.arguments(&call.0, &call.1)?).into(),
            })
        })
    }

    /// Only a plain number keeps its label, and that only its plain arguments.
    fn labelled(&mut self, label: &Label, body: &Term, arguments: &[Term]) -> Rewritten<Mixed> {
        let value = self.value(body)?;
        if !value.is_plain() {
            return Ok(value);
        }
        let is_kept = |(_, argument): &(_, &Term)| {
            let is_same = |var: &Var| {
                self.bound
                    .iter()
                    .rfind(|it| it.0 == *var)
                    .is_some_and(|(_, its)| its.is_plain() && its.low == Term::Var(*var))
            };
            argument.free_variables().iter().all(is_same)
        };
        let kept = label.parameters.iter().zip(arguments).filter(is_kept);
        let (parameters, arguments) = kept.map(|(name, argument)| (name.clone(), argument.clone())).unzip();
        Ok(Mixed { low: value.low.labelled(Label { parameters, ..label.clone() }, arguments), ..value })
    }

    fn arguments(&mut self, callee: &Callee, written: &[Term]) -> Rewritten<Vec<Term>> {
        let &Callee::Rewritten { game, .. } = callee else { return written.iter().map(|it| self.plain(it)).collect() };
        let mut cell = vec![];
        for (axis, argument) in written.iter().enumerate() {
            let value = self.value(argument)?;
            if self.games[game].iter().any(|(own, _)| *own == axis) {
                let Mixed { high, low, .. } = self.reduced(value)?;
                cell.extend([high, low]);
            } else {
                cell.push(self.radix.plain(value)?.ok_or(Stop::Entry(game, axis))?);
            }
        }
        Ok(cell)
    }

    fn operation(&mut self, op: Op, a: Mixed, b: Mixed) -> Rewritten<Mixed> {
        let constant =
            |side: &Mixed| if let (Term::Const(n), true) = (&side.low, side.is_plain()) { Some(*n) } else { None };
        let multiplier = |side: &Mixed| self.radix.multiplier(&side.low).filter(|_| side.is_plain());
        Ok(match op {
            Op::ADD | Op::SUBTRACT => a.apply(op, b),
            Op::Equal | Op::AtMost => self.compared(op, a, b)?.into(),
            Op::DIVIDE | Op::REMAINDER if let Some(times) = multiplier(&b) => {
                let Mixed { high, low, .. } = self.reduced(a)?;
                match (op, times) {
                    (Op::DIVIDE, _) => high.apply(op, Term::Const(times)).into(),
                    (_, 1) if !high.may_fail() || low.may_fail() => {
                        Mixed { high: Term::Const(0), low, is_reduced: true }
                    }
                    _ => Mixed { high: high.apply(op, Term::Const(times)), low, is_reduced: true },
                }
            }
            Op::MULTIPLY
                if let Some((times, other)) = multiplier(&a).zip(Some(&b)).or(multiplier(&b).zip(Some(&a)))
                    && constant(other).is_none() =>
            {
                Mixed { high: self.flattened(other.clone())?.times(times), low: Term::Const(0), is_reduced: true }
            }
            _ if a.is_plain() && b.is_plain() => a.low.apply(op, b.low).into(),
            Op::MULTIPLY if let Some((factor, other)) = constant(&a).zip(Some(&b)).or(constant(&b).zip(Some(&a))) => {
                other.clone().times(factor)
            }
            Op::Min | Op::Max => {
                let is_less = self.compared(Op::AtMost, a.clone(), b.clone())?;
                if op == Op::Min { Mixed::choice(&is_less, a, b) } else { Mixed::choice(&is_less, b, a) }
            }
            Op::DIVIDE | Op::REMAINDER
                if let Some(divisor @ 1..) = constant(&b)
                    && let Some(result) = self.radix.divided(op, a.clone(), divisor) =>
            {
                result
            }
            _ => self.flattened(a)?.apply(op, self.flattened(b)?).into(),
        })
    }
}
