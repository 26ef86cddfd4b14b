//! The code that runs one module: its own, or general code and a table of its constants.

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::code::Code;
use super::skeleton::Skeleton;
use super::translator::Translator;

/// A module, with the means to compile it.
pub struct Source {
    pub skeleton: Arc<Skeleton>,
    pub constants: Vec<i64>,
    /// Those whose addresses it holds.
    pub regions: Vec<Range<i64>>,
    pub translator: Arc<Translator>,
}

impl Source {
    pub fn exact_code(&self) -> Option<Arc<Code>> {
        self.translator.translate(self.skeleton.exact(&self.constants), &self.regions).map(Arc::new)
    }
}

/// The steps that a module has left until it has run long, and so is worth code of its own.
#[derive(Clone)]
pub struct Countdown(Arc<AtomicU64>);

impl Countdown {
    pub fn from(steps: u64) -> Countdown {
        Countdown(Arc::new(steps.into()))
    }

    pub fn is_over(&self) -> bool {
        self.0.load(Relaxed) == 0
    }

    /// Whether these steps end it. Threads may overwrite each other's count, which only delays that.
    #[inline]
    fn ends_after(&self, steps: u64) -> bool {
        let left = self.0.load(Relaxed);
        if left > 0 {
            self.0.store(left.saturating_sub(steps), Relaxed);
        }
        (1..=steps).contains(&left)
    }
}

/// Code that loads some constants, with those of one module.
struct General {
    code: Arc<Code>,
    table: Vec<i64>,
    source: Source,
}

/// A module that can be run. It has at least one kind of code.
pub struct Executable {
    exact: OnceLock<Arc<Code>>,
    general: Option<Box<General>>,
    countdown: Countdown,
}

impl Executable {
    pub(super) fn exact(code: Arc<Code>, countdown: Countdown) -> Executable {
        Executable { exact: code.into(), general: None, countdown }
    }

    pub(super) fn general(code: Arc<Code>, table: Vec<i64>, source: Source, countdown: Countdown) -> Executable {
        Executable { exact: OnceLock::new(), general: Some(Box::new(General { code, table, source })), countdown }
    }

    /// # Safety
    /// All that the module loads, stores and calls with these arguments is valid.
    #[inline(always)]
    pub unsafe fn run(&self, first: i64, second: i64) -> i64 {
        match (self.exact.get(), &self.general) {
            // SAFETY: the caller answers for the code.
            (Some(code), _) => unsafe { code.run(first, second) },
            (None, Some(general)) => {
                let pair = [second, general.table.as_ptr() as i64];
                // SAFETY: likewise. The code also reads the pair, and a word of the table for each constant that it lacks.
                unsafe { general.code.run(first, pair.as_ptr() as i64) }
            }
            (None, None) => unreachable!("it was made with code"),
        }
    }

    /// Takes note of a run's work. General code that has run long gives way to exact code, which is a little quicker.
    #[inline]
    pub fn count(&self, steps: u64) {
        if self.countdown.ends_after(steps) {
            self.specialise();
        }
    }

    #[cold]
    fn specialise(&self) {
        if let Some(code) = self.general.as_ref().and_then(|general| general.source.exact_code()) {
            self.exact.get_or_init(|| code);
        }
    }
}
