//! A language, solver and REPL for combinatorial games.
//!
//! Make a [`Session`], give it rules as text, and ask about positions.
//!
//! ```
//! let mut session = sprague::Session::new();
//! session.run("game Bar(x, y, z) { clamp y <= (x + z) // 3; reduce x, y, z }")?;
//! assert_eq!(session.ask("Bar(2, 1, 3)")?.outcome, "P");
//! # Ok::<(), sprague::Error>(())
//! ```

#![deny(unsafe_code, missing_docs)]
// Some of the core serves only the command, or only the compiler.
#![cfg_attr(not(all(feature = "cli", feature = "jit")), allow(dead_code, unused_imports))]

mod algorithms;
mod api;
mod base;
mod builtin;
#[cfg(feature = "cli")]
mod cli;
mod interp;
mod ir;
mod jit;
mod prelude;
mod prove;
mod render;
mod session;
mod shape;
mod solver;
mod syntax;
mod system;
mod theory;
mod value;

pub use api::{Answer, Error, Session};
// Only for the binary: no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
