//! Recursion that grows the stack on the heap rather than overflowing it.

/// How deep a syntax tree may be. Walks over such trees recurse freely inside [`roomy`].
pub const MAX_TREE_DEPTH: usize = 2000;

/// Runs `work` with room for a walk over the deepest syntax tree, even in an unoptimised build.
/// The room is address space: it costs memory only when it is used.
#[inline]
pub fn roomy<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(48 << 20, 256 << 20, work)
}

/// Runs one level of a recursion over data of any depth.
#[inline]
pub fn deep<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 16 << 20, work)
}
