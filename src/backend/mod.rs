//! Turns a [`Module`] into code that runs. No back end knows the language.

mod cache;
mod code;
#[cfg(feature = "jit")]
mod cranelift;
mod evaluator;
mod executable;
mod skeleton;
#[cfg(test)]
mod tests;
mod translator;
#[cfg(any(test, target_family = "wasm"))]
mod wasm;

use std::ops::Range;
use std::sync::Arc;

use cache::Cache;
pub use cache::Runs;
pub use executable::Executable;
use executable::Source;
use skeleton::Skeleton;
pub use translator::Settings;
use translator::Translator;
#[cfg(target_family = "wasm")]
pub use wasm::{Loader, set_loader};

use crate::mir::Module;

/// False in a build without a back end, in which the interpreter does all the work.
pub const IS_BUILT: bool = cfg!(any(feature = "jit", target_family = "wasm"));

/// How much of the machine's stack the code may take. A browser's is small, and cannot grow.
pub const STACK_BYTES: usize = if cfg!(target_family = "wasm") { 256 << 10 } else { 8 << 20 };

/// The way from a module to its code, for one session and its threads.
#[derive(Clone, Default)]
pub struct Backend {
    translator: Arc<Translator>,
    cache: Arc<Cache>,
}

impl Backend {
    pub fn new(settings: Settings) -> Backend {
        Backend { translator: Arc::new(Translator::new(settings)), cache: Arc::default() }
    }

    /// None where there is no back end for this machine, or the system allows no new code. The regions are those whose
    /// addresses the module holds.
    pub fn compile(&self, module: Module, regions: Vec<Range<i64>>, runs: Runs) -> Option<Executable> {
        let ((skeleton, constants), translator) = (Skeleton::of(module), self.translator.clone());
        self.cache.executable(Source { skeleton: Arc::new(skeleton), constants, regions, translator }, runs)
    }

    /// How many modules have gone to a back end, because no earlier code would serve.
    pub fn compilations(&self) -> u64 {
        self.translator.compilations()
    }

    /// The text of each module that has been compiled since the last call, if the settings ask for it.
    pub fn take_listings(&self) -> Vec<String> {
        self.translator.take_listings()
    }
}
