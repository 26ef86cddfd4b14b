//! Definitions tied to the meaning that their global names had when they were linked.

use std::sync::Arc;

use super::{Items, Value};
use crate::base::{Name, stack, words};
use crate::builtin::Builtin;
use crate::ir::{self, Body, Expr, ExprKind, Function, Unary, Unit};

/// One member of a group of definitions that were linked together. Members name each other by index, and a group
/// holds only older groups, so recursion makes no reference cycle.
#[derive(Clone)]
pub struct Linked(Arc<Handle>);

struct Handle {
    group: Arc<[Member]>,
    index: usize,
}

pub struct Member {
    /// Unique in a session. Caches are keyed by it, so a redefinition invalidates nothing.
    pub id: u64,
    pub unit: Arc<Unit>,
    /// One for each of the unit's globals.
    pub globals: Vec<Global>,
    /// Whether it may call itself, directly or not.
    pub recurses: bool,
}

pub enum Global {
    Value(Value),
    Member(usize),
    /// Not defined: an error if it is ever read.
    Missing {
        near: Option<Name>,
    },
}

impl Linked {
    pub fn new(group: &Arc<[Member]>, index: usize) -> Linked {
        Linked(Arc::new(Handle { group: group.clone(), index }))
    }

    /// Another member of the same group.
    pub fn sibling(&self, index: usize) -> Linked {
        if index == self.0.index { self.clone() } else { Linked::new(&self.0.group, index) }
    }

    pub fn game(&self) -> Option<&ir::Game> {
        match &self.unit.body {
            Body::Game(game) => Some(game),
            _ => None,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.unit.body {
            Body::Function(function) => Some(function),
            _ => None,
        }
    }

    /// Whether an expression of this definition looks like a boolean or like a number; none if like a collection.
    pub fn gives_bool(&self, body: &Expr) -> Option<bool> {
        match &body.kind {
            ExprKind::If(parts) => Some(self.gives_bool(&parts[1])? | self.gives_bool(&parts[2])?),
            ExprKind::With(_, body) => self.gives_bool(body),
            ExprKind::Binary(operator, _) if operator.is_logical() => Some(true),
            ExprKind::Binary(_, pair) => self.gives_bool(&pair[0]).and(self.gives_bool(&pair[1])).and(Some(false)),
            ExprKind::Bool(_) | ExprKind::Compare(..) | ExprKind::Unary(Unary::Not, _) => Some(true),
            ExprKind::Collection(..) | ExprKind::Comprehension(..) | ExprKind::Text(_) => None,
            ExprKind::Call(call) if let ExprKind::Global(index) = call.callee.kind => {
                Some(matches!(self.globals[index], Global::Value(Value::Builtin(Builtin::Any | Builtin::All))))
            }
            _ => Some(false),
        }
    }

    /// `Chocolate[k](x, y, z)` or `f(a, b)`.
    pub fn heading(&self) -> String {
        let Unit { name, slots, .. } = &*self.unit;
        let (parameters, arguments) = match self.game() {
            Some(game) => (game.parameters, game.coordinates.len()),
            None => (0, self.function().map_or(0, |function| function.parameters.len())),
        };
        let family =
            if parameters == 0 { String::new() } else { format!("[{}]", words::join(&slots[..parameters], ", ")) };
        format!("{name}{family}({})", words::join(&slots[parameters..][..arguments], ", "))
    }
}

impl std::ops::Deref for Linked {
    type Target = Member;

    fn deref(&self) -> &Member {
        &self.0.group[self.0.index]
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        stack::deep(|| self.globals.clear());
    }
}

/// A function written with `=>`. It runs in a frame like its owner's.
pub struct Closure {
    pub function: Arc<Function>,
    pub owner: Linked,
    /// One for each of the function's captures.
    pub captured: Arc<Items>,
}
