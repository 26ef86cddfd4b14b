//! What is kept for a recursion that runs as native code.

use super::report::{Obstacle, Report};
use crate::base::{Budget, Span};
use crate::interp::Arguments;
use crate::jit::{Recursion, Room};
use crate::lower::PackedFunction;
use crate::shape::packing::{MAX_KEY_WORDS, Packing};
use crate::value::{Linked, Value};

/// About what compiling costs.
const CALLS_BEFORE_COMPILING: usize = 4000;

pub type Key = [u64; MAX_KEY_WORDS];

/// The code and the memo of the functions that call each other. It is kept under the identity of the first.
#[derive(Default)]
pub struct NativeFunction {
    pub recursion: Option<Recursion>,
    pub packing: Packing,
    pub room: Room,
    pub code: Option<PackedFunction>,
    pub is_outdated: bool,
    calls: usize,
    pub compilations: usize,
    /// How often the keys have changed.
    pub layouts: usize,
    pub interpreted: usize,
    /// Set for good, with the place of what cannot be compiled if that is the cause.
    pub refusal: Option<Option<Span>>,
    pub has_grown: bool,
}

/// The functions that share a memo with this one, itself among them.
pub fn members(function: &Linked) -> impl Iterator<Item = Linked> {
    let arity = |linked: &Linked| linked.function().map(|function| function.parameters.len());
    function.group().filter(move |member| arity(member) == arity(function))
}

impl NativeFunction {
    /// On its work since the last call.
    pub fn take_report(&mut self) -> Option<Report> {
        let names = Vec::from_iter(self.recursion.as_ref()?.members.iter().map(|member| &*member.unit.name));
        let (name, (results, bytes)) =
            (names.join(", ").into(), self.code.as_ref().map_or((0, 0), PackedFunction::size));
        std::mem::take(&mut self.has_grown).then_some(match self.refusal {
            Some(obstacle) => Report::UncompiledFunction { name, obstacle },
            None => {
                let obstacle = self.code.as_ref().and_then(PackedFunction::interpreted_at).map(Obstacle::Interpreted);
                Report::Function { name, results, bytes, is_native: true, obstacle }
            }
        })
    }

    pub fn refuse<T>(&mut self, obstacle: Option<Span>) -> Option<T> {
        let recursion = self.recursion.take();
        *self = NativeFunction { recursion, refusal: Some(obstacle), has_grown: true, ..NativeFunction::default() };
        None
    }

    /// The key of a call, if native code is to make it.
    pub fn key(&mut self, linked: &Linked, arguments: &[Value], budget: &Budget) -> Option<Key> {
        linked.function().filter(|function| self.refusal.is_none() && function.parameters.len() == arguments.len())?;
        let is_constant =
            |(constant, argument): (&Option<Value>, _)| constant.as_ref().is_none_or(|own| own.is_identical(argument));
        if !self.recursion.as_ref().is_some_and(|own| own.constants.iter().zip(arguments).all(is_constant)) {
            self.calls += 1;
            (self.calls > budget.threshold(CALLS_BEFORE_COMPILING) + self.compilations.pow(2) / 64).then_some(())?;
            let (recursion, compilations, layouts) =
                (recursion(linked, arguments), self.compilations, self.layouts + 1);
            let refusal = recursion.is_none().then_some(None);
            *self = NativeFunction { recursion, compilations, layouts, refusal, ..NativeFunction::default() };
        }
        let recursion = self.recursion.as_ref()?;
        let tag = recursion.members.iter().position(|member| member.id == linked.id).filter(|_| recursion.has_tag());
        let varying = arguments.iter().zip(&recursion.constants).filter(|(_, own)| own.is_none());
        let coords = Vec::from_iter(tag.map(Value::from).into_iter().chain(varying.map(|(value, _)| value.clone())));
        self.packing.pack(&coords).or_else(|| {
            let Some(wider) = self.packing.widened(&coords) else { return self.refuse(Some(linked.unit.span)) };
            self.adopt(wider);
            self.packing.pack(&coords)
        })
    }

    pub fn adopt(&mut self, packing: Packing) {
        (self.packing, self.code, self.layouts) = (packing, None, self.layouts + 1);
        self.room = self.room.for_new_layout();
    }

    /// The number of the member whose call a key is.
    pub fn member(&self, key: &Key) -> usize {
        let tag = self.recursion.as_ref().filter(|recursion| recursion.has_tag());
        tag.and_then(|_| self.packing.cell(key).next()).unwrap_or(0) as usize
    }

    /// The function and the arguments of the call.
    pub fn call_of(&self, key: &Key) -> Option<(Linked, Arguments)> {
        let recursion = self.recursion.as_ref()?;
        let mut varying = self.packing.unpack(key).into_iter().skip(recursion.has_tag().into());
        let unnamed = recursion.constants.iter().filter_map(|own| own.clone().or_else(|| varying.next())).collect();
        Some((recursion.members[self.member(key)].clone(), Arguments { unnamed, ..Arguments::default() }))
    }
}

/// A parameter is a constant if each call passes it on as it is. Numbers go into the key, so that one code serves all.
fn recursion(linked: &Linked, arguments: &[Value]) -> Option<Recursion> {
    let constant = |(place, argument): (usize, &Value)| {
        (argument.small().is_none() && linked.passes_on(place)).then(|| argument.clone())
    };
    let constants: Vec<_> = arguments.iter().enumerate().map(constant).collect();
    constants.contains(&None).then(|| Recursion { members: members(linked).collect(), constants })
}
