//! Bounds the depth of calls and rules.

use super::Frame;
use crate::base::{Error, Result, stack, words};

pub const MAX_CALL_DEPTH: usize = 250_000;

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
