//! Integer loop nests as native code, through Cranelift.
//!
//! The code does only what is certain. On an overflow, an error or anything unusual it gives up, and its caller does
//! that piece of work in the interpreter. All work is free of side effects, so nothing has to be undone.

mod emit;
mod loops;
mod moves;
mod program;
mod queries;
mod terms;

pub use moves::{Generator, Kernel, Marking};
pub use program::{Codes, Exit, Runtime, View};
pub use queries::{Scalar, Selection};
