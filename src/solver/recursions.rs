//! What is kept for a recursion that runs as native code.

use super::report::Report;
use crate::base::{Budget, Name, Span};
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

/// The functions of its group that share a memo. The code inlines the others.
pub fn members(function: &Linked) -> impl Iterator<Item = Linked> {
    function.group().filter(|member| member.function().is_some() && member.recurses)
}

fn parameter_names(linked: &Linked) -> Vec<&Name> {
    linked.function().iter().flat_map(|function| &function.parameters).map(|&slot| &linked.unit.slots[slot]).collect()
}

impl NativeFunction {
    /// On its work since the last call.
    pub fn take_report(&mut self) -> Option<Report> {
        let names = Vec::from_iter(self.recursion.as_ref()?.members.iter().map(|member| &*member.unit.name));
        let (name, (results, bytes)) =
            (names.join(", ").into(), self.code.as_ref().map_or((0, 0), PackedFunction::size));
        std::mem::take(&mut self.has_grown).then_some(match self.refusal {
            Some(obstacle) => Report::InterpretedFunction { name, obstacle },
            None => {
                let obstacle = self.code.as_ref().and_then(PackedFunction::interpreted_at);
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
            // A call of the member with the most parameters shows what kind each is, so that one is waited for.
            let is_longest = || members(linked).all(|member| parameter_names(&member).len() <= arguments.len());
            let due = budget.threshold(CALLS_BEFORE_COMPILING) + self.compilations.pow(2) / 64;
            (self.calls > due && (is_longest() || self.calls > 2 * due + 16)).then_some(())?;
            let (recursion, compilations, layouts) =
                (recursion(linked, arguments), self.compilations, self.layouts + 1);
            let refusal = recursion.is_none().then_some(None);
            *self = NativeFunction { recursion, compilations, layouts, refusal, ..NativeFunction::default() };
        }
        let recursion = self.recursion.as_ref()?;
        let member = recursion.members.iter().position(|member| member.id == linked.id)?;
        let coords = recursion.coords(member, arguments, |value| value);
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
        let (member, coords) = (self.member(key), self.packing.unpack(key));
        let unnamed = recursion.sources(member).map(|source| source.unwrap_or_else(|index| &coords[index]).clone());
        Some((recursion.members[member].clone(), Arguments { unnamed: unnamed.collect(), ..Arguments::default() }))
    }
}

/// A parameter is a constant if each call passes it on as it is. Numbers go into the key, so that one code serves all.
fn recursion(linked: &Linked, arguments: &[Value]) -> Option<Recursion> {
    let members = Vec::from_iter(members(linked));
    let longest = members.iter().chain([linked]).map(parameter_names).max_by_key(Vec::len)?;
    let constant = |place: usize| arguments.get(place).filter(|its| its.small().is_none() && linked.passes_on(place));
    let constants = Vec::from_iter((0..longest.len()).map(|place| constant(place).cloned()));
    let places_of = |member: &Linked| places(&parameter_names(member), &longest, &constants);
    let mut fillers = vec![Value::Int(0); longest.len()];
    places_of(linked).into_iter().zip(arguments).for_each(|(place, argument)| fillers[place] = argument.clone());
    let places = members.iter().map(places_of).collect();
    constants.contains(&None).then(|| Recursion { members, places, constants, fillers })
}

/// The places of a member's parameters among those of the longest. Parameters of one name are likely to be of one kind.
fn places(names: &[&Name], longest: &[&Name], constants: &[Option<Value>]) -> Vec<usize> {
    let place = |(index, name): (usize, &&Name)| match constants[index] {
        Some(_) => Some(index),
        None => longest.iter().position(|its| its == name).filter(|&place| constants[place].is_none()),
    };
    let mut taken: Vec<Option<usize>> = vec![];
    for found in names.iter().enumerate().map(place) {
        taken.push(found.filter(|_| !taken.contains(&found)));
    }
    let mut free = (0..longest.len()).filter(|&place| !taken.contains(&Some(place)));
    taken.iter().filter_map(|place| place.or_else(|| free.next())).collect()
}
