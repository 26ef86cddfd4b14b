//! Turns a [`Module`] into code that runs. No back end knows the language.

#[cfg(feature = "jit")]
mod cranelift;

#[cfg(feature = "jit")]
pub use cranelift::Executable;

use crate::mir::Module;

/// False in a build without a back end, in which the interpreter does all the work.
pub const IS_BUILT: bool = cfg!(feature = "jit");

/// How much of the machine's stack the code may take. A browser's is small, and cannot grow.
pub const STACK_BYTES: usize = if cfg!(target_family = "wasm") { 256 << 10 } else { 8 << 20 };

/// The way from a module to its code, for one session and its threads.
#[derive(Clone, Default)]
pub struct Backend;

impl Backend {
    /// None where there is no back end for this machine, or the system allows no new code.
    pub fn compile(&self, module: Module) -> Option<Executable> {
        Executable::of(&module)
    }
}
