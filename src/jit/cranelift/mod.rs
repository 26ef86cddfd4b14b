//! The back end that writes machine code.

mod bounds;
mod callback;
mod calls;
mod emit;
mod generator;
mod kernel;
mod lanes;
mod loops;
mod marker;
mod packed;
mod program;
mod queries;
mod remainder;
mod terms;

pub use generator::Generator;
pub use kernel::Kernel;
pub use packed::PackedMoves;
pub use queries::{Scalar, Selection};
