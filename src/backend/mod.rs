//! Turns a [`Module`] into code that runs. No back end knows the language.

#[cfg(feature = "jit")]
mod cranelift;

#[cfg(feature = "jit")]
pub use cranelift::Executable;

use crate::mir::Module;

/// False in a build without a back end, in which the interpreter does all the work.
pub const IS_BUILT: bool = cfg!(feature = "jit");

/// The way from a module to its code, for one session and its threads.
#[derive(Clone, Default)]
pub struct Backend;

impl Backend {
    /// None where there is no back end for this machine, or the system allows no new code.
    pub fn compile(&self, module: Module) -> Option<Executable> {
        Executable::of(&module)
    }
}
