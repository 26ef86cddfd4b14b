//! Rules and loops as native code, through Cranelift.
//!
//! The code does only what is certain. On an overflow, an error or anything unusual it gives up, and its caller does
//! that piece of work in the interpreter. All work is free of side effects, so nothing has to be undone.

#[cfg(not(feature = "jit"))]
mod absent;
#[cfg(feature = "jit")]
mod cranelift;
mod interface;

#[cfg(not(feature = "jit"))]
pub use absent::{Kernel, PackedFunction, PackedMoves, PackedQuery, PackedScan, Scalar, Selection};
#[cfg(feature = "jit")]
pub use cranelift::{Kernel, PackedFunction, PackedMoves, PackedQuery, PackedScan, Scalar, Selection};
pub use interface::{
    Codes, Compiled, Exit, FIRST_VALUE, Format, Listed, Marking, Pending, Ran, Recursion, Room, Runtime, Scanned,
    ScannedCells, Storage, Sweep, Unaided, Uncompiled, View,
};

/// False in a build without the compiler, which can then leave out what only serves compiled code.
pub const IS_BUILT: bool = cfg!(feature = "jit");
