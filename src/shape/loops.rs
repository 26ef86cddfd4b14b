//! Specialises loop nests, and unrolls the short constant loops.

use super::interval::Interval;
use super::linear::Linear;
use super::partial::{OUT_OF_REACH, Partial, Reach, Stop, or_out_of_reach};
use super::powers::lists_powers;
use super::specialise::{Scope, Specialiser};
use super::term::{ENDLESS, Op, Step, Term};
use crate::interp::refuse_signed;
use crate::ir::{self, Collection, Expr, ExprKind, Operator, Pattern};
use crate::value::{Ruleset, Value};

/// Items that are no integers cannot be looped over, only unrolled.
const MAX_UNROLLED_ITEMS: usize = 256;
const MAX_SORTED_ITEMS: usize = 16;

/// The steps that one turn of a loop adds, and its item.
type Turn = (Vec<Step>, Partial);

/// Called at the heart of each nest that unrolling leaves, with the steps that lead there.
pub type Leaf<'f, 'a> = &'f mut dyn FnMut(&mut Specialiser<'a>, &mut Scope, Vec<Step>) -> Reach<()>;

impl<'a> Specialiser<'a> {
    /// What is left of a comprehension: nests, each with its item.
    pub fn cases(&mut self, scope: &mut Scope, steps: &[ir::Step], item: &Expr) -> Reach<Vec<(Vec<Step>, Partial)>> {
        let mut cases = vec![];
        self.nest(scope, steps, vec![], &mut |this, scope, path| {
            cases.push((path, this.eval(scope, item)?));
            Ok(())
        })?;
        Ok(cases)
    }

    pub fn nest(
        &mut self,
        scope: &mut Scope,
        steps: &[ir::Step],
        mut path: Vec<Step>,
        leaf: Leaf<'_, 'a>,
    ) -> Reach<()> {
        let Some((step, inner)) = steps.split_first() else { return leaf(self, scope, path) };
        let (own, pattern, source);
        match step {
            ir::Step::If(condition) => {
                match self.bool(scope, condition)? {
                    // The steps so far may still fail, and then the interpreter must say so.
                    Term::Const(0) if self.are_total(&path) => return Ok(()),
                    Term::Const(1) => {}
                    condition => path.push(Step::If(condition)),
                }
                return self.nest(scope, inner, path, leaf);
            }
            ir::Step::With(pattern, value) => {
                let value = self.eval(scope, value)?;
                self.bind(scope, pattern, value, &mut path)?;
                return self.nest(scope, inner, path, leaf);
            }
            ir::Step::Each(each, expr) => match self.eval(scope, expr) {
                Ok(Partial::Foreign(..)) | Err(Stop::OutOfReach(_))
                    if let Some(turns) = self.listed(scope, expr)? =>
                {
                    return self.take_turns(scope, turns, each, (&path, inner), leaf);
                }
                value => (pattern, source) = (each, value?),
            },
            ir::Step::Count { slot, start, end, inclusive } => {
                own = Pattern::Slot(*slot);
                let (first, last) = (self.int(scope, start)?, self.int(scope, end)?.plus(i64::from(*inclusive) - 1));
                (pattern, source) = (&own, Partial::Range(first, last));
            }
            ir::Step::Amounts { slot, amounts, from, from_natural } => {
                own = Pattern::Slot(*slot);
                let amounts = match self.eval(scope, amounts) {
                    Ok(Partial::Foreign(..)) | Err(Stop::OutOfReach(_))
                        if self.is_for_proof
                            && let Some(turns) = self.listed(scope, amounts)?
                            && turns.iter().all(|(_, amount)| {
                                amount.int().is_ok_and(|its| its.proved_interval(&self.vars).low > 0)
                            }) =>
                    {
                        return self.take_turns(scope, turns, &own, (&path, inner), leaf);
                    }
                    amounts => amounts?,
                };
                let from = self.int(scope, from)?;
                (pattern, source) = (&own, self.amounts(amounts, from_natural.then_some(from), &mut path)?);
            }
        }
        let turns = self.turns(&source, self.are_total(&path))?;
        self.take_turns(scope, turns, pattern, (&path, inner), leaf)
    }

