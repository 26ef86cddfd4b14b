//! What Ctrl-C does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::screen::Screen;
use crate::base::{Error, Fault, Result};
use crate::render;

#[derive(Clone, Default)]
pub struct Interrupt {
    /// Polled by computations.
    raised: Arc<AtomicBool>,
    /// Set during a wait, in which nothing polls.
    waiting: Arc<AtomicBool>,
    /// Set in the REPL, where no number of presses may lose the definitions.
    prompting: Arc<AtomicBool>,
}

impl Interrupt {
    /// The first Ctrl-C asks the computation to stop; the second ends the process.
    pub fn install(screen: Screen) -> Interrupt {
        let interrupt = Interrupt::default();
        let Interrupt { raised, waiting, prompting } = interrupt.clone();
        // If no handler can be set, Ctrl-C keeps its usual meaning.
        let _ = ctrlc::set_handler(move || {
            let is_second = raised.swap(true, SeqCst);
            if (is_second || waiting.load(SeqCst)) && !prompting.load(SeqCst) {
                screen.flush_if_free();
                std::process::exit(render::status(Fault::Interrupted).into());
            }
        });
        interrupt
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        self.raised.clone()
    }

    pub fn check(&self) -> Result<()> {
        if self.raised.load(SeqCst) { Err(Error::of(Fault::Interrupted, "interrupted")) } else { Ok(()) }
    }

    /// Runs something that may block. Meanwhile Ctrl-C ends the process at once.
    pub fn while_waiting<T>(&self, wait: impl FnOnce() -> Result<T>) -> Result<T> {
        self.waiting.store(true, SeqCst);
        let result = self.check().and_then(|()| wait());
        self.waiting.store(false, SeqCst);
        result
    }

    pub fn never_exit(&self) {
        self.prompting.store(true, SeqCst);
    }
}
