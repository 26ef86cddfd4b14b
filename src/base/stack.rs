//! Recursion that grows the stack on the heap rather than overflowing it.

/// In a browser the stack cannot grow. Its overflow ends the worker, which the page reports.
#[cfg(target_family = "wasm")]
mod stacker {
    pub fn remaining_stack() -> Option<usize> {
        None
    }

    pub fn maybe_grow<T>(_: usize, _: usize, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// How deep a syntax tree may be. Walks over such trees recurse freely inside [`with_stack`].
pub const MAX_TREE_DEPTH: usize = 2000;

/// The stack that such a walk needs. An unoptimised build has far larger frames.
const ROOM: usize = if cfg!(debug_assertions) { 32 << 20 } else { 12 << 20 };
/// How much more stack is taken at a time. It is address space, which costs memory only when it is used.
pub const SEGMENT: usize = ROOM + (24 << 20);

thread_local! {
    static NEEDED: std::cell::Cell<usize> = const { std::cell::Cell::new(ROOM) };
}

/// Runs work that reads no new text, and meets no tree deeper than this. For shallow ones the stack of an ordinary thread will
/// do, which saves a short call from mapping a segment. The work must not panic.
pub fn for_trees<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    let before = NEEDED.replace(if depth <= MAX_TREE_DEPTH / 20 { ROOM / 3 } else { ROOM });
    let result = work();
    NEEDED.set(before);
    result
}

/// Whether [`with_stack`] would take another segment.
#[inline]
pub fn is_low() -> bool {
    stacker::remaining_stack().is_some_and(|left| left < NEEDED.get() + (4 << 10))
}

/// Runs `work` with room for a walk over the deepest syntax tree.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(NEEDED.get(), SEGMENT, work)
}

/// Runs one level of a recursion over data of any depth.
#[inline]
pub fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}
