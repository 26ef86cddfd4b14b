//! The back end that writes machine code.

mod bounds;
mod callback;
mod calls;
mod emit;
mod kernel;
mod lanes;
mod loops;
mod marker;
mod packed;
mod program;
mod queries;
mod remainder;
mod terms;

pub use kernel::Kernel;
pub use packed::{PackedFunction, PackedMoves, PackedQuery, PackedScan};
pub use queries::{Scalar, Selection};
