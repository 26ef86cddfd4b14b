//! Calls of recursive functions without their memo, which a short recursion is quicker without.
//!
//! A function has one instance for each list of argument types. Where a call makes too many others, the profile marks
//! the function, and from then on the code asks the interpreter, which has the memo.

use std::mem::offset_of;

use super::compiler::Compiler;
use super::data::{Datum, Typed};
use super::functions::Instance;
use super::scope::Scope;
use super::stop::{Stop, UNSUPPORTED, Written, supported};
use crate::ir::Function;
use crate::jit::callback::Shared;
use crate::jit::sites::{Input, Task};
use crate::jit::types::Type;
use crate::mir::{Relation, Word};
use crate::shape::Term;
use crate::value::{Identity, Linked};

/// So many native calls cost about what a few look-ups in the memo would.
const MOST_CALLS: i64 = 128;
/// Types that grow with each call would never end.
const MOST_INSTANCES: usize = 12;
const ZERO: Term = Term::Const(0);

impl Compiler<'_> {
    pub fn call_helper(&mut self, linked: &Linked, function: &Function, arguments: Vec<Datum>) -> Written<Datum> {
        supported((arguments.len() == function.parameters.len()).then_some(()))?;
        supported((!self.jit.profile().memoised.contains(&linked.id)).then_some(()))?;
        let (mut inputs, mut words) = (vec![], vec![]);
        for (place, argument) in arguments.into_iter().enumerate() {
            inputs.push(match argument {
                Datum::Known(value) if value.small().is_none() && linked.passes_on(place) => {
                    Input::Known(Identity(value))
                }
                _ => {
                    let typed = self.typed(&argument)?;
                    supported((typed.kind != Type::Handle).then_some(()))?;
                    words.extend(self.emit.terms(&typed.words));
                    Input::Passed(typed.kind.unbounded())
                }
            });
        }
        let known = self.instances.iter().find(|its| its.function == linked.id && its.arguments == inputs).cloned();
        let instance = known.map_or_else(|| self.instance(linked, function, inputs, words.len()), Ok)?;
        let field = offset_of!(Shared, calls_left);
        let is_outermost = self.local.helper.as_ref().is_none_or(|caller| !caller.is_in_group_of(linked));
        let outer = is_outermost.then(|| {
            let (outer, most) = (self.emit.get(field), self.emit.constant(MOST_CALLS));
            self.emit.put(field, most);
            outer
        });
        let exit = self.call_function(instance.id, &words);
        self.emit.leave_unless_done(exit);
        outer.into_iter().for_each(|outer| self.emit.put(field, outer));
        if instance.result == Type::Never {
            return Err(self.fail());
        }
        // The next call overwrites the frame in which its lists lie.
        let (result, mut room) = (self.load(&Term::Const(instance.address), &ZERO, &instance.result), self.builder());
        self.copied_into(&mut room, &result).map(Datum::from)
    }

    /// The type of its result is the least that its body gives when its own calls are taken to give that.
    fn instance(
        &mut self,
        linked: &Linked,
        function: &Function,
        arguments: Vec<Input>,
        words: usize,
    ) -> Written<Instance> {
        let others = self.instances.iter().filter(|its| its.function == linked.id).count();
        supported((others < MOST_INSTANCES).then_some(()))?;
        let (id, place) = (self.emit.declare_function(), self.instances.len());
        let mut instance = Instance { function: linked.id, arguments, id, result: Type::Never, address: 0 };
        for _ in 0..MOST_INSTANCES {
            instance.address = self.emit.buffer(vec![0; instance.result.words(self.room.set_words)]);
            self.instances.push(instance.clone());
            let body = |this: &mut Self, words: &[Word]| this.helper_body(linked, function, &instance, words);
            let given = self.define_function((id, &linked.unit.name), words, body);
            let wider = given.and_then(|given| supported(instance.result.join(&given.unbounded(), true)));
            if wider.as_ref().is_ok_and(|wider| *wider == instance.result) {
                return Ok(instance);
            }
            self.instances.truncate(place);
            self.emit.drop_functions_after(id);
            match wider {
                Ok(wider) => instance.result = wider,
                Err(Stop::Unsupported(_)) => break,
                Err(stop) => return Err(stop),
            }
        }
        self.jit.profile().memoised.insert(linked.id);
        Err(UNSUPPORTED)
    }

    fn helper_body(
        &mut self,
        linked: &Linked,
        function: &Function,
        instance: &Instance,
        words: &[Word],
    ) -> Written<Type> {
        self.local.helper = Some(linked.clone());
        let (field, too_many, goes_on) = (offset_of!(Shared, calls_left), self.emit.cold_block(), self.emit.block());
        let left = self.emit.get(field);
        let (fewer, has_none) = (self.emit.plus(left, -1), self.emit.is(left, Relation::AtMost, 0));
        self.emit.put(field, fewer);
        self.emit.branch(has_none, too_many, goes_on);
        self.emit.code.switch_to(too_many);
        let group = Task::Memoise(linked.group().map(|member| member.id).collect());
        self.site(group, vec![], 0, Type::Bool)?;
        self.emit.enter(goes_on);
        let (mut scope, mut words) = (Scope::new(linked), words.iter().copied());
        for (&slot, argument) in function.parameters.iter().zip(&instance.arguments) {
            scope.slots[slot] = match argument {
                Input::Known(Identity(value)) => Datum::Known(value.clone()),
                Input::Passed(kind) => self.take_value(kind, &mut words).into(),
            };
        }
        let result = self.value(&mut scope, &function.body)?;
        if let Some(words) = self.converted(&result, &instance.result) {
            self.store(&Term::Const(instance.address), &ZERO, &words);
        }
        Ok(result.kind)
    }

    /// None unless the type holds all values of this one's.
    pub fn converted(&mut self, value: &Typed, kind: &Type) -> Option<Vec<Term>> {
        (value.kind.join(kind, true).as_ref() == Some(kind)).then(|| self.convert(value, kind))
    }
}
