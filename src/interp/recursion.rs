//! Bounds the depth of calls and rules.

use super::memo::Key;
use super::{Frame, Host};
use crate::base::{Error, Fault, Result, Set, stack, words};
use crate::value::{Linked, Value};

pub const MAX_CALL_DEPTH: usize = 250_000;
/// A browser's stack cannot grow. So a longer chain is unwound, and its calls are made again, the innermost first.
const LONGEST_CHAIN: usize = if cfg!(target_family = "wasm") { 32 } else { usize::MAX };

/// The memoised calls that are open within one rule, or outside all rules.
#[derive(Default)]
pub struct Chain {
    length: usize,
    /// While it is unwound: the calls that have been left, the innermost first.
    unwound: Option<Vec<(Linked, Key)>>,
    /// The identities of the functions for which native code has answered.
    native: Set<u64>,
}

impl Chain {
    fn unwind(&mut self) -> Error {
        self.unwound = Some(vec![]);
        // Nothing on the way out catches this fault.
        Error::of(Fault::Interrupted, "the calls are being unwound")
    }

    /// At the first answer from a function's native code, the calls that are open in the interpreter start again there.
    pub fn note_native(&mut self, function: &Linked) -> Result<()> {
        if self.length > 1 && self.native.insert(function.id) { Err(self.unwind()) } else { Ok(()) }
    }
}

/// Makes a call and remembers its result.
type Memoised = fn(&mut dyn Host, &Linked, &Key) -> Result<Value>;

pub(super) fn in_chain(host: &mut dyn Host, owner: &Linked, key: &Key, call: Memoised) -> Result<Value> {
    let mut result = link(host, owner, key, call);
    if host.calls().chain.length > 0 {
        return result;
    }
    let mut waiting = vec![];
    loop {
        match host.calls().chain.unwound.take() {
            Some(unwound) => waiting.extend(unwound.into_iter().rev()),
            None if result.is_err() => return result,
            None => {}
        }
        if host.calls().depth + waiting.len() > MAX_CALL_DEPTH {
            return Err(too_deep());
        }
        let Some((owner, key)) = waiting.pop() else { return result };
        result = link(host, &owner, &key, call);
    }
}

fn link(host: &mut dyn Host, owner: &Linked, key: &Key, call: Memoised) -> Result<Value> {
    if let Some(known) = host.calls().memo.get(owner.id, key) {
        return Ok(known.clone());
    }
    let longest = host.budget().threshold(LONGEST_CHAIN).max(2);
    let chain = &mut host.calls().chain;
    if chain.length == longest {
        return Err(chain.unwind());
    }
    chain.length += 1;
    let result = call(host, owner, key);
    let chain = &mut host.calls().chain;
    chain.length -= 1;
    if let Some(unwound) = &mut chain.unwound {
        unwound.push((owner.clone(), key.clone()));
    }
    result
}

/// Runs a rule, with a chain of its own: unwinding through a search would lose its work.
pub(super) fn nested_rule<'a, T>(frame: &mut Frame<'a>, work: impl FnOnce(&mut Frame<'a>) -> Result<T>) -> Result<T> {
    let outer = std::mem::take(&mut frame.host.calls().chain.length);
    let result = nested(frame, work);
    frame.host.calls().chain.length = outer;
    result
}

impl<'a> Frame<'a> {
    /// Does work that the program may never need, within so many steps. Only the outer error ends the run.
    ///
    /// It is nested as a rule is. A call that was unwound out of it would be made again as if it were needed.
    pub fn speculate<T>(mut self, steps: u64, work: impl FnOnce(&mut Frame<'a>) -> Result<T>) -> Result<Result<T>> {
        let trial = self.host.budget().begin_trial(steps);
        let result = nested_rule(&mut self, work);
        self.host.budget().end_trial(trial)?;
        match result {
            Err(error) if error.ends_the_run() && error.fault != Fault::Allowance => Err(error),
            result => Ok(result),
        }
    }
}

/// For the calls of native code, which may be filling a cell that nobody asks for.
pub fn with_own_chain<T>(host: &mut dyn Host, work: impl FnOnce(&mut dyn Host) -> T) -> T {
    let outer = std::mem::take(&mut host.calls().chain.length);
    let result = work(host);
    host.calls().chain.length = outer;
    result
}

/// Runs one level of a recursion that the user's program drives.
pub(super) fn nested<'a, T>(frame: &mut Frame<'a>, work: impl FnOnce(&mut Frame<'a>) -> Result<T>) -> Result<T> {
    if stack::is_low() {
        frame.host.budget().reserve::<u8>(stack::SEGMENT)?;
    }
    let calls = frame.host.calls();
    if calls.depth == MAX_CALL_DEPTH {
        return Err(too_deep());
    }
    calls.depth += 1;
    let result = stack::with_stack(|| work(frame));
    frame.host.calls().depth -= 1;
    result
}

#[cold]
fn too_deep() -> Error {
    Error::too_large(format!("the recursion is too deep: the limit is {}", words::plural(MAX_CALL_DEPTH, "call")))
        .hint("check that it has a base case; if so, ask for smaller values first, which are remembered")
}
