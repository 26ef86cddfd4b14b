//! The memory of one session among whatever else its process holds.
//!
//! A library cannot count its allocations, as the allocator is its host's. So a session is charged with what the process gains
//! during its calls, in the proportion of the page faults that its own threads have.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::base::{Map, Memory, Meter};

pub struct Share {
    process: Arc<dyn Meter>,
    account: Mutex<Account>,
}

#[derive(Default)]
struct Account {
    own: usize,
    /// By name: the bytes of the data that the host has bound. They may have filled memory that the host had freed.
    bound: Map<String, usize>,
    all_bound: usize,
    /// Of the process, at the last measurement.
    last: Memory,
    call: Call,
}

#[derive(Default)]
enum Call {
    #[default]
    None,
    /// Most calls end before they ask for a measurement, and so cost no system call.
    Unmeasured,
    Measured(Start),
}

/// How things stood when a call was first measured.
struct Start {
    own: usize,
    resident: usize,
    faults: u64,
    /// The faults of each of the session's threads, when it first measured and when it last did.
    threads: Map<ThreadId, [u64; 2]>,
}

/// Those of this thread, and of the process.
#[cfg(target_os = "linux")]
fn page_faults() -> [u64; 2] {
    use nix::sys::resource::{UsageWho, getrusage};
    [UsageWho::RUSAGE_THREAD, UsageWho::RUSAGE_SELF]
        .map(|who| getrusage(who).map_or(0, |usage| usage.minor_page_faults() as u64))
}

#[cfg(not(target_os = "linux"))]
fn page_faults() -> [u64; 2] {
    [0; 2]
}

impl Share {
    pub fn of(process: Arc<dyn Meter>) -> Share {
        Share { account: Mutex::new(Account { last: process.memory(), ..Account::default() }), process }
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin_call(&self) {
        self.account().call = Call::Unmeasured;
    }

    pub fn end_call(&self) {
        if matches!(self.account().call, Call::Measured(_)) {
            self.memory();
        }
        self.account().call = Call::None;
    }

    pub fn note_bound(&self, name: &str, bytes: usize) {
        let account = &mut *self.account();
        account.all_bound = account.all_bound + bytes - account.bound.insert(name.into(), bytes).unwrap_or(0);
    }

    /// The session has dropped all its tables.
    pub fn clear(&self) {
        self.account().own = 0;
    }
}

impl Meter for Share {
    fn now(&self) -> Duration {
        self.process.now()
    }

    fn memory(&self) -> Memory {
        let Account { own, all_bound, last, call, .. } = &mut *self.account();
        if !matches!(call, Call::None) {
            let (now, [thread_faults, faults]) = (self.process.memory(), page_faults());
            if matches!(call, Call::Unmeasured) {
                // What was freed between calls may have been the session's results.
                *own = own.saturating_sub(last.resident.saturating_sub(now.resident));
                *call = Call::Measured(Start { own: *own, resident: now.resident, faults, threads: Map::default() });
            }
            if let Call::Measured(start) = call {
                start.threads.entry(thread::current().id()).or_insert([thread_faults; 2])[1] = thread_faults;
                let own_faults: u64 = start.threads.values().map(|[first, last]| last - first).sum();
                let share =
                    if faults > start.faults { own_faults as f64 / (faults - start.faults) as f64 } else { 1.0 };
                *own = (start.own as f64 + share.min(1.0) * (now.resident as f64 - start.resident as f64)) as usize;
            }
            *last = now;
        }
        Memory { resident: *own.max(all_bound), mapped: last.mapped }
    }
}
