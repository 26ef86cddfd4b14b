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
// The library alone and the playground each use only a part of what the command does.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod algorithms;
mod analysis;
#[cfg(not(target_family = "wasm"))]
mod api;
mod backend;
mod base;
mod builtin;
#[cfg(feature = "cli")]
mod cli;
mod interp;
mod ir;
mod jit;
mod lower;
#[cfg(feature = "cli")]
mod lsp;
mod mir;
mod passes;
// Only for the web page: no part of the API.
#[cfg(feature = "playground")]
#[doc(hidden)]
pub mod playground;
mod prelude;
mod prove;
mod render;
mod session;
mod shape;
mod solver;
mod syntax;
#[cfg(not(target_family = "wasm"))]
mod system;
mod theory;
mod value;

#[cfg(not(target_family = "wasm"))]
pub use api::{Answer, Error, Limits, Object, Outcome, Output, Session, Value};
// Only for the binary and the Python package: no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
