//! What Ctrl-C does.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use signal_hook::consts::SIGINT;
use signal_hook::{SigId, flag, low_level};

use crate::base::files::{Files, Stamp};
use crate::base::{Error, Fault, Result};
use crate::system::Disk;

#[derive(Clone)]
pub struct Interrupt {
    /// Polled by computations.
    raised: Arc<AtomicBool>,
    /// Whether the next Ctrl-C ends the process at once.
    is_fatal: Arc<AtomicBool>,
    /// The handler that does so.
    killer: Option<SigId>,
}

impl Interrupt {
    /// The first Ctrl-C asks the computation to stop; the second ends the process.
    pub fn install(raised: &Arc<AtomicBool>) -> Interrupt {
        let is_fatal = Arc::<AtomicBool>::default();
        // Handlers run in this order. If none can be set, Ctrl-C keeps its usual meaning.
        let killer = flag::register_conditional_default(SIGINT, is_fatal.clone()).ok();
        for flag in [raised, &is_fatal] {
            let _ = flag::register(SIGINT, flag.clone());
        }
        Interrupt { raised: raised.clone(), is_fatal, killer }
    }

    pub fn check(&self) -> Result<()> {
        if self.raised.load(SeqCst) { Err(Error::of(Fault::Interrupted, "interrupted")) } else { Ok(()) }
    }

    /// Runs something that may block. Meanwhile Ctrl-C ends the process at once.
    pub fn while_waiting<T>(&self, wait: impl FnOnce() -> Result<T>) -> Result<T> {
        self.is_fatal.store(true, SeqCst);
        let result = self.check().and_then(|()| wait());
        self.is_fatal.store(false, SeqCst);
        result
    }

    /// For the REPL, where no number of presses may lose the definitions.
    pub fn never_exit(&mut self) {
        self.killer.take().map(low_level::unregister);
    }
}

/// This machine's files, where Ctrl-C ends a wait for standard input.
pub struct InterruptibleFiles {
    pub interrupt: Interrupt,
    /// Otherwise it reads as empty.
    pub has_standard_input: bool,
}

impl Files for InterruptibleFiles {
    fn read(&self, path: &Path, most: usize) -> Result<Vec<u8>> {
        Disk.read(path, most)
    }

    fn standard_input(&self, most: usize) -> Result<Vec<u8>> {
        if self.has_standard_input { self.interrupt.while_waiting(|| Disk.standard_input(most)) } else { Ok(vec![]) }
    }

    fn identity(&self, path: &Path) -> Option<PathBuf> {
        Disk.identity(path)
    }

    fn stamp(&self, path: &Path) -> Stamp {
        Disk.stamp(path)
    }
}

/// Ends the process by the signal. A shell stops its loop only then, not for the status 130.
pub fn die() {
    // If this fails, the status will have to do.
    let _ = low_level::emulate_default_handler(SIGINT);
}
