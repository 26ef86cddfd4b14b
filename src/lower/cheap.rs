//! Expressions that are better computed than branched round, as the branch would often be mispredicted.

use super::data::{Datum, Typed};
use super::scope::Scope;
use crate::builtin::Builtin;
use crate::ir::{Comparison, Expr, ExprKind, Operator};
use crate::jit::types::Type;
use crate::shape::{Interval, Term};
use crate::value::Value;

/// Whether it only compares cheap numbers.
pub fn is_cheap_test(scope: &Scope, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(Operator::And, pair) => pair.iter().all(|side| is_cheap_test(scope, side)),
        ExprKind::Compare(left, links) if let [(comparison, right)] = &links[..] => {
            !matches!(comparison, Comparison::In | Comparison::NotIn)
                && is_cheap_number(scope, left)
                && is_cheap_number(scope, right)
        }
        _ => false,
    }
}

/// Whether it is surely a number that is quick to compute, and fails at most by an overflow.
pub fn is_cheap_number(scope: &Scope, expr: &Expr) -> bool {
    let local = |expr: &Expr| if let ExprKind::Local(slot) = expr.kind { Some(&scope.slots[slot]) } else { None };
    match &expr.kind {
        ExprKind::Int(_) => true,
        ExprKind::Local(_) => {
            matches!(local(expr), Some(Datum::Known(Value::Int(_)) | Datum::Typed(Typed { kind: Type::Int(_), .. })))
        }
        ExprKind::Binary(Operator::Add | Operator::Subtract, pair) => {
            pair.iter().all(|side| is_cheap_number(scope, side))
        }
        ExprKind::Index(list, indices)
            if let (Some((item, length)), [index]) = (local(list).and_then(fixed_list), &indices[..]) =>
        {
            let index = match local(index) {
                Some(Datum::Known(Value::Int(n))) => Interval::point(*n),
                Some(Datum::Typed(Typed { kind: Type::Int(range), .. })) => *range,
                _ => Interval::ALL,
            };
            matches!(item, Type::Int(_)) && index.low >= 0 && index.high < length.into()
        }
        ExprKind::Call(call) if let ExprKind::Global(index) = call.callee.kind => {
            let is_choice = matches!(scope.owner.global(index), Some(Value::Builtin(Builtin::Min | Builtin::Max)));
            is_choice
                && call.named.is_empty()
                && call.unnamed.len() == 2
                && call.unnamed.iter().all(|side| is_cheap_number(scope, side))
        }
        _ => false,
    }
}

/// The type of its items and their number, if that is known.
fn fixed_list(list: &Datum) -> Option<(&Type, i64)> {
    match list {
        Datum::Typed(Typed { kind: Type::List(item), words }) if let Term::Const(length) = words[1] => {
            Some((item, length))
        }
        Datum::Packed(packed) if let (Type::List(item), Term::Const(length)) = (&packed.kind, &packed.length) => {
            Some((item, *length))
        }
        Datum::Listed(listed) if let Type::List(item) = &listed.kind => Some((item, listed.items.len() as i64)),
        _ => None,
    }
}
