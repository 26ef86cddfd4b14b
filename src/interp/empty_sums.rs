//! Tells whether a move's target is a `sum` of positions, so that an empty one ends the game.
//!
//! An empty sum is the number 0, which as a target would be the heap 0. It has no item to show its kind, so the kind is
//! read from the expression.

use super::{Frame, Host};
use crate::base::{Map, Result, stack};
use crate::builtin::Builtin;
use crate::ir::{Call, Expr, ExprKind, Function, Operator, Slot, Step};
use crate::value::{Linked, Value};

/// What an expression gives. A collection has the sort of its items.
#[derive(Clone)]
enum Sort {
    Other,
    Known(Value),
    /// A ruleset whose parameters are not known.
    Ruleset,
    Position,
    SumOfPositions,
}

impl Sort {
    fn is_position(&self) -> bool {
        match self {
            Sort::Known(Value::Game(game)) => game.value().is_none() || game.terms().is_empty(),
            Sort::Known(value) => {
                value.holds_game() && value.items().is_some_and(|items| Sort::Known(items[0].clone()).is_position())
            }
            sort => matches!(sort, Sort::Position | Sort::SumOfPositions),
        }
    }

    fn or(self, other: Sort) -> Sort {
        match (&self, &other) {
            (Sort::SumOfPositions, _) | (_, Sort::SumOfPositions) => Sort::SumOfPositions,
            _ if self.is_position() || other.is_position() => Sort::Position,
            _ => Sort::Other,
        }
    }
}

struct Scope<'a> {
    frame: Frame<'a>,
    sorts: Map<Slot, Sort>,
    /// Whether the frame holds every name in scope, so that a condition can be evaluated.
    is_running: bool,
    /// The functions being read, each with its `is_running`.
    open: Vec<(*const Function, bool)>,
}

impl Frame<'_> {
    /// Whether the target of the move being made is such a sum.
    pub(super) fn is_sum_of_positions(&mut self, steps: &[Step], target: &Expr) -> Result<bool> {
        if matches!(target.kind, ExprKind::Int(_) | ExprKind::Binary(Operator::Subtract, _)) {
            return Ok(false);
        }
        Scope::new(self.host, self.owner, self.slots.clone(), true).is_sum(steps, target)
    }
}

/// Whether the target can be such a sum in any case. `slots` has the values that are known.
pub fn may_sum_positions(
    host: &mut dyn Host,
    owner: &Linked,
    slots: Vec<Value>,
    steps: &[Step],
    target: &Expr,
) -> Result<bool> {
    Scope::new(host, owner, slots, false).is_sum(steps, target)
}

