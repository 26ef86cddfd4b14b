//! A language, solver and REPL for combinatorial games.

#![deny(unsafe_code)]

mod base;
mod builtin;
mod cli;
mod interp;
mod ir;
mod jit;
mod prelude;
mod prove;
mod render;
mod session;
mod shape;
mod solve;
mod syntax;
mod theory;
mod value;

#[doc(hidden)]
pub use cli::main;
