//! Takes a module through the passes to a back end, as the settings say.

use std::ops::Range;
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
}

/// The settings, with the texts that have not been passed on yet.
#[derive(Default)]
pub struct Translator {
    pub settings: Settings,
    listings: Mutex<Vec<String>>,
}

impl Translator {
    pub fn new(settings: Settings) -> Translator {
        Translator { settings, listings: Mutex::default() }
    }

    /// The regions are those whose addresses the module holds.
    pub fn translate(&self, mut module: Module, regions: &[Range<i64>]) -> Option<Code> {
        passes::run(&mut module, &self.settings.skipped_passes);
        if self.settings.lists_code {
            self.listings.lock().unwrap_or_else(PoisonError::into_inner).push(module.text(regions));
        }
        Code::of(module, self.settings.evaluates)
    }

    pub fn take_listings(&self) -> Vec<String> {
        std::mem::take(&mut self.listings.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