impl<'a> Scope<'a> {
    fn new(host: &'a mut dyn Host, owner: &'a Linked, slots: Vec<Value>, is_running: bool) -> Scope<'a> {
        Scope { frame: Frame::with_slots(host, owner, slots), sorts: Map::default(), is_running, open: vec![] }
    }

    fn is_sum(&mut self, steps: &[Step], target: &Expr) -> Result<bool> {
        self.bind(steps)?;
        Ok(matches!(self.sort(target)?, Sort::SumOfPositions))
    }

    fn bind(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps {
            if let Step::With(pattern, value) | Step::Each(pattern, value) = step {
                let sort = self.sort(value)?;
                if self.is_running && matches!(step, Step::With(..)) {
                    let value = self.frame.eval(value)?;
                    self.frame.bind(pattern, value)?;
                }
                let sort = match sort {
                    // The first item of a known collection stands for all.
                    Sort::Known(all) if matches!(step, Step::Each(..)) => {
                        all.items().and_then(|items| items.first().cloned()).map_or(Sort::Other, Sort::Known)
                    }
                    sort => sort,
                };
                self.sorts.extend(pattern.slots().into_iter().map(|slot| (slot, sort.clone())));
            }
        }
        Ok(())
    }

    fn any_of(&mut self, exprs: &[Expr]) -> Result<Sort> {
        exprs.iter().try_fold(Sort::Other, |sort, expr| Ok(sort.or(self.sort(expr)?)))
    }

    fn sort(&mut self, expr: &Expr) -> Result<Sort> {
        self.frame.host.budget().tick()?;
        Ok(match &expr.kind {
            ExprKind::Local(slot) => match self.sorts.get(slot) {
                None | Some(Sort::Other) => Sort::Known(self.frame.slots[*slot].clone()),
                Some(sort) => sort.clone(),
            },
            ExprKind::Global(index) => self.frame.owner.global(*index).map_or(Sort::Other, Sort::Known),
            ExprKind::Lambda(_) => Sort::Known(self.frame.eval(expr)?),
            ExprKind::If(parts) if self.is_running => {
                let branch = if self.frame.test(&parts[0])? { 1 } else { 2 };
                self.sort(&parts[branch])?
            }
            ExprKind::If(parts) => self.any_of(&parts[1..])?,
            ExprKind::Binary(Operator::Add | Operator::Multiply, pair) => self.any_of(&pair[..])?,
            ExprKind::Collection(_, items) => self.any_of(items)?,
            ExprKind::With(steps, body) => {
                self.bind(steps)?;
                self.sort(body)?
            }
            ExprKind::Comprehension(_, steps, item) => {
                let was_running = std::mem::replace(&mut self.is_running, false);
                self.bind(steps)?;
                let sort = self.sort(item)?;
                self.is_running = was_running;
                sort
            }
            ExprKind::Index(operand, _) => match self.sort(operand)? {
                Sort::Known(Value::Definition(_)) => Sort::Ruleset,
                sort => sort.or(Sort::Other),
            },
            ExprKind::Tail(pair) => self.any_of(&pair[..1])?,
            ExprKind::Call(call) => self.call(call)?,
            _ => Sort::Other,
        })
    }

    fn call(&mut self, call: &Call) -> Result<Sort> {
        match &self.sort(&call.callee)? {
            Sort::Ruleset | Sort::Known(Value::Ruleset(_)) => Ok(Sort::Position),
            Sort::Known(Value::Builtin(Builtin::Options | Builtin::WinningMoves | Builtin::Parts)) => {
                Ok(Sort::Position)
            }
            Sort::Known(Value::Builtin(Builtin::List | Builtin::Reversed | Builtin::First | Builtin::Last)) => {
                self.any_of(&call.unnamed)
            }
            Sort::Known(Value::Builtin(Builtin::Sum)) if self.any_of(&call.unnamed)?.is_position() => {
                Ok(Sort::SumOfPositions)
            }
            Sort::Known(Value::Closure(closure)) => {
                self.enter(&closure.owner, &closure.function, &closure.captured, call)
            }
            Sort::Known(Value::Definition(linked)) if let Some(function) = linked.function() => {
                self.enter(linked, function, &[], call)
            }
            _ => Ok(Sort::Other),
        }
    }

    /// A recursion is followed once as it runs, and once more through all its branches.
    fn enter(&mut self, owner: &Linked, function: &Function, captured: &[Value], call: &Call) -> Result<Sort> {
        let is_running = self.is_running && !self.open.contains(&(function, true));
        if self.open.contains(&(function, false)) {
            return Ok(Sort::Other);
        }
        let (mut slots, mut sorts) = (vec![Value::None; owner.unit.slots.len()], Map::default());
        function.captures.iter().zip(captured).for_each(|(&slot, value)| slots[slot] = value.clone());
        for (place, &slot) in function.parameters.iter().enumerate() {
            let named = call.named.iter().find(|(label, _)| label.name == owner.unit.slots[slot]);
            let Some(argument) = call.unnamed.get(place).or(named.map(|(_, value)| value)) else { continue };
            sorts.insert(slot, self.sort(argument)?);
            if is_running {
                slots[slot] = self.frame.eval(argument)?;
            }
        }
        let open = [&self.open[..], &[(function, is_running)]].concat();
        let mut scope = Scope { sorts, open, ..Scope::new(self.frame.host, owner, slots, is_running) };
        stack::with_stack(|| scope.sort(&function.body))
    }
}
