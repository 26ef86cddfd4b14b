//! What an editor asks about a text: its errors, its definitions, and what a name means. Nothing here runs a program.

mod declarations;
mod names;
mod offsets;
mod program;
mod signatures;

pub use declarations::Kind;
pub use offsets::{Offsets, byte_offset};
pub use program::{Problem, Program};
