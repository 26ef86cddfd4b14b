//! WebAssembly, for the build that itself runs as WebAssembly. The new code shares that build's memory and functions.

mod encoding;
#[cfg(target_family = "wasm")]
mod executable;
mod instructions;
mod locals;
mod structure;
#[cfg(all(test, feature = "jit"))]
mod tests;

#[cfg(target_family = "wasm")]
pub use executable::{Executable, Loader, set_loader};
