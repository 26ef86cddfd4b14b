//! Runs a recursion as native code, with a memo on packed keys.
//!
//! Where its stack is full the code stops, and runs again once the innermost call has its result.

use super::native::{Server, tolerated};
use super::recursions::{Key, NativeFunction, members};
use super::state::Solver;
use crate::backend;
use crate::base::{Flow, Result};
use crate::interp::{self, MAX_CALL_DEPTH};
use crate::jit::{Called, Ran, Uncompiled};
use crate::lower::PackedFunction;
use crate::value::{Linked, Value};

/// The interpreter may do so many calls for the code, and one more for each eight that it does itself.
const SPARE_CALLS: usize = 200;

/// A call whose result is needed.
struct Waiting {
    key: Key,
    /// How many calls are open above it.
    depth: usize,
}

/// How far the code has come.
enum Progress {
    Result(Value),
    /// The interpreter must make the last of the waiting calls.
    Stuck,
    /// The keys have changed, or native code has been given up.
    Abandoned,
}

impl NativeFunction {
    /// Runs until the first of the waiting calls has its result.
    fn run(&mut self, solver: &mut Solver, waiting: &mut Vec<Waiting>) -> Result<Progress> {
        while let Some(&Waiting { key, depth: above }) = waiting.last() {
            let (member, words) = (self.member(&key), &key[..self.packing.words]);
            let Some(code) = self.code.as_mut().filter(|_| !self.is_outdated) else {
                match self.compile(solver)? {
                    Some(()) => continue,
                    None => break,
                }
            };
            if let Some(result) = code.known(member, words) {
                waiting.pop();
                if waiting.is_empty() {
                    return Ok(Progress::Result(result));
                }
                continue;
            }
            self.has_grown = true;
            match code.run(words, &mut Server { solver, emit: &mut |_, _| Ok(Flow::Continue) })? {
                Ran::Done(Called::Done) => {}
                Ran::Needs(room) => (self.room, self.is_outdated) = (room, true),
                Ran::Done(Called::TooDeep { depth, .. }) if above + depth >= MAX_CALL_DEPTH => {
                    self.refuse::<()>(None);
                    break;
                }
                Ran::Done(Called::TooDeep { key, depth }) => waiting.push(Waiting { key, depth: above + depth - 1 }),
                Ran::Done(Called::Stuck { key, depth }) => {
                    waiting.push(Waiting { key, depth: above + depth - 1 });
                    return Ok(Progress::Stuck);
                }
                Ran::GaveUp => return Ok(Progress::Stuck),
            }
        }
        Ok(Progress::Abandoned)
    }

    /// None if the keys have changed instead, or there is no code for them.
    fn compile(&mut self, solver: &mut Solver) -> Result<Option<()>> {
        let Some(recursion) = &self.recursion else { return Ok(None) };
        (self.compilations, self.is_outdated) = (self.compilations + 1, false);
        let (jit, layout) = (solver.jit.clone(), (&self.packing, self.room));
        Ok(match PackedFunction::compile(&jit, solver, recursion, layout, self.code.take())? {
            Ok(code) => {
                self.code = Some(code);
                Some(())
            }
            Err(Uncompiled::Obstacle(place)) => self.refuse(place),
            Err(Uncompiled::Needs(wider)) => {
                self.adopt(*wider);
                None
            }
        })
    }
}

/// The result of a call, or none if the interpreter must make it.
pub fn call(solver: &mut Solver, linked: &Linked, arguments: &[Value]) -> Result<Option<Value>> {
    let first = members(linked).next().filter(|_| backend::IS_BUILT && !solver.is_plain);
    let Some(identity) = first.map(|first| first.id) else { return Ok(None) };
    loop {
        let Some(own) = solver.functions.entry(identity).or_insert_with(|| Some(Box::default())) else {
            return Ok(None);
        };
        let Some(key) = own.key(linked, arguments, &solver.budget) else { return Ok(None) };
        if let Some(result) = finish(solver, identity, key)? {
            return Ok(Some(result));
        }
    }
}

/// Runs work with the function's state, which is out of its place meanwhile.
fn with_state<T>(solver: &mut Solver, identity: u64, work: impl FnOnce(&mut NativeFunction, &mut Solver) -> T) -> T {
    let mut own = solver.functions.insert(identity, None).flatten().unwrap_or_default();
    let result = work(&mut own, solver);
    solver.functions.insert(identity, Some(own));
    result
}

/// None if the keys have changed on the way, or native code has been given up.
fn finish(solver: &mut Solver, identity: u64, root: Key) -> Result<Option<Value>> {
    let mut waiting = vec![Waiting { key: root, depth: solver.calls.depth }];
    loop {
        match with_state(solver, identity, |own, solver| own.run(solver, &mut waiting))? {
            Progress::Result(result) => return Ok(Some(result)),
            Progress::Stuck if interpret(solver, identity, &waiting[waiting.len() - 1].key)?.is_some() => {}
            _ => return Ok(None),
        }
    }
}

/// Makes one call for the code. The interpreter's own calls come back to it, which is how the layout of the keys widens.
fn interpret(solver: &mut Solver, identity: u64, key: &Key) -> Result<Option<()>> {
    let call = with_state(solver, identity, |own, _| {
        own.interpreted += 1;
        let results = own.code.as_ref().map_or(0, |code| code.size().0);
        if own.interpreted > SPARE_CALLS + results / 8 {
            own.refuse(None)
        } else {
            Some((own.call_of(key)?, own.layouts))
        }
    });
    let Some(((function, arguments), layouts)) = call else { return Ok(None) };
    let result = tolerated(interp::invoke_anew(solver, &function, arguments))?;
    with_state(solver, identity, |own, solver| {
        let (member, words) = (own.member(key), &key[..own.packing.words]);
        let Some(code) = own.code.as_mut().filter(|_| own.layouts == layouts) else { return Ok(None) };
        let is_kept = result.map_or(Ok(None), |result| code.remember(member, words, &result, &solver.budget))?;
        Ok(is_kept.or_else(|| own.refuse(None)))
    })
}
