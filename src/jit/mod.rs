//! Rules and loops as native code.
//!
//! The code does only what is certain. On an overflow, an error or anything unusual it gives up, and its caller does
//! that piece of work in the interpreter. All work is free of side effects, so nothing has to be undone.

mod bounds;
mod callback;
mod calls;
mod emit;
mod interface;
mod kernel;
mod lanes;
mod loops;
mod marker;
mod memo;
mod packed;
mod profile;
mod program;
mod queries;
mod remainder;
mod representation;
mod sites;
mod terms;
mod types;

pub use interface::{
    Called, Codes, Compiled, Exit, FIRST_VALUE, Format, Listed, Marking, Pending, Ran, Recursion, Room, Runtime,
    Scanned, ScannedCells, Storage, Sweep, Unaided, Uncompiled, View,
};
pub use kernel::Kernel;
pub use packed::{PackedFunction, PackedMoves, PackedQuery, PackedScan};
pub use profile::Jit;
pub use queries::{Scalar, Selection};
