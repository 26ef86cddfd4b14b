//! Loops that are evaluated while compiling, for each value of the few small numbers that they read.

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::scope::Scope;
use super::stop::{Stop, Written};
use crate::base::{Fault, stack};
use crate::builtin::Builtin;
use crate::ir::{Expr, ExprKind, Gather};
use crate::jit::types::Type;
use crate::shape::{Interval, Op, Term};
use crate::value::Value;

const MAX_ENTRIES: i128 = 1024;

impl Compiler<'_> {
    /// A loop that reads only constants and a few small numbers, such as the neighbours of a vertex, is evaluated for
    /// each of their values.
    pub fn tabulated(&mut self, scope: &Scope, expr: &Expr) -> Written<Option<Datum>> {
        let Some(inputs) = self.small_inputs(scope, expr).filter(|_| self.steps_for_tables > 0) else {
            return Ok(None);
        };
        let size = |range: &Interval| (range.high - range.low + 1) as i64;
        let ranges: Vec<Interval> = inputs.iter().flat_map(|(_, input)| input.kind.ranges(0)).collect();
        let (mut case, mut values, before) = (scope.clone(), vec![], self.host.budget().steps());
        for mut entry in 0..ranges.iter().map(size).product::<i64>() {
            let mut numbers = ranges.iter().map(|range| {
                let digit = entry % size(range);
                entry /= size(range);
                Value::Int(range.low as i64 + digit)
            });
            for (slot, input) in &inputs {
                let mut parts: Vec<Value> = numbers.by_ref().take(input.words.len()).collect();
                case.slots[*slot] =
                    Datum::Known(if let Type::Int(_) = input.kind { parts.remove(0) } else { Value::tuple(parts) });
            }
            let steps = (before + self.steps_for_tables).saturating_sub(self.host.budget().steps());
            // `none` marks the entries at which the code gives up.
            values.push(match self.evaluate(&case, expr, steps)? {
                Ok(Value::None) => break,
                Err(error) if error.fault == Fault::Allowance => break,
                value => value.ok().filter(|value| self.fits(value)).unwrap_or_default(),
            });
        }
        self.steps_for_tables = (before + self.steps_for_tables).saturating_sub(self.host.budget().steps());
        let is_whole = values.len() as i64 == ranges.iter().map(size).product::<i64>();
        let table = match self.typed(&Datum::Known(Value::list(values))) {
            Ok(table) if is_whole && table.kind != Type::Handle => self.array(&table)?,
            Err(stop @ (Stop::Error(_) | Stop::Needs(_))) => return Err(stop),
            _ => return Ok(None),
        };
        let mut index = Term::Const(0);
        for (word, range) in inputs.iter().flat_map(|(_, input)| &input.words).rev().zip(ranges.iter().rev()) {
            let digit = word.clone().apply(Op::SUBTRACT, Term::Const(range.low as i64));
            index = index.apply(Op::MULTIPLY, Term::Const(size(range))).apply(Op::ADD, digit);
        }
        let index = self.fix(index);
        let index = self.within(&index, &Term::Const(0), &table.length.plus(-1), self.emit.give_up);
        let entry = self.load(&table.start, &index, &table.item).into();
        self.present(&entry).map(|entry| Some(entry.into()))
    }

    /// The slots that a loop or a call of a function reads and that are not known, if they have few values together.
    fn small_inputs(&self, scope: &Scope, expr: &Expr) -> Option<Vec<(usize, Typed)>> {
        let has_loop = |expr: &Expr| expr.any(&mut |part| matches!(part.kind, ExprKind::Comprehension(..)));
        let is_dear = match &expr.kind {
            ExprKind::Comprehension(gather, ..) => *gather != Gather::Stream,
            ExprKind::Call(call) => match scope.known(&call.callee)? {
                Value::Definition(linked) => linked.recurses || has_loop(&linked.function()?.body),
                Value::Builtin(Builtin::Partitions) => true,
                Value::Builtin(_) => has_loop(expr),
                _ => false,
            },
            _ => false,
        };
        let (mut inputs, mut entries) = (vec![], 1i128);
        for slot in is_dear.then(|| expr.reads())? {
            let input = match &scope.slots[slot] {
                Datum::Known(_) => continue,
                Datum::Typed(input) => input,
                _ => return None,
            };
            for part in if let Type::Tuple(parts) = &input.kind { parts } else { std::slice::from_ref(&input.kind) } {
                let Type::Int(range) = part else { return None };
                range.fits_a_word().then_some(())?;
                entries = Some(entries * (range.high - range.low + 1))
                    .filter(|entries| (1..=MAX_ENTRIES).contains(entries))?;
            }
            inputs.push((slot, input.clone()));
        }
        Some(inputs)
    }

    /// Whether each set in the value fits a mask.
    fn fits(&self, value: &Value) -> bool {
        match value {
            Value::Set(members) => members.iter().all(|member| {
                self.sites.representation.bit_of(member).is_some_and(|bit| bit < 64 * self.room.set_words)
            }),
            _ => value.items().is_none_or(|items| items.iter().all(|item| stack::deep(|| self.fits(item)))),
        }
    }
}
