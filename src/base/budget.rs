//! Time, memory and Ctrl-C: one budget, polled from every loop.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Error, Fault, Result, words};

/// Steps between two looks at the clock. A step takes roughly 1 to 100 nanoseconds.
const STEPS_A_POLL: i64 = 1 << 14;
const MEMORY_INTERVAL: Duration = Duration::from_millis(4);
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// Smaller allocations are left to the periodic check.
const LARGE_ALLOCATION: usize = 1 << 20;

/// What a long computation reports.
pub struct Progress {
    pub elapsed: Duration,
    pub positions: u64,
    pub memory: usize,
}

pub type ProgressHook = Arc<dyn Fn(&Progress) + Send + Sync>;

/// The bounds that the user set.
#[derive(Clone)]
pub struct Limits {
    pub timeout: Option<Duration>,
    pub max_memory: usize,
    pub interrupt: Arc<AtomicBool>,
    pub progress: Option<ProgressHook>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { timeout: None, max_memory: available_memory() / 2, interrupt: Arc::default(), progress: None }
    }
}

fn available_memory() -> usize {
    const IF_UNKNOWN: u64 = 8 << 30;
    let Ok(mut system) = sysinfo::System::new() else { return IF_UNKNOWN as usize };
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(IF_UNKNOWN);
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    usize::try_from(machine.min(container)).unwrap_or(usize::MAX)
}

fn resident_memory() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// One thread's share of the work of a run.
#[derive(Clone)]
pub struct Budget {
    limits: Limits,
    started: Instant,
    /// The limit, or more where freed memory that the allocator keeps already fills it.
    ceiling: usize,
    fuel: Cell<i64>,
    steps: Cell<u64>,
    last_step: Cell<u64>,
    positions: Cell<u64>,
    next_memory_check: Cell<Instant>,
    next_progress: Cell<Instant>,
}

impl Budget {
    pub fn new(limits: Limits) -> Budget {
        let started = Instant::now();
        Budget {
            ceiling: limits.max_memory.max(resident_memory() + LARGE_ALLOCATION),
            limits,
            started,
            fuel: Cell::new(STEPS_A_POLL),
            steps: Cell::new(0),
            last_step: Cell::new(u64::MAX),
            positions: Cell::new(0),
            next_memory_check: Cell::new(started),
            next_progress: Cell::new(started + PROGRESS_DELAY),
        }
    }

    /// Starts the clock again, for the next input.
    pub fn restart(&mut self) {
        self.limits.interrupt.store(false, Ordering::Relaxed);
        *self = Budget::new(self.limits.clone());
    }

    /// The same bounds for another thread. Only this one reports progress.
    pub fn for_helper(&self) -> Budget {
        self.for_worker(&self.limits.interrupt)
    }

    /// The same for a thread that `cancel` stops, in place of Ctrl-C.
    pub fn for_worker(&self, cancel: &Arc<AtomicBool>) -> Budget {
        Budget { limits: Limits { interrupt: cancel.clone(), progress: None, ..self.limits.clone() }, ..self.clone() }
    }

    /// A count of the work done, the same on every run.
    #[inline]
    pub fn steps(&self) -> u64 {
        self.steps.get().saturating_add(STEPS_A_POLL.abs_diff(self.fuel.get()))
    }

    pub fn max_memory(&self) -> usize {
        self.limits.max_memory
    }

    #[inline]
    pub fn tick(&self) -> Result<()> {
        self.spend(1)
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Result<()> {
        let fuel = self.fuel.get().saturating_sub_unsigned(steps as u64);
        self.fuel.set(fuel);
        if fuel < 0 { self.poll() } else { Ok(()) }
    }

    /// Counts solved positions, for the progress line.
    #[inline]
    pub fn count(&self, positions: usize) {
        self.positions.set(self.positions.get() + positions as u64);
    }

    /// Makes the work fail with [`Fault::Allowance`] after about `steps` more, until [`Budget::end_trial`].
    pub fn begin_trial(&self, steps: u64) -> Trial {
        let outer = self.last_step.get();
        self.last_step.set(outer.min(self.steps().saturating_add(steps)));
        Trial(outer)
    }

    pub fn is_on_trial(&self) -> bool {
        self.last_step.get() != u64::MAX
    }

    /// An error here belongs to an enclosing trial, which is used up as well.
    pub fn end_trial(&self, trial: Trial) -> Result<()> {
        self.last_step.set(trial.0);
        self.check_allowance()
    }

    fn check_allowance(&self) -> Result<()> {
        if self.steps.get() > self.last_step.get() {
            return Err(Error::of(Fault::Allowance, "the step limit of a trial was reached"));
        }
        Ok(())
    }

    #[cold]
    pub fn poll(&self) -> Result<()> {
        self.steps.set(self.steps());
        // After a failure the very next step polls again, so that work which is tried anew cannot slip through.
        self.fuel.set(0);
        self.check_limits()?;
        self.fuel.set(STEPS_A_POLL);
        self.check_allowance()
    }

    fn check_limits(&self) -> Result<()> {
        if self.limits.interrupt.load(Ordering::Relaxed) {
            return Err(Error::of(Fault::Interrupted, "interrupted"));
        }
        let now = Instant::now();
        if let Some(timeout) = self.limits.timeout.filter(|&timeout| now - self.started > timeout) {
            let message = format!("the time limit of {} was reached", humantime::format_duration(timeout));
            return Err(Error::of(Fault::Resources, message).hint("allow more with --timeout"));
        }
        if now >= self.next_memory_check.get() {
            self.next_memory_check.set(now + MEMORY_INTERVAL);
            let memory = resident_memory();
            if memory > self.ceiling {
                return Err(self.out_of_memory());
            }
            self.report(now, memory);
        }
        Ok(())
    }

    fn report(&self, now: Instant, memory: usize) {
        if let Some(hook) = self.limits.progress.as_ref().filter(|_| now >= self.next_progress.get()) {
            self.next_progress.set(now + PROGRESS_INTERVAL);
            hook(&Progress { elapsed: now - self.started, positions: self.positions.get(), memory });
        }
    }

    /// Whether `bytes` more would stay within the memory limit.
    pub fn has_room(&self, bytes: usize) -> bool {
        bytes < LARGE_ALLOCATION || resident_memory().saturating_add(bytes) <= self.ceiling
    }

    /// To be called before allocating `count` items of type `T`.
    pub fn reserve<T>(&self, count: usize) -> Result<()> {
        if self.has_room(count.saturating_mul(size_of::<T>())) { Ok(()) } else { Err(self.out_of_memory()) }
    }

    pub fn out_of_memory(&self) -> Error {
        let message = format!("the memory limit of {} was reached", words::bytes(self.limits.max_memory));
        Error::of(Fault::Resources, message).hint("ask a smaller question, or allow more with --max-memory")
    }
}

/// The allowance to go back to when a trial ends.
#[must_use]
pub struct Trial(u64);
