//! Definitions tied to the meaning that their global names had when they were linked.

use std::sync::Arc;

use super::{Items, Value};
use crate::base::{Name, stack, words};
use crate::ir::{self, Body, Expr, ExprKind, Function, Unit};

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
    /// Whether it may call itself, directly or not, and is no [relay](Member::spare_relays).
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

    /// The definitions that this one reads and is read by, directly or not, and itself.
    pub fn group(&self) -> impl Iterator<Item = Linked> {
        (0..self.0.group.len()).map(|index| self.sibling(index))
    }

    pub fn is_in_group_of(&self, other: &Linked) -> bool {
        Arc::ptr_eq(&self.0.group, &other.0.group)
    }

    /// Whether each call among the functions of its group has the caller's own parameter at this place.
    pub fn passes_on(&self, place: usize) -> bool {
        self.group().all(|caller| {
            let Some(Function { parameters, body, .. }) = caller.function() else { return true };
            let is_own = |given: &Expr| matches!(given.kind, ExprKind::Local(slot) if parameters.get(place) == Some(&slot));
            !body.any(&mut |expr| {
                matches!(&expr.kind, ExprKind::Call(call) if !call.unnamed.get(place).is_some_and(is_own)
                    && matches!(call.callee.kind, ExprKind::Global(index) if matches!(caller.globals[index], Global::Member(_))))
            })
        })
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

impl Member {
    /// A relay only hands on to others of its group that do more. Their memo serves it too, so it needs none.
    pub fn spare_relays(group: &mut [Member]) {
        let does_more =
            |callee: &Member| matches!(callee.unit.body, Body::Function(_)) && callee.few_callees().is_none();
        let is_relay =
            |member: &Member| member.few_callees().is_some_and(|all| all.iter().all(|&its| does_more(&group[its])));
        let relays = Vec::from_iter(group.iter().map(is_relay));
        group.iter_mut().zip(relays).for_each(|(member, is_relay)| member.recurses &= !is_relay);
    }

    /// The members of its group that a function names, if those are at most two, and it has no loop and no other helper.
    fn few_callees(&self) -> Option<Vec<usize>> {
        let (Body::Function(function), mut callees, mut is_small) = (&self.unit.body, vec![], true) else {
            return None;
        };
        function.body.walk(&mut |expr| match expr.kind {
            ExprKind::Global(index) => match self.globals[index] {
                Global::Member(member) => callees.push(member),
                Global::Value(Value::Definition(_) | Value::Closure(_)) => is_small = false,
                _ => {}
            },
            ExprKind::Comprehension(..) => is_small = false,
            _ => {}
        });
        (is_small && callees.len() <= 2).then_some(callees)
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
