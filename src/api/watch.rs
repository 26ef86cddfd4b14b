//! Asks a session's caller, during the work, whether to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::base::{Memory, Meter};
use crate::system::Share;

const INTERVAL_MILLISECONDS: u64 = 50;

pub type Question = Arc<dyn Fn() -> bool + Send + Sync>;

/// All work looks at the clock often, so the clock asks.
pub struct Watch {
    pub share: Share,
    interrupt: Arc<AtomicBool>,
    /// With the thread that has made the call.
    question: Mutex<Option<(Question, ThreadId)>>,
    due: AtomicU64,
}

impl Watch {
    pub fn new(share: Share, interrupt: Arc<AtomicBool>) -> Watch {
        Watch { share, interrupt, question: Mutex::default(), due: AtomicU64::new(u64::MAX) }
    }

    pub fn begin_call(&self, question: Option<Question>) {
        let due = question.as_ref().map_or(u64::MAX, |_| self.share.now().as_millis() as u64 + INTERVAL_MILLISECONDS);
        *self.question.lock().unwrap_or_else(PoisonError::into_inner) =
            question.map(|its| (its, thread::current().id()));
        self.due.store(due, Relaxed);
    }
}

impl Meter for Watch {
    fn now(&self) -> Duration {
        let now = self.share.now();
        if now.as_millis() as u64 >= self.due.load(Relaxed) {
            let question = self.question.lock().unwrap_or_else(PoisonError::into_inner).clone();
            if let Some((stops, _)) = question.filter(|(_, caller)| *caller == thread::current().id()) {
                self.due.store(now.as_millis() as u64 + INTERVAL_MILLISECONDS, Relaxed);
                self.interrupt.fetch_or(stops(), Relaxed);
            }
        }
        now
    }

    fn memory(&self) -> Memory {
        self.share.memory()
    }
}
