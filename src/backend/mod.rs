//! Turns a [`Module`] into code that runs. No back end knows the language.

mod code;
#[cfg(feature = "jit")]
mod cranelift;
mod evaluator;
mod translator;

use std::ops::Range;
use std::sync::Arc;

pub use code::Code as Executable;
pub use translator::Settings;
use translator::Translator;

use crate::mir::Module;

/// False in a build without a back end, in which the interpreter does all the work.
pub const IS_BUILT: bool = cfg!(feature = "jit");

/// How much of the machine's stack the code may take. A browser's is small, and cannot grow.
pub const STACK_BYTES: usize = if cfg!(target_family = "wasm") { 256 << 10 } else { 8 << 20 };

/// The way from a module to its code, for one session and its threads.
#[derive(Clone, Default)]
pub struct Backend {
    translator: Arc<Translator>,
}

impl Backend {
    pub fn new(settings: Settings) -> Backend {
        Backend { translator: Arc::new(Translator::new(settings)) }
    }

    /// None where there is no back end for this machine, or the system allows no new code. The regions are those whose
    /// addresses the module holds.
    pub fn compile(&self, module: Module, regions: Vec<Range<i64>>) -> Option<Executable> {
        self.translator.translate(module, &regions)
    }

    /// The text of each module that has been compiled since the last call, if the settings ask for it.
    pub fn take_listings(&self) -> Vec<String> {
        self.translator.take_listings()
    }
}
