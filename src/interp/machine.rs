//! Arithmetic on machine integers, straight from the tree.

use crate::ir::{Expr, ExprKind, Operator, Unary};
use crate::value::{Global, Linked, Value, number};

/// The common case of evaluation, without a value for each step. None wherever more than machine arithmetic is
/// needed, an error too.
#[inline(always)]
pub(super) fn machine_integer(expr: &Expr, slots: &[Value], owner: &Linked) -> Option<i64> {
    match &expr.kind {
        ExprKind::Int(n) => Some(*n),
        ExprKind::Local(slot) if let Value::Int(n) = slots[*slot] => Some(n),
        ExprKind::Global(index) if let Global::Value(Value::Int(n)) = owner.globals[*index] => Some(n),
        ExprKind::Binary(operator, pair) => machine_operation(*operator, pair, slots, owner),
        ExprKind::Unary(Unary::Floor, operand) if let ExprKind::Binary(Operator::Divide, pair) = &operand.kind => {
            machine_operation(Operator::FloorDivide, pair, slots, owner)
        }
        _ => None,
    }
}

fn machine_operation(operator: Operator, [a, b]: &[Expr; 2], slots: &[Value], owner: &Linked) -> Option<i64> {
    number::small(operator, machine_integer(a, slots, owner)?, machine_integer(b, slots, owner)?)
}
