//! Questions about positions of numbers, which read a finished table directly, and loops over such positions.

use super::clauses::Heart;
use super::compiler::{Compiler, Scope, Stop, Turn, UNSUPPORTED, Written};
use super::data::{Datum, Typed};
use crate::builtin::Builtin;
use crate::ir::{Collection, Expr, ExprKind, Kind, Unary};
use crate::jit::types::Type;
use crate::shape::{self, Callee, Interval, Partial, Term};
use crate::value::{PositionStream, Ruleset, Value};

fn has_only_numbers(ruleset: &Ruleset) -> bool {
    ruleset.rules().coordinates.iter().all(|coordinate| matches!(coordinate.kind, Kind::Natural | Kind::Int))
}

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

impl<'a> Compiler<'a> {
    /// `grundy`, `outcome` or `remoteness` of `G(x, y)`.
    pub fn question(&mut self, scope: &mut Scope, question: Builtin, game: &Expr) -> Written<Datum> {
        let ExprKind::Call(call) = &game.kind else { return Err(UNSUPPORTED) };
        let Datum::Known(Value::Ruleset(ruleset)) = self.expr(scope, &call.callee)? else { return Err(UNSUPPORTED) };
        if !has_only_numbers(&ruleset) || call.unnamed.len() != ruleset.arity() || !call.named.is_empty() {
            return Err(UNSUPPORTED);
        }
        let cell = call.unnamed.iter().map(|coordinate| self.int(scope, coordinate)).collect::<Written<_>>()?;
        Ok(match question {
            Builtin::Grundy => self.number(Term::call(Callee::Grundy(ruleset), cell)),
            Builtin::Remoteness => self.number(Term::call(Callee::Remoteness(ruleset), cell)),
            _ => Datum::of(Type::Outcome, vec![self.fix(Term::call(Callee::Outcome(ruleset), cell))]),
        })
    }

    /// Questions about sums and about lists, and arithmetic with a square root, have their code as terms.
    pub fn as_term(&mut self, scope: &Scope, expr: &Expr) -> Written<Option<Datum>> {
        let is_question = matches!(&expr.kind, ExprKind::Call(call) if matches!(scope.known(&call.callee),
            Some(Value::Builtin(Builtin::Grundy | Builtin::Outcome | Builtin::Remoteness))));
        if !is_question && !has_root(scope, expr) {
            return Ok(None);
        }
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
            (Type::Bool, [term]) => return Some(Partial::Bool(term.clone())),
            (Type::List(item), [start, Term::Const(length @ ..=8)]) => {
                let items = (0..*length).map(|index| self.load(start, &Term::Const(index), item));
                (Collection::List, items.collect())
            }
            _ => (Collection::Tuple, typed.parts(self.room.set_words)?),
        };
        Some(Partial::Sequence(kind, items.into_iter().map(|item| self.partial(&item.into())).collect::<Option<_>>()?))
    }

    /// `positions(G, n)` as a loop for each coordinate, and a filter for each constraint.
    pub fn each_position(&mut self, stream: &PositionStream, turn: Turn<'_, 'a, Datum>) -> Written<()> {
        let PositionStream { ruleset, bounds, .. } = stream;
        if !has_only_numbers(ruleset) || (bounds.contains(&None) && bounds.len() > 1) {
            return Err(UNSUPPORTED);
        }
        let (rules, mut scope) = (ruleset.rules(), Scope::of_rules(ruleset));
        self.coordinates(&mut scope, rules.slot_of(0), bounds, &mut |this, scope, next| {
            for clamp in &rules.clamps {
                let (bound, own) =
                    (this.rounded(scope, &clamp.bound, false)?, &scope.slots[rules.slot_of(clamp.coordinate)]);
                let holds = this.integer(own)?.at_most(this.integer(&bound)?);
                this.demand(&holds, next);
            }
            rules.requires.iter().try_for_each(|require| this.filter(scope, &require.condition, next).map(drop))?;
            let coords = &scope.slots[rules.slot_of(0)..rules.slot_of(bounds.len())];
            let mut coords = coords.iter().map(|coord| this.typed(coord)).collect::<Written<Vec<_>>>()?;
            turn(this, if coords.len() == 1 { coords.remove(0) } else { Typed::tuple(coords) }.into(), next)
        })
    }

    fn coordinates(
        &mut self,
        scope: &mut Scope,
        slot: usize,
        bounds: &[Option<i64>],
        heart: Heart<'_, 'a>,
    ) -> Written<()> {
        let Some((bound, inner)) = bounds.split_first() else {
            return self.case(|this, next| heart(this, scope, next));
        };
        let end = bound.map_or(Some(i64::MAX), |bound| bound.checked_add(1)).ok_or(UNSUPPORTED)?;
        self.count(&Term::Const(0), &Term::Const(end), &mut |this, coord, _| {
            scope.slots[slot] = this.number(coord);
            this.coordinates(scope, slot + 1, inner, heart)
        })
    }
}
