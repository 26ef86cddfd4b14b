//! Questions about positions of numbers, which read a finished table directly.

use super::compiler::{Compiler, Scope, Stop, UNSUPPORTED, Written};
use super::data::{Datum, Typed};
use super::positions::takes_numbers;
use crate::builtin::Builtin;
use crate::ir::{Collection, Expr, ExprKind, Unary};
use crate::jit::types::Type;
use crate::shape::{self, Callee, Interval, Partial, Term};
use crate::value::Value;

/// Whether it rounds or compares a number with a square root in it.
pub fn has_root(scope: &Scope, expr: &Expr) -> bool {
    let is_exact = match &expr.kind {
        ExprKind::Call(call) => {
            matches!(scope.known(&call.callee), Some(Value::Builtin(Builtin::Floor | Builtin::Ceil)))
        }
        kind => matches!(kind, ExprKind::Compare(..) | ExprKind::Unary(Unary::Floor | Unary::Ceiling, _)),
    };
    let is_root = &mut |part: &Expr| {
        matches!(part.kind, ExprKind::Unary(Unary::Root, _))
            || matches!(scope.known(part), Some(Value::Surd(_) | Value::Builtin(Builtin::Sqrt)))
    };
    is_exact && expr.any(is_root)
}

impl Compiler<'_> {
    /// `grundy`, `outcome` or `remoteness`. A position that is written there needs no check, as no table would have it.
    pub fn question(&mut self, scope: &mut Scope, (question, whole): (Builtin, &Expr), game: &Expr) -> Written<Datum> {
        let (ruleset, cell) = match &game.kind {
            ExprKind::Call(call)
                if call.named.is_empty()
                    && let Datum::Known(Value::Ruleset(ruleset)) = self.expr(scope, &call.callee)?
                    && takes_numbers(&ruleset, call.unnamed.len()) =>
            {
                (ruleset, call.unnamed.iter().map(|coordinate| self.int(scope, coordinate)).collect::<Written<_>>()?)
            }
            _ if let Some(answer) = self.as_term(scope, whole)? => return Ok(answer),
            _ => match self.operand(scope, game)? {
                Typed { kind: Type::Position(ruleset), words } => (ruleset, words),
                _ => return Err(UNSUPPORTED),
            },
        };
        Ok(match question {
            Builtin::Grundy => self.number(Term::call(Callee::Grundy(ruleset), cell)),
            Builtin::Remoteness => self.number(Term::call(Callee::Remoteness(ruleset), cell)),
            _ => Datum::of(Type::Outcome, vec![self.fix(Term::call(Callee::Outcome(ruleset), cell))]),
        })
    }

    /// Questions about sums and about lists, and arithmetic with a square root, have their code as terms.
    pub fn as_term(&mut self, scope: &Scope, expr: &Expr) -> Written<Option<Datum>> {
        let mut slots = vec![Partial::Known(Value::None); scope.slots.len()];
        for slot in expr.reads() {
            let Some(partial) = self.partial(&scope.slots[slot]) else { return Ok(None) };
            slots[slot] = partial;
        }
        let mut vars = self.emit.ranges.clone();
        let partial = shape::specialised(self.host, &scope.owner, slots, &mut vars, expr).map_err(Stop::Error)?;
        while self.emit.ranges.len() < vars.len() {
            let unset = self.emit.constant(0);
            self.name(unset, Interval::ALL);
        }
        Ok(match partial {
            Some(Partial::Int(term)) => Some(self.number(term)),
            Some(Partial::Bool(term)) => Some(Datum::bool(self.fix(term))),
            Some(Partial::Outcome(term)) => Some(Datum::of(Type::Outcome, vec![self.fix(term)])),
            _ => None,
        })
    }

    fn partial(&mut self, datum: &Datum) -> Option<Partial> {
        let typed = match datum {
            Datum::Known(value) => return Some(Partial::Known(value.clone())),
            Datum::Typed(typed) => typed,
        };
        let (kind, items) = match (&typed.kind, &typed.words[..]) {
            (Type::Int(_), [term]) => return Some(Partial::Int(term.clone())),
            (Type::Position(ruleset), cell) => return Some(Partial::Positions(vec![(ruleset.clone(), cell.to_vec())])),
            (Type::Bool, [term]) => return Some(Partial::Bool(term.clone())),
            (Type::List(item), [start, Term::Const(length @ ..=8)]) => {
                let items = (0..*length).map(|index| self.load(start, &Term::Const(index), item));
                (Collection::List, items.collect())
            }
            _ => (Collection::Tuple, typed.parts(self.room.set_words)?),
        };
        Some(Partial::Sequence(kind, items.into_iter().map(|item| self.partial(&item.into())).collect::<Option<_>>()?))
    }
}
