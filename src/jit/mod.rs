//! Integer loop nests as native code, through Cranelift.
//!
//! The code does only what is certain. On an overflow, an error or anything unusual it gives up, and its caller does
//! that piece of work in the interpreter. All work is free of side effects, so nothing has to be undone.

#[cfg_attr(feature = "jit", path = "cranelift/mod.rs")]
#[cfg_attr(not(feature = "jit"), path = "absent.rs")]
mod backend;
mod interface;

pub use backend::{Generator, Kernel, Scalar, Selection};
pub use interface::{Codes, Exit, Format, Marking, Runtime, Storage, Unaided, View};
