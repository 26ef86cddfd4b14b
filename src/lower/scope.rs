//! What the names of a definition stand for while it is lowered.

use super::data::Datum;
use crate::ir::{self, Expr, ExprKind, Function};
use crate::theory::Convention;
use crate::value::{Linked, Ruleset, Value};

/// The counterpart of the interpreter's frame.
#[derive(Clone)]
pub struct Scope {
    pub owner: Linked,
    pub slots: Vec<Datum>,
}

impl Scope {
    pub fn set_mover(&mut self, rules: &ir::Game, mover: ir::Player) {
        if let Some(slot) = rules.mover_slot {
            self.slots[slot] = Datum::Known(Value::Outcome(mover.outcome()));
        }
    }

    pub fn new(owner: &Linked) -> Scope {
        Scope { owner: owner.clone(), slots: vec![Datum::Known(Value::None); owner.unit.slots.len()] }
    }

    /// That of a game's rules, with its parameters.
    pub fn of_rules(ruleset: &Ruleset) -> Scope {
        let mut scope = Scope::new(ruleset.definition());
        scope
            .slots
            .iter_mut()
            .zip(ruleset.parameters().iter())
            .for_each(|(slot, value)| *slot = Datum::Known(value.clone()));
        if let Some(slot) = ruleset.rules().own_slot {
            scope.slots[slot] = Datum::Known(Value::Ruleset(ruleset.under(Convention::Normal)));
        }
        scope
    }

    /// The slots as the interpreter has them, with `none` for what is not known.
    pub fn values(&self) -> Vec<Value> {
        self.slots.iter().map(|slot| if let Datum::Known(value) = slot { value.clone() } else { Value::None }).collect()
    }

    /// Whether the expression reads only what is known.
    pub fn knows(&self, expr: &Expr) -> bool {
        expr.reads().iter().all(|&slot| matches!(self.slots[slot], Datum::Known(_)))
    }

    /// What a name stands for, if that is known.
    pub fn known(&self, expr: &Expr) -> Option<Value> {
        match expr.kind {
            ExprKind::Local(slot) if let Datum::Known(value) = &self.slots[slot] => Some(value.clone()),
            ExprKind::Global(index) => self.owner.global(index),
            _ => None,
        }
    }
}

/// The owner, the code and the captured values of a function that does not recurse.
pub fn inlined(callee: &Value) -> Option<(&Linked, &Function, &[Value])> {
    match callee {
        Value::Closure(closure) => Some((&closure.owner, &closure.function, &closure.captured)),
        Value::Definition(linked) if !linked.recurses => Some((linked, linked.function()?, &[])),
        _ => None,
    }
}