    /// Each turn comes between the steps so far and the inner clauses.
    fn take_turns(
        &mut self,
        scope: &mut Scope,
        turns: Vec<Turn>,
        pattern: &Pattern,
        (path, inner): (&[Step], &[ir::Step]),
        leaf: Leaf<'_, 'a>,
    ) -> Reach<()> {
        for (mut turn, item) in turns {
            self.fuel = or_out_of_reach(self.fuel.checked_sub(1))?;
            turn.splice(0..0, path.iter().cloned());
            self.bind(scope, pattern, item, &mut turn)?;
            self.nest(scope, inner, turn, leaf)?;
        }
        Ok(())
    }

    /// The turns of a loop over list comprehensions, which may be added up, be chosen by an `if` or stand in a function.
    /// The list is then never built, which makes no difference if building it cannot fail.
    fn listed(&mut self, scope: &mut Scope, source: &Expr) -> Reach<Option<Vec<Turn>>> {
        match self.comprehension(scope, source) {
            Ok(turns) => Ok(Some(turns).filter(|turns| {
                let is_safe = |(steps, item): &Turn| {
                    (self.is_for_proof || self.are_total(steps) && self.is_total(item))
                        && !steps.iter().any(Step::is_endless)
                };
                !turns.is_empty() && turns.iter().all(is_safe)
            })),
            Err(Stop::OutOfReach(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn comprehension(&mut self, scope: &mut Scope, source: &Expr) -> Reach<Vec<Turn>> {
        match &source.kind {
            ExprKind::Comprehension(ir::Gather::List, steps, item) if !matches!(item.kind, ExprKind::Range { .. }) => {
                self.cases(scope, steps, item)
            }
            // Powers come in ascending order, each once, as a set gives them.
            ExprKind::Comprehension(ir::Gather::Set, steps, item) if self.is_for_proof => {
                let turns = self.cases(scope, steps, item)?;
                or_out_of_reach(
                    matches!(&turns[..], [(steps, Partial::Int(item))] if lists_powers(steps, item)).then_some(turns),
                )
            }
            ExprKind::Call(call) if call.named.is_empty() => {
                let Partial::Known(Value::Definition(linked)) = self.eval(scope, &call.callee)? else {
                    return Err(OUT_OF_REACH);
                };
                let function = or_out_of_reach(linked.function().filter(|_| !linked.recurses))?;
                let arguments = call.unnamed.iter().map(|argument| self.eval(scope, argument)).collect::<Reach<_>>()?;
                let (mut inner, lets) = self.enter_function(&linked, function, &[], arguments)?;
                let turns = self.comprehension(&mut inner, &function.body)?;
                self.after(lets, turns)
            }
            ExprKind::Binary(Operator::Add, pair) => self.concatenation(scope, pair.iter()),
            ExprKind::Chain(first, rest) if rest.iter().all(|(operator, _)| *operator == Operator::Add) => {
                self.concatenation(scope, [&**first].into_iter().chain(rest.iter().map(|(_, list)| list)))
            }
            ExprKind::If(parts) => {
                let (condition, mut turns) = (self.bool(scope, &parts[0])?, vec![]);
                for (guard, list) in [(condition.clone(), &parts[1]), (condition.not(), &parts[2])] {
                    if guard != false.into() {
                        let own = self.concatenation(scope, [list].into_iter())?;
                        turns.extend(
                            self.after(Vec::from_iter((guard != true.into()).then_some(Step::If(guard))), own)?,
                        );
                    }
                }
                Ok(turns)
            }
            ExprKind::With(steps, body) => {
                let mut lets = None;
                self.nest(scope, steps, vec![], &mut |_, _, path| {
                    lets = Some(path);
                    Ok(())
                })?;
                let turns = self.comprehension(scope, body)?;
                self.after(or_out_of_reach(lets)?, turns)
            }
            _ => Err(OUT_OF_REACH),
        }
    }

    /// The turns of each list, one list after another.
    fn concatenation<'e>(&mut self, scope: &mut Scope, lists: impl Iterator<Item = &'e Expr>) -> Reach<Vec<Turn>> {
        // The prover also reads sets as loops, and those cannot be added up.
        or_out_of_reach((!self.is_for_proof).then_some(()))?;
        let mut turns = vec![];
        for list in lists {
            turns.extend(match self.eval(scope, list) {
                Ok(Partial::Foreign(..)) | Err(Stop::OutOfReach(_)) => self.comprehension(scope, list)?,
                Ok(list) if list.is_list() => self.turns(&list, true)?,
                other => return other.and(Err(OUT_OF_REACH)),
            });
        }
        Ok(turns)
    }

    /// Each turn with these steps before it. Where there is no turn, nothing would show that they fail.
    fn after(&self, first: Vec<Step>, turns: Vec<Turn>) -> Reach<Vec<Turn>> {
        or_out_of_reach((!turns.is_empty() || self.are_total(&first)).then_some(()))?;
        Ok(turns.into_iter().map(|(steps, item)| ([first.clone(), steps].concat(), item)).collect())
    }

    fn are_total(&self, steps: &[Step]) -> bool {
        steps.iter().flat_map(Step::terms).all(|term| !term.can_fail(&self.vars))
    }

    /// One loop as a choice of turns.
    fn turns(&mut self, source: &Partial, may_vanish: bool) -> Reach<Vec<Turn>> {
        match source {
            Partial::Known(Value::Positions(stream)) => {
                return Ok(vec![self.positions(&stream.ruleset, &stream.bounds, &[])?]);
            }
            Partial::Stream(family, parameters) => {
                return Ok(vec![self.positions(family, &vec![None; family.arity()], parameters)?]);
            }
            Partial::Known(Value::Naturals) => {
                let var = self.fresh(Interval::NATURAL);
                return Ok(vec![(
                    vec![Step::Range { var, first: Term::Const(0), last: ENDLESS }],
                    Partial::Int(Term::Var(var)),
                )]);
            }
            _ => {}
        }
        if let Some((first, last)) = source.range() {
            // An end that is written as this very number would be taken for no end.
            if last == ENDLESS {
                return Err(OUT_OF_REACH);
            }
            let (low, high) = (first.proved_interval(&self.vars).low, last.proved_interval(&self.vars).high);
            if let (Term::Const(start), Ok(end)) = (&first, i64::try_from(high))
                && high - low < self.unroll as i128
                && !last.can_fail(&self.vars)
                && (may_vanish || low <= high)
            {
                let guard = |n| Some(Term::Const(n).at_most(last.clone())).filter(|guard| *guard != true.into());
                let turn = |n| (guard(n).map(Step::If).into_iter().collect(), Partial::Known(Value::Int(n)));
                return Ok((*start..=end).map(turn).collect());
            }
            let var = self.fresh(Interval::new(low, high.max(low)));
            return Ok(vec![(vec![Step::Range { var, first, last }], Partial::Int(Term::Var(var)))]);
        }
        if let Some(items) =
            source.integers().filter(|items| items.len() > self.unroll || (items.is_empty() && !may_vanish))
        {
            let var = self.fresh(Interval::of_items(&items));
            return Ok(vec![(vec![Step::Among(var, items.into())], Partial::Int(Term::Var(var)))]);
        }
        let items = source.items()?;
        let is_set = matches!(source, Partial::Sequence(Collection::Set, _));
        if is_set || items.len() > self.unroll.max(MAX_UNROLLED_ITEMS) || !self.is_total(source) {
            return Err(OUT_OF_REACH);
        }
        Ok(items.into_iter().map(|item| (vec![], item)).collect())
    }

    /// `positions(G, n)` as loops over the coordinates, and a filter for each constraint.
    fn positions(
        &mut self,
        ruleset: &Ruleset,
        bounds: &[Option<i64>],
        parameters: &[Term],
    ) -> Reach<(Vec<Step>, Partial)> {
        if self.is_for_proof && bounds.contains(&None) {
            refuse_signed(ruleset).map_err(Stop::Error)?;
        }
        let (game, first_var) = (ruleset.rules(), self.vars.len());
        if bounds.iter().flatten().any(|&bound| Term::Const(bound) == ENDLESS)
            || game.coordinates.iter().any(|its| its.kind == ir::Kind::List)
        {
            return Err(OUT_OF_REACH);
        }
        let (mut scope, entries) = or_out_of_reach(self.enter(ruleset, &vec![1; ruleset.arity()]))?;
        let (coords, mut steps) = (entries.concat(), vec![]);
        for (&slot, parameter) in ruleset.free().iter().zip(parameters) {
            scope.slots[slot] = Partial::Int(parameter.clone());
        }
        for (axis, var) in (first_var..self.vars.len()).enumerate() {
            // Past the coordinates come a family's free parameters.
            let bound = bounds.get(axis).copied().flatten();
            self.vars[var] = bound.map_or(Interval::NATURAL, |bound| Interval::new(0, bound.into()));
            steps.push(Step::Range { var, first: Term::Const(0), last: bound.map_or(ENDLESS, Term::Const) });
        }
        for constraint in self.constraints(&mut scope, game, &entries).map_err(Stop::Error)? {
            steps.push(Step::If(constraint.condition().map_err(|place| Stop::OutOfReach(Some(place)))?));
        }
        let mut items: Vec<Partial> = coords.into_iter().map(Partial::Int).collect();
        Ok((steps, if items.len() == 1 { items.remove(0) } else { Partial::Sequence(Collection::Tuple, items) }))
    }

    /// The amounts of a `subtract` as a collection, with a step that fails where one is not positive.
    fn amounts(&mut self, given: Partial, most: Option<Term>, path: &mut Vec<Step>) -> Reach<Partial> {
        if let Some((first, last)) = given.range() {
            or_out_of_reach((first.proved_interval(&self.vars).low > 0).then_some(()))?;
            let is_short = matches!(last, Term::Const(last) if last <= self.unroll as i64);
            return Ok(Partial::Range(
                first,
                most.filter(|_| !is_short).map_or(last.clone(), |most| last.apply(Op::Min, most)),
            ));
        }
        if let Some(amounts) = given.integers() {
            return or_out_of_reach(amounts.iter().all(|&amount| amount > 0).then_some(given));
        }
        let (mut amounts, is_set) = (vec![], matches!(given, Partial::Sequence(Collection::Set, _)));
        for amount in given.items().unwrap_or_else(|_| vec![given]) {
            let amount = self.name(amount, path)?;
            if amount.int()?.proved_interval(&self.vars).low <= 0 {
                path.push(Step::If(Term::Const(1).at_most(amount.int()?).choose(true.into(), Term::Fail)));
            }
            amounts.push(amount);
        }
        if is_set {
            self.sort(&mut amounts, path)?;
        }
        Ok(Partial::Sequence(Collection::List, amounts))
    }

    /// A set gives its items in ascending order. This is insertion sort, as a network of `min` and `max`.
    fn sort(&mut self, items: &mut [Partial], path: &mut Vec<Step>) -> Reach<()> {
        or_out_of_reach((items.len() <= MAX_SORTED_ITEMS).then_some(()))?;
        for place in (1..items.len()).flat_map(|end| (0..end).rev()) {
            let (a, b) = (items[place].int()?, items[place + 1].int()?);
            let gap = Linear::difference(&b, &a).and_then(|gap| gap.as_constant());
            if gap.is_none_or(|gap| gap < 0) {
                items[place] = self.name(Partial::Int(a.clone().apply(Op::Min, b.clone())), path)?;
                items[place + 1] = self.name(Partial::Int(a.apply(Op::Max, b)), path)?;
            }
        }
        Ok(())
    }
}
