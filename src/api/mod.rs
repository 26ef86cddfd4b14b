//! The library's public face.

mod error;
mod output;
mod session;
mod value;
mod watch;

pub use error::Error;
pub use output::Output;
pub use session::{Answer, Limits, Session};
pub use value::{Object, Outcome, Value};

const FORMAT: crate::render::Format = crate::render::Format::PLAIN;
