//! The last resort: an operation without machine code calls the interpreter, and the code around it stays native.
//!
//! Its result has the type that the profile has seen there. At first that is no type at all, so the code is compiled
//! again once the operation has run.

use super::compiler::{Compiler, Turn};
use super::data::{Datum, Typed};
use super::scope::Scope;
use super::stop::{Shortage, UNSUPPORTED, Written, supported};
use crate::base::Span;
use crate::builtin::Builtin;
use crate::ir::{Call, Collection, Expr, ExprKind, Gather, Slot};
use crate::jit::callback::INTERPRET;
use crate::jit::profile::Origin;
use crate::jit::sites::{Input, Inputs, Site, Task, result_words};
use crate::jit::types::{INT, Type};
use crate::mir::Word;
use crate::shape::Term;
use crate::value::{Identity, Value};

const ZERO: Term = Term::Const(0);

impl<'a> Compiler<'a> {
    /// The operands have their own code where each is always evaluated, once.
    pub fn interpreted(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Datum> {
        if self.reading.is_some() {
            return self.call_as_term(scope, expr);
        }
        let owner = scope.owner.clone();
        if let Some(operation) = on_slots(scope, expr).filter(|_| self.fuel > 0 && !scope.knows(expr))
            && let Some(operands) = self.attempt(|this| this.children(scope, expr))?
        {
            let task = Task::Evaluate { owner, slots: operands.len(), expr: operation };
            return match (&operands[..], self.profiled(0)) {
                ([Datum::Known(function), arguments @ ..], kind @ (Type::Int(_) | Type::Bool))
                    if matches!(&expr.kind, ExprKind::Call(call) if call.named.is_empty())
                        && arguments.iter().all(Datum::is_int) =>
                {
                    self.call_back(function, kind == Type::Bool, arguments)
                }
                (_, kind) => self.site(task, operands.into_iter().enumerate().collect(), 0, kind),
            };
        }
        let inputs = expr.reads().into_iter().map(|slot| (slot, scope.slots[slot].clone())).collect();
        self.site(Task::Evaluate { owner, slots: scope.slots.len(), expr: expr.clone() }, inputs, 0, self.profiled(0))
    }

    fn children(&mut self, scope: &mut Scope, expr: &Expr) -> Written<Vec<Datum>> {
        // The interpreter would list all the items, where a fold needs room for only one.
        let operand = |child: &Expr| match child.kind {
            ExprKind::Comprehension(Gather::Stream, ..) => self.compound(scope, child),
            _ => self.expr(scope, child),
        };
        expr.children().into_iter().map(operand).collect()
    }

    /// Runs work whose operations belong to this place in the text.
    pub fn at<T>(&mut self, scope_owner: u64, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.place.replace((scope_owner, span));
        let result = work(self);
        self.place = outer;
        result
    }

    fn origin(&self, part: usize) -> Origin {
        let (owner, span) = self.place.expect("code is written for some text");
        Origin { owner, span, part }
    }

    fn profiled(&self, part: usize) -> Type {
        self.jit.profile().types.get(&self.origin(part)).cloned().unwrap_or(Type::Never)
    }

    /// How the interpreter gets these values, and the words to pass.
    pub fn inputs(&mut self, values: Vec<(Slot, Datum)>) -> Written<(Inputs, Vec<Word>)> {
        let (mut inputs, mut words) = (vec![], vec![]);
        for (slot, datum) in values {
            inputs.push(match datum {
                Datum::Known(value) => (slot, Input::Known(Identity(value))),
                _ => {
                    let typed = self.typed(&datum)?;
                    words.extend(self.emit.terms(&typed.words));
                    (slot, Input::Passed(typed.kind))
                }
            });
        }
        Ok((inputs, words))
    }

    pub fn site(&mut self, task: Task, inputs: Vec<(Slot, Datum)>, part: usize, result: Type) -> Written<Datum> {
        supported(self.reading.is_none().then_some(()))?;
        let address = self.buffer(result_words(&result, self.room.set_words));
        let (inputs, words) = self.inputs(inputs)?;
        let head = self.emit.terms(&[Term::Const(self.sites.all.len() as i64), address.clone()]);
        if let Task::Evaluate { expr, .. } = &task {
            self.interpreted_at.get_or_insert(expr.span);
        }
        self.sites.all.push(Site { origin: self.origin(part), task, inputs, result: result.clone() });
        let (is_outdated, outdated) =
            (self.emit.ask(INTERPRET, &[head, words].concat()), self.short_of(Shortage::Profile));
        self.emit.jump_if(is_outdated, outdated);
        if result == Type::Never { Err(self.fail()) } else { Ok(self.load(&address, &ZERO, &result).into()) }
    }

    fn step(
        &mut self,
        step: fn(&[Value]) -> Option<Value>,
        inputs: Vec<Datum>,
        part: usize,
        result: Type,
    ) -> Written<Datum> {
        self.site(Task::Apply(step), inputs.into_iter().enumerate().collect(), part, result)
    }

    pub fn constant_handle(&mut self, value: &Value) -> Typed {
        let address = self.emit.buffer(vec![0]);
        self.sites.handles.insert(address, value.clone());
        Typed { kind: Type::Handle, words: vec![Term::Const(address)] }
    }

    pub fn handle(&mut self, value: &Typed) -> Written<Typed> {
        match value.kind {
            Type::Handle => Ok(value.clone()),
            _ => self
                .step(|only| only.first().cloned(), vec![value.clone().into()], 0, Type::Handle)
                .and_then(|its| self.typed(&its)),
        }
    }

    /// Loops over a collection that the interpreter holds.
    pub fn each_held(&mut self, whole: Typed, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let items = self.step(listed, vec![whole.into()], 0, Type::Handle)?;
        let length = self.step(|list| Some(list[0].items()?.len().into()), vec![items.clone()], 0, INT)?;
        let (length, kind) = (self.integer(&length)?, self.profiled(1));
        self.count(&ZERO, &length, &mut |this, index, next| {
            let inputs = vec![items.clone(), this.number(index)];
            this.step(item, inputs, 1, kind.clone()).and_then(|item| turn(this, item, next))
        })
    }

    /// The parts of a tuple or list of so many, which the interpreter holds.
    pub fn held_parts(&mut self, whole: Typed, count: usize) -> Written<Vec<Datum>> {
        let part = |inputs: &[Value]| match &inputs[0] {
            Value::Tuple(parts) | Value::List(parts) if Value::from(parts.len()) == inputs[2] => item(inputs),
            _ => None,
        };
        let one = |index: usize| {
            let inputs = vec![whole.clone().into(), Datum::Known(index.into()), Datum::Known(count.into())];
            self.step(part, inputs, 2 + index, self.profiled(2 + index))
        };
        if count == 0 { Err(UNSUPPORTED) } else { (0..count).map(one).collect() }
    }
}

fn item(inputs: &[Value]) -> Option<Value> {
    inputs[0].items()?.get(usize::try_from(inputs[1].small()?).ok()?).cloned()
}

/// A stream or a long range is left alone, as a loop may stop early in it.
fn listed(inputs: &[Value]) -> Option<Value> {
    match &inputs[0] {
        Value::Tuple(_) | Value::List(_) | Value::Set(_) => Some(inputs[0].clone()),
        Value::Dict(dict) => Some(dict.pairs().collect()),
        Value::Text(text) => Some(text.iter().map(|letter| Value::text(letter.encode_utf8(&mut [0; 4]))).collect()),
        _ => None,
    }
}

/// The expression with slots 0, 1 and so on for its children. None unless it evaluates each of them whole, once.
fn on_slots(scope: &Scope, expr: &Expr) -> Option<Expr> {
    let mut slots = 0..;
    let mut slot = || Expr { kind: ExprKind::Local(slots.next().unwrap_or_default()), span: expr.span };
    let is_spread = |item: &Expr| matches!(item.kind, ExprKind::Range { .. });
    let kind = match &expr.kind {
        ExprKind::Unary(unary, _) => ExprKind::Unary(*unary, slot().into()),
        ExprKind::Binary(operator, _) if !operator.is_logical() => ExprKind::Binary(*operator, [slot(), slot()].into()),
        ExprKind::Compare(_, links) if let [(comparison, _)] = links[..] => {
            ExprKind::Compare(slot().into(), vec![(comparison, slot())])
        }
        ExprKind::Range { inclusive, .. } => ExprKind::Range { ends: [slot(), slot()].into(), inclusive: *inclusive },
        ExprKind::Collection(kind, items) if *kind == Collection::Tuple || !items.iter().any(is_spread) => {
            ExprKind::Collection(*kind, items.iter().map(|_| slot()).collect())
        }
        ExprKind::Index(_, indices) => ExprKind::Index(slot().into(), indices.iter().map(|_| slot()).collect()),
        ExprKind::Tail(_) => ExprKind::Tail([slot(), slot()].into()),
        ExprKind::Field(_, field) => ExprKind::Field(slot().into(), field.clone()),
        ExprKind::Call(call) => {
            let is_stream = |argument: &Expr| matches!(argument.kind, ExprKind::Comprehension(Gather::Stream, ..));
            let may_stop = |callee| matches!(callee, Value::Builtin(Builtin::Any | Builtin::All | Builtin::First));
            if call.unnamed.iter().any(is_stream) && scope.known(&call.callee).is_none_or(may_stop) {
                return None;
            }
            let (callee, unnamed) = (slot(), call.unnamed.iter().map(|_| slot()).collect());
            let named = call.named.iter().map(|(label, _)| (label.clone(), slot())).collect();
            ExprKind::Call(Call { callee, unnamed, named }.into())
        }
        _ => return None,
    };
    Some(Expr { kind, span: expr.span })
}
