//! Takes a module through the passes to a back end, as the settings say.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::code::Code;
use crate::mir::Module;
use crate::passes;

/// How modules become code. No answer depends on it.
#[derive(Clone, Default)]
pub struct Settings {
    pub skipped_passes: Vec<&'static str>,
    /// For tests: the evaluator runs the code.
    pub evaluates: bool,
    /// Whether the text of each module is kept, for `--show-code`.
    pub lists_code: bool,
    /// For tests: code is shared at once, and soon gives way to exact code.
    pub is_eager: bool,
}

/// The settings, with the texts that have not been passed on yet.
#[derive(Default)]
pub struct Translator {
    pub settings: Settings,
    listings: Mutex<Vec<String>>,
    compilations: AtomicU64,
}

impl Translator {
    pub fn new(settings: Settings) -> Translator {
        Translator { settings, ..Translator::default() }
    }

    /// The regions are those whose addresses the module holds.
    pub fn translate(&self, mut module: Module, regions: &[Range<i64>]) -> Option<Code> {
        self.compilations.fetch_add(1, Relaxed);
        passes::run(&mut module, &self.settings.skipped_passes);
        if self.settings.lists_code {
            self.listings.lock().unwrap_or_else(PoisonError::into_inner).push(module.text(regions));
        }
        Code::of(module, self.settings.evaluates)
    }

    pub fn compilations(&self) -> u64 {
        self.compilations.load(Relaxed)
    }

    pub fn take_listings(&self) -> Vec<String> {
        std::mem::take(&mut self.listings.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
