//! Calls on one session take turns. A wait can be interrupted, and one that could never end is an error.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use pyo3::prelude::*;

use crate::convert::data;

const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Turns {
    /// The process and the thread whose call is running.
    holder: Mutex<Option<(u32, ThreadId)>>,
    ended: Condvar,
}

pub struct Turn<'a>(&'a Turns);

impl Turns {
    pub fn take(&self, py: Python) -> PyResult<Turn<'_>> {
        let own = (std::process::id(), thread::current().id());
        loop {
            let mut holder = locked(&self.holder);
            let Some((process, thread)) = *holder else {
                *holder = Some(own);
                return Ok(Turn(self));
            };
            drop(holder);
            if process != own.0 || thread == own.1 {
                let why = if process == own.0 {
                    "is busy with a call of this thread"
                } else {
                    "was busy when the process forked"
                };
                return Err(PyErr::from_value(
                    data(py, "Error")?.call1((format!("this session {why}; use another"),))?,
                ));
            }
            py.detach(|| {
                drop(self.ended.wait_timeout_while(locked(&self.holder), BETWEEN_SIGNALS, |holder| holder.is_some()))
            });
            py.check_signals()?;
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *locked(&self.0.holder) = None;
        self.0.ended.notify_one();
    }
}
