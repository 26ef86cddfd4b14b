//! The single operations that compiled code leaves to the interpreter, and the values that it holds for the code.

#![allow(unsafe_code)]

use super::profile::{Jit, Origin};
use super::representation::Representation;
use super::types::Type;
use crate::base::{Map, Result, stack};
use crate::interp::{self, Frame, Host};
use crate::ir::{Expr, Slot};
use crate::value::{Identity, Linked, Value};

/// The words for a result with lists. A larger one stays with the interpreter, which need not copy it.
const RESULT_WORDS: usize = 1024;

/// What the interpreter does at a site.
pub enum Task {
    /// In a frame of this definition with so many slots.
    Evaluate { owner: Linked, slots: usize, expr: Expr },
    /// A step of a loop or of a pattern. It gives none where the interpreter must do all of that.
    Apply(fn(&[Value]) -> Option<Value>),
    /// Notes that the functions with these identities need their memo.
    Memoise(Vec<u64>),
}

/// A value for a slot: a constant, or the next words that the code passes.
#[derive(Clone, PartialEq)]
pub enum Input {
    Known(Identity),
    Passed(Type),
}

pub type Inputs = Vec<(Slot, Input)>;

/// One place where the code calls the interpreter.
pub struct Site {
    pub origin: Origin,
    pub task: Task,
    pub inputs: Inputs,
    /// What the code after it is compiled for.
    pub result: Type,
}

/// What the code does after a site.
pub enum Served {
    GoOn = 0,
    /// The profile has changed, and the code must be compiled again.
    Outdated = 1,
}

/// All of one program's sites.
pub struct Sites {
    pub all: Vec<Site>,
    pub representation: Representation,
    /// A handle is the address of a word that its site or its constant owns.
    pub handles: Map<i64, Value>,
    jit: Jit,
    /// Kept from one task to the next, to save the allocation.
    slots: Vec<Value>,
}

/// How many words a site's result may take.
pub fn result_words(kind: &Type, set_words: usize) -> usize {
    kind.words(set_words) + if kind.is_flat() || *kind == Type::Handle { 0 } else { RESULT_WORDS }
}

impl Sites {
    pub fn new(jit: &Jit, representation: Representation) -> Sites {
        Sites { all: vec![], representation, handles: Map::default(), jit: jit.clone(), slots: vec![] }
    }

    /// # Safety
    /// The code is waiting, and has passed these words for the inputs.
    pub unsafe fn fill(&self, inputs: &[(Slot, Input)], mut words: &[i64], slots: &mut [Value]) {
        for (slot, input) in inputs {
            slots[*slot] = match input {
                Input::Known(Identity(value)) => value.clone(),
                Input::Passed(Type::Handle) => words.split_off_first().map(|word| self.handles[word].clone()).into(),
                // SAFETY: the words are of the types that the code was compiled for.
                Input::Passed(kind) => unsafe { self.representation.read(kind, &mut words) },
            };
        }
    }

    /// None if the task fails.
    ///
    /// # Safety
    /// The code is waiting, and has passed the number of a site, the address for its result, and its inputs.
    pub unsafe fn serve(&mut self, host: &mut dyn Host, words: &[i64]) -> Result<Option<Served>> {
        let (mut slots, site, address) = (std::mem::take(&mut self.slots), &self.all[words[0] as usize], words[1]);
        slots.resize(if let Task::Evaluate { slots, .. } = site.task { slots } else { site.inputs.len() }, Value::None);
        // SAFETY: the rest are the site's inputs.
        unsafe { self.fill(&site.inputs, &words[2..], &mut slots) };
        let result = match &site.task {
            Task::Evaluate { owner, expr, .. } => interp::with_own_chain(host, |host| {
                let mut frame = Frame::with_slots(host, owner, std::mem::take(&mut slots));
                let result = stack::with_stack(|| frame.eval(expr));
                slots = frame.slots;
                result.map(Some).or_else(|error| if error.ends_the_run() { Err(error) } else { Ok(None) })
            })?,
            Task::Apply(function) => function(&slots),
            Task::Memoise(functions) => {
                self.jit.profile().memoised.extend(functions);
                return Ok(Some(Served::Outdated));
            }
        };
        slots.clear();
        self.slots = slots;
        host.budget().spend(4)?;
        let Some(value) = result else { return Ok(None) };
        let count = result_words(&site.result, self.representation.set_words);
        // SAFETY: the code has given the site so many words, and reads them only after this call.
        let out = unsafe { std::slice::from_raw_parts_mut(address as *mut i64, count) };
        if site.result == Type::Handle {
            out[0] = address;
            self.handles.insert(address, value);
        } else if self.representation.write(&value, &site.result, out).is_none() {
            self.widen(site, &value);
            return Ok(Some(Served::Outdated));
        }
        Ok(Some(Served::GoOn))
    }

    /// A value that is of the site's type, and still does not fit, is too large.
    #[cold]
    fn widen(&self, site: &Site, value: &Value) {
        let mut profile = self.jit.profile();
        let seen = profile.types.entry(site.origin).or_insert_with(|| site.result.clone());
        let wider = self.representation.type_of(value).and_then(|kind| seen.cover(&kind.unbounded()));
        *seen = wider.filter(|wider| *wider != site.result).unwrap_or(Type::Handle);
    }
}
