//! The command's one background thread. It writes out waiting results, and ends a script that is past its time limit.
//!
//! Work polls the budget, but one long step, such as sorting or freeing a huge list, does not.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::screen::Screen;
use crate::base::{Limits, Sources, out_of_time};
use crate::render::{self, Format};
use crate::system::MAPPED_A_THREAD;

/// How long a result may wait in the buffer while the next is computed.
const INTERVAL: Duration = Duration::from_millis(50);
/// How long the work may take to report its own timeout, which has a place in the source.
const GRACE: Duration = Duration::from_millis(400);

/// It holds when the clock started, while it is armed.
#[derive(Clone, Default)]
pub struct Watchdog(Arc<Mutex<Option<Instant>>>);

impl Watchdog {
    pub fn start(screen: &Screen, format: Format, limits: &Limits) -> Watchdog {
        let (watchdog, timeout) = (Watchdog::default(), limits.timeout);
        let (own, own_screen) = (watchdog.clone(), screen.clone());
        let watch = move || loop {
            thread::sleep(INTERVAL);
            own_screen.flush_results();
            // The lock is held to the end, so that the work cannot report as well.
            let started = own.0.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some((_, timeout)) =
                started.zip(timeout).filter(|(at, most)| at.elapsed().saturating_sub(GRACE) > *most)
            {
                let error = out_of_time(timeout);
                own_screen.message(&format.error(&error, &Sources::default()));
                std::process::exit(render::status(error.fault).into());
            }
        };
        let has_room = limits.max_mapped.is_none_or(|most| most > MAPPED_A_THREAD);
        if has_room && thread::Builder::new().spawn(watch).is_ok() {
            screen.hold_results();
        }
        watchdog
    }

    pub fn arm(&self) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }

    /// Gives whether it was armed.
    pub fn disarm(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().is_some()
    }
}
