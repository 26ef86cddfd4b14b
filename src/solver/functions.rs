//! Runs a recursive function as native code, with a memo on packed keys.
//!
//! The code never calls itself. Where it needs a result that is not yet known it stops, and runs again once that is.

use super::native::{Server, tolerated};
use super::recursions::NativeFunction;
use super::state::Solver;
use crate::algorithms::packed::{KeyMemo, with_words};
use crate::base::{Budget, Flow, Result};
use crate::interp::{self, MAX_CALL_DEPTH};
use crate::jit::{PackedFunction, Ran, Runtime, Uncompiled, View};
use crate::shape::Callee;
use crate::value::{Linked, Value};

/// The interpreter may do so many calls for the code, and one more for each eight that it does itself.
const SPARE_CALLS: usize = 200;

impl NativeFunction {
    /// Runs until the first of the waiting keys has its result. None if the interpreter must do the last of them, or
    /// if the keys have changed and none is left.
    fn run<const W: usize>(&mut self, solver: &mut Solver, waiting: &mut Vec<[u64; W]>) -> Result<Option<i64>> {
        let mut result = 0;
        while let Some(&key) = waiting.last() {
            let Some(recursion) = &self.recursion else { return Ok(None) };
            let memo = self.memo.get_or_insert_with(|| KeyMemo::new(W, self.packing.bits));
            if let place @ 1.. = memo.get(&key) {
                (result, _) = (self.results[place as usize - 1], waiting.pop());
                continue;
            }
            let Some(code) = &mut self.code else {
                self.compilations += 1;
                match PackedFunction::compile(&solver.backend.clone(), solver, recursion, (&self.packing, self.room))? {
                    Ok(code) => self.code = Some(code),
                    Err(Uncompiled::Obstacle(place)) => return self.refuse(place),
                    Err(Uncompiled::Needs(wider)) => {
                        self.adopt(*wider);
                        waiting.clear();
                        return Ok(None);
                    }
                }
                continue;
            };
            let (depth, server) = (solver.calls.depth, Server { solver, emit: &mut |_, _| Ok(Flow::Continue) });
            let mut recall = Recall { server, memo, results: &self.results, missed: None };
            match (code.run(&key, (recall.memo.array(), recall.results), &mut recall)?, recall.missed) {
                (Ran::Done(found), _) => self.remember(&key, found, &solver.budget)?,
                (Ran::Needs(room), _) => (self.room, self.code) = (room, None),
                (_, Some(_)) if depth + waiting.len() >= MAX_CALL_DEPTH => return self.refuse(None),
                (_, Some(missed)) => waiting.push(missed),
                (Ran::GaveUp, None) => return Ok(None),
            }
        }
        Ok(Some(result))
    }
}

/// The result of a call, or none if the interpreter must make it.
pub fn call(solver: &mut Solver, linked: &Linked, arguments: &[Value]) -> Result<Option<Value>> {
    loop {
        let Solver { functions, budget, is_plain: false, .. } = solver else { return Ok(None) };
        let Some(own) = functions.entry(linked.id).or_insert_with(|| Some(Box::default())) else { return Ok(None) };
        let Some(key) = own.key(linked, arguments, budget) else { return Ok(None) };
        let is_bool = own.recursion.as_ref().is_some_and(|own| own.is_bool);
        let result = with_words!(own.packing.words, W => finish::<W>(solver, linked, std::array::from_fn(|word| key[word]), is_bool))?;
        if let Some(result) = result {
            return Ok(Some(if is_bool { Value::Bool(result != 0) } else { Value::Int(result) }));
        }
    }
}

/// Runs work with the function's state, which is out of its place meanwhile.
fn with_state<T>(solver: &mut Solver, linked: &Linked, work: impl FnOnce(&mut NativeFunction, &mut Solver) -> T) -> T {
    let mut own = solver.functions.insert(linked.id, None).flatten().unwrap_or_default();
    let result = work(&mut own, solver);
    solver.functions.insert(linked.id, Some(own));
    result
}

/// None if the keys have changed on the way, or native code has been given up.
fn finish<const W: usize>(solver: &mut Solver, linked: &Linked, root: [u64; W], is_bool: bool) -> Result<Option<i64>> {
    let mut waiting = vec![root];
    loop {
        // The interpreter's own calls come back here, which is how the layout of the keys widens.
        let stuck = with_state(solver, linked, |own, solver| {
            let result = own.run(solver, &mut waiting)?;
            let Some(key) = waiting.last().filter(|_| result.is_none() && own.refusal.is_none()) else {
                return Ok(Err(result));
            };
            own.interpreted += 1;
            if own.interpreted > SPARE_CALLS + own.results.len() / 8 {
                return own.refuse(None).map(Err);
            }
            Ok(Ok((*key, own.arguments(key), own.compilations))) as Result<_>
        })?;
        let (key, arguments, compilations) = match stuck {
            Ok(stuck) => stuck,
            Err(result) => return Ok(result),
        };
        let result = tolerated(interp::invoke_anew(solver, linked, arguments))?;
        let goes_on = with_state(solver, linked, |own, solver| match result {
            _ if own.compilations != compilations || own.code.is_none() => Ok(None),
            Some(Value::Int(result)) if !is_bool => own.remember(&key, result, &solver.budget).map(Some),
            Some(Value::Bool(truth)) if is_bool => own.remember(&key, truth.into(), &solver.budget).map(Some),
            _ => own.refuse(None),
        })?;
        if goes_on.is_none() {
            return Ok(None);
        }
    }
}

/// Answers the function's own calls from its memo, and notes the first that it cannot.
struct Recall<'a, const W: usize> {
    server: Server<'a>,
    memo: &'a KeyMemo,
    results: &'a [i64],
    missed: Option<[u64; W]>,
}

impl<const W: usize> Runtime for Recall<'_, W> {
    fn budget(&self) -> &Budget {
        self.server.budget()
    }

    fn call(&mut self, callee: &Callee, arguments: &[i64]) -> Result<Option<i64>> {
        let Callee::Recursion = callee else { return self.server.call(callee, arguments) };
        let key = std::array::from_fn(|word| arguments[word] as u64);
        let result = self.memo.get::<W>(&key).checked_sub(1).map(|place| self.results[place as usize]);
        self.missed = result.is_none().then_some(key);
        Ok(result)
    }

    fn view(&mut self, _: &Callee) -> Option<View<'_>> {
        None
    }

    fn emit(&mut self, _: &[i64]) -> Result<Flow> {
        Ok(Flow::Stop)
    }
}
