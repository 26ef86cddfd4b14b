//! Integer loop nests as native code, through Cranelift.
//!
//! The code does only what is certain. On an overflow, an error or anything unusual it gives up, and its caller does
//! that piece of work in the interpreter. All work is free of side effects, so nothing has to be undone.

mod bounds;
mod calls;
mod emit;
mod generator;
mod kernel;
mod lanes;
mod loops;
mod marker;
mod program;
mod queries;
mod remainder;
mod terms;

pub use generator::Generator;
pub use kernel::{Format, Kernel, Marking, Storage};
pub use program::{Codes, Exit, Runtime, Unaided, View};
pub use queries::{Scalar, Selection};
