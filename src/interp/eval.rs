//! Evaluates expressions.

use std::sync::Arc;

use super::compare::{holds, member};
use super::machine::machine_integer;
use super::{Frame, Host, Values, arithmetic, index, iterate};
use crate::base::{Error, Flow, Result};
use crate::builtin::Builtin;
use crate::ir::{Collection, Comparison, Expr, ExprKind, Gather, Operator, Step, Unary};
use crate::value::{Closure, Global, Items, Origin, Range, Value, number};

impl Frame<'_> {
    #[inline]
    pub fn eval(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Int(n) => Ok(Value::Int(*n)),
            ExprKind::Local(slot) => Ok(match &self.slots[*slot] {
                Value::Int(n) => Value::Int(*n),
                other => other.clone(),
            }),
            ExprKind::Binary(..) if let Some(n) = machine_integer(expr, &self.slots, self.owner) => Ok(Value::Int(n)),
            _ => self.compound(expr).map_err(|error| self.locate(error, expr)),
        }
    }

    pub fn test(&mut self, condition: &Expr) -> Result<bool> {
        self.eval(condition)?.as_bool().map_err(|error| self.locate(error, condition))
    }

    /// Places an error at `expr`. One that arises right there says if it comes of a shadowed built-in name.
    #[cold]
    pub fn locate(&self, mut error: Error, expr: &Expr) -> Error {
        if error.span.is_none() && !error.ends_the_run() {
            for name in expr.children().into_iter().chain([expr]).filter_map(|part| self.shadowing(part)) {
                let note = format!("the name `{name}` has been redefined, and shadows the built-in `{name}`");
                error = if error.notes.contains(&note) { error } else { error.note(note) };
            }
        }
        error.at(expr.span)
    }

    fn shadowing(&self, expr: &Expr) -> Option<&str> {
        let unit = &self.owner.unit;
        let (name, value) = match expr.kind {
            ExprKind::Local(slot) => (unit.slots.get(slot)?, self.slots[slot].clone()),
            ExprKind::Global(index) => (&unit.globals[index].name, self.owner.global(index)?),
            _ => return None,
        };
        (Value::builtin(Builtin::named(name)?) != value).then_some(name)
    }

    fn compound(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Global(index) => match self.owner.global(*index) {
                Some(Value::Builtin(Builtin::Pass)) => {
                    Err(Error::new("`pass` may stand only as a whole option of a form")
                        .hint("it is that form itself, as in `{0 | pass}`"))
                }
                value => value.ok_or_else(|| self.unknown_name(*index)),
            },
            ExprKind::Binary(operator, pair) => {
                let left = self.eval(&pair[0])?;
                self.binary(left, *operator, &pair[1], &pair[0])
            }
            ExprKind::Compare(first, rest) => self.comparisons(first, rest).map(Value::Bool),
            ExprKind::If(parts) => {
                let branch = if self.test(&parts[0])? { 1 } else { 2 };
                self.eval(&parts[branch])
            }
            ExprKind::Call(call) => self.call(call),
            _ => self.rarer(expr),
        }
    }

    /// Apart from [`Frame::compound`], whose stack frame every recursion pays for.
    #[inline(never)]
    fn rarer(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Number(number) => Ok((**number).clone().into()),
            ExprKind::Text(text) => Ok(Value::text(text)),
            ExprKind::Bool(truth) => Ok(Value::Bool(*truth)),
            ExprKind::None => Ok(Value::None),
            ExprKind::Collection(kind, exprs) => {
                let mut items = Vec::with_capacity(exprs.len());
                for item in exprs {
                    let value = self.eval(item)?;
                    push_item(self.host, item, value, *kind != Collection::Tuple, &mut items)?;
                }
                match kind {
                    Collection::Tuple => Ok(Value::tuple(items)),
                    Collection::List => Ok(Value::list(items)),
                    Collection::Set => set_of(items),
                }
            }
            ExprKind::Comprehension(kind, steps, item) => self.comprehension(*kind, steps, item),
            ExprKind::Unary(Unary::Not, operand) => Ok(Value::Bool(!self.test(operand)?)),
            ExprKind::Unary(Unary::Floor, operand) => number::floor(&self.eval(operand)?),
            ExprKind::Unary(Unary::Ceiling, operand) => number::ceiling(&self.eval(operand)?),
            ExprKind::Unary(Unary::Root, operand) => number::square_root(&self.eval(operand)?),
            ExprKind::Unary(Unary::Negate, operand) => {
                let operand = self.eval(operand)?;
                arithmetic::negate(self.host, &operand)
            }
            ExprKind::Chain(first, rest) => {
                let start = self.eval(first)?;
                rest.iter().try_fold(start, |left, (operator, right)| {
                    self.host.budget().tick()?;
                    self.binary(left, *operator, right, first).map_err(|error| error.at(right.span))
                })
            }
            ExprKind::Range { ends, inclusive } => {
                Ok(Value::Range(Arc::new(self.range(&ends[0], &ends[1], *inclusive)?)))
            }
            ExprKind::With(steps, body) => {
                let mut value = Value::None;
                self.run(steps, &mut |frame| {
                    value = frame.eval(body)?;
                    Ok(Flow::Stop)
                })?;
                Ok(value)
            }
            ExprKind::Lambda(function) => {
                let captured = Items::new(function.captures.iter().map(|&slot| self.slots[slot].clone()).collect());
                Ok(Value::Closure(Arc::new(Closure {
                    function: function.clone(),
                    owner: self.owner.clone(),
                    captured,
                })))
            }
            ExprKind::Index(operand, indices) => {
                let (operand, indices) = (self.eval(operand)?, self.eval_all(indices)?);
                index::get(self.host, &operand, &indices)
            }
            ExprKind::Tail(pair) => {
                let (operand, start) = (self.eval(&pair[0])?, self.eval(&pair[1])?);
                index::tail(self.host, &operand, &start)
            }
            ExprKind::Field(operand, field) => match self.eval(operand)? {
                Value::Record(record) => record.field(&field.name).map_err(|error| error.at(field.span)),
                Value::None => Err(Error::new(format!("this is none, so it has no `.{}`", field.name))
                    .hint("the question found nothing; test for that with `== none`")),
                other => Err(other
                    .is_not("a record")
                    .maybe_hint(Builtin::named(&field.name).map(|builtin| format!("write `{}(…)`", builtin.name())))),
            },
            ExprKind::Notation(atom) => {
                Value::from(atom.number.clone()).as_game()?;
                Ok(self.host.atom(atom).into())
            }
            ExprKind::Form(left, right) => self.form(left, right.as_deref()),
            _ => self.eval(expr),
        }
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Result<Values> {
        let mut values = Values::new();
        for expr in exprs {
            match machine_integer(expr, &self.slots, self.owner) {
                Some(n) => values.push(Value::Int(n)),
                None => values.push(self.eval(expr)?),
            }
        }
        Ok(values)
    }

    #[cold]
    pub fn unknown_name(&self, index: usize) -> Error {
        let near = if let Global::Missing { near } = &self.owner.globals[index] { near.as_deref() } else { None };
        self.owner.unit.unknown_name(&self.owner.unit.globals[index], near)
    }

    #[inline]
    fn binary(&mut self, left: Value, operator: Operator, right: &Expr, left_expr: &Expr) -> Result<Value> {
        if operator.is_logical() {
            let left = left.as_bool().map_err(|error| self.locate(error, left_expr))?;
            return Ok(Value::Bool(match operator {
                Operator::And => left && self.test(right)?,
                Operator::Or => left || self.test(right)?,
                Operator::Implies => !left || self.test(right)?,
                _ => left == self.test(right)?,
            }));
        }
        let right = self.eval(right)?;
        if let (Value::Int(a), Value::Int(b)) = (&left, &right)
            && let Some(result) = number::small(operator, *a, *b)
        {
            return Ok(Value::Int(result));
        }
        arithmetic::apply(self.host, operator, left, &right)
    }

    fn comparisons(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Result<bool> {
        if let [(comparison, second)] = rest
            && !matches!(comparison, Comparison::In | Comparison::NotIn)
            && let Some(a) = machine_integer(first, &self.slots, self.owner)
            && let Some(b) = machine_integer(second, &self.slots, self.owner)
        {
            return Ok(comparison.holds(a.cmp(&b)));
        }
        let mut left = self.eval(first)?;
        for (comparison, right) in rest {
            let right = self.eval(right)?;
            if !holds(self.host, *comparison, &left, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    pub(super) fn range(&mut self, start: &Expr, end: &Expr, inclusive: bool) -> Result<Range> {
        let mut integer = |expr: &Expr| match self.eval(expr)?.as_integer() {
            Ok(n) => Ok(n.into_owned()),
            Err(error) => Err(self.locate(error, expr)),
        };
        Ok(Range { start: integer(start)?, end: integer(end)? + u8::from(inclusive) })
    }

    fn comprehension(&mut self, kind: Gather, steps: &[Step], item: &Expr) -> Result<Value> {
        let mut items = vec![];
        self.items(steps, std::slice::from_ref(item), &mut |host, mut values| {
            push_item(host, item, values.remove(0), kind != Gather::Stream, &mut items)
        })?;
        Ok(match &item.kind {
            _ if kind == Gather::Set => set_of(items)?,
            ExprKind::Collection(Collection::Tuple, entries) if entries.len() >= 2 => {
                Value::points(items, Origin::Comprehension(entries.iter().map(|entry| entry.span).collect()))
            }
            _ => Value::list(items),
        })
    }
}

/// Adds an item to a collection. A range that is written there may be spread out.
fn push_item(host: &mut dyn Host, item: &Expr, value: Value, spreads: bool, items: &mut Vec<Value>) -> Result<()> {
    if spreads && matches!(item.kind, ExprKind::Range { .. }) {
        items.append(&mut iterate::to_vec(host, &value).map_err(|error| error.at(item.span))?);
    } else {
        items.push(value);
    }
    Ok(())
}

pub(super) fn set_of(items: Vec<Value>) -> Result<Value> {
    Ok(Value::set(items.into_iter().map(member).collect::<Result<_>>()?))
}
