//! What native code is written with and run by: terms as `mir`, the kernels of tables, and the calls back to Rust.
//!
//! The code does only what is certain. On an overflow, an error or anything unusual it gives up, and its caller does
//! that piece of work in the interpreter. All work is free of side effects, so nothing has to be undone.

pub mod bounds;
pub mod callback;
mod calls;
pub mod emit;
pub mod interface;
mod kernel;
mod lanes;
pub mod loops;
mod marker;
pub mod memo;
pub mod profile;
pub mod program;
mod queries;
mod remainder;
pub mod representation;
pub mod sites;
mod terms;
pub mod types;

pub use interface::{
    Called, Codes, Compiled, Exit, FIRST_VALUE, Format, Listed, Marking, Pending, Ran, Recursion, Room, Runtime,
    Scanned, ScannedCells, ScoreCells, Storage, Sweep, Unaided, Uncompiled, View,
};
pub use kernel::Kernel;
pub use profile::Jit;
pub use queries::{Scalar, Selection};
