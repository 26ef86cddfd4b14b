//! Time, memory and Ctrl-C: one budget, polled from every loop.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::progress::{Progress, ProgressHook};
use super::{Error, Fault, Result, words};

/// Steps between two looks at the clock. A step takes roughly 1 to 100 nanoseconds.
const STEPS_A_POLL: i64 = 1 << 14;
/// The memory is measured again before a process that grows this fast could fill it, but within these intervals.
const BYTES_A_MICROSECOND: usize = 8000;
const MEMORY_INTERVALS: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(100)];
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
const MOST_SPARE_MEMORY: usize = 256 << 20;
/// Smaller allocations are left to the periodic check.
const LARGE_ALLOCATION: usize = 1 << 20;

pub type AdviceHook = Arc<dyn Fn(&str) + Send + Sync>;

/// The clock and the memory of whatever runs the session.
pub trait Meter: Send + Sync {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;
    /// It may cost a system call.
    fn memory(&self) -> Memory;
}

/// What the process holds, in bytes.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub resident: usize,
    /// Its address space.
    pub mapped: usize,
}

/// The bounds on a run, and the means to keep them.
#[derive(Clone)]
pub struct Limits {
    pub timeout: Option<Duration>,
    /// For tests: a bound on the work that, unlike a timeout, does not depend on the machine or its load.
    pub max_steps: Option<u64>,
    pub max_memory: usize,
    /// A bound on the address space, where the system sets one.
    pub max_mapped: Option<usize>,
    pub threads: usize,
    /// For tests: every fast path starts at once. See [`Budget::threshold`].
    pub is_eager: bool,
    /// Without one, no time passes and no memory is used.
    pub meter: Option<Arc<dyn Meter>>,
    pub interrupt: Arc<AtomicBool>,
    pub progress: Option<ProgressHook>,
    /// Gets one note while the run goes on, on how to make it quicker.
    pub advice: Option<AdviceHook>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            timeout: None,
            max_steps: None,
            max_memory: 1 << 30,
            max_mapped: None,
            threads: 1,
            is_eager: false,
            meter: None,
            interrupt: Arc::default(),
            progress: None,
            advice: None,
        }
    }
}

impl Limits {
    fn now(&self) -> Duration {
        self.meter.as_ref().map_or(Duration::ZERO, |meter| meter.now())
    }

    fn memory(&self) -> Memory {
        self.meter.as_ref().map(|meter| meter.memory()).unwrap_or_default()
    }
}

pub fn out_of_time(timeout: Duration) -> Error {
    let message = format!("the time limit of {} was reached", humantime::format_duration(timeout));
    Error::of(Fault::Resources, message).hint("allow more with --timeout")
}

/// One thread's share of the work of a run.
#[derive(Clone)]
pub struct Budget {
    limits: Limits,
    started: Duration,
    /// The limit, or more where freed memory that the allocator keeps already fills it.
    ceiling: usize,
    /// The bytes that were free at the last measurement, less those reserved since.
    room: Cell<usize>,
    fuel: Cell<i64>,
    steps: Cell<u64>,
    last_step: Cell<u64>,
    positions: Cell<u64>,
    next_memory_check: Cell<Duration>,
    next_progress: Cell<Duration>,
    /// The time and the count of positions at the last report.
    reported: Cell<(Duration, u64)>,
    first_moves: Cell<Option<(usize, usize)>>,
    has_advised: Arc<AtomicBool>,
}

impl Budget {
    pub fn new(limits: Limits) -> Budget {
        let (started, memory) = (limits.now(), limits.memory());
        let budget = Budget {
            ceiling: limits.max_memory.max(memory.resident + LARGE_ALLOCATION),
            limits,
            started,
            room: Cell::new(0),
            fuel: Cell::new(STEPS_A_POLL),
            steps: Cell::new(0),
            last_step: Cell::new(u64::MAX),
            positions: Cell::new(0),
            next_memory_check: Cell::new(started),
            has_advised: Arc::default(),
            reported: Cell::new((started, 0)),
            first_moves: Cell::new(None),
            next_progress: Cell::new(started + PROGRESS_DELAY),
        };
        budget.room.set(budget.room_beside(memory));
        budget
    }

    pub fn now(&self) -> Duration {
        self.limits.now()
    }

    /// The amount of work from which a fast path pays: the usual one, or none in an eager run. No answer may depend on it.
    #[inline]
    pub fn threshold<T: Default>(&self, usual: T) -> T {
        if self.limits.is_eager { T::default() } else { usual }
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

    /// For a thread whose work ends when that of another does.
    pub fn outside_trials(self) -> Budget {
        self.last_step.set(u64::MAX);
        self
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

    pub fn positions(&self) -> u64 {
        self.positions.get()
    }

    /// For the progress line. See [`Progress::first_moves`].
    pub fn show_first_moves(&self, first_moves: Option<(usize, usize)>) {
        self.first_moves.set(first_moves);
    }

    /// Only the first advice of an input is given, from whichever thread.
    pub fn advise(&self, text: impl FnOnce() -> String) {
        if let Some(hook) = self.limits.advice.as_ref().filter(|_| !self.has_advised.swap(true, Ordering::Relaxed)) {
            hook(&text());
        }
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
        if let Some(most) = self.limits.max_steps.filter(|&most| self.steps.get() > most) {
            return Err(Error::of(Fault::Resources, format!("the step limit of {most} was reached")));
        }
        let now = self.now();
        if let Some(timeout) = self.limits.timeout.filter(|&timeout| now - self.started > timeout) {
            return Err(out_of_time(timeout));
        }
        if now >= self.next_memory_check.get() {
            let memory = self.measure();
            if self.room.get() == 0 {
                return Err(self.out_of_memory());
            }
            let interval = Duration::from_micros((self.room.get() / BYTES_A_MICROSECOND) as u64);
            self.next_memory_check.set(now + interval.clamp(MEMORY_INTERVALS[0], MEMORY_INTERVALS[1]));
            self.report(now, memory.resident);
        }
        Ok(())
    }

    fn measure(&self) -> Memory {
        let memory = self.limits.memory();
        self.room.set(self.room_beside(memory));
        memory
    }

    fn room_beside(&self, memory: Memory) -> usize {
        let mapped = self.limits.max_mapped.map_or(usize::MAX, |most| most.saturating_sub(memory.mapped));
        self.ceiling.saturating_sub(memory.resident).min(mapped)
    }

    fn report(&self, now: Duration, memory: usize) {
        if let Some(hook) = self.limits.progress.as_ref().filter(|_| now >= self.next_progress.get()) {
            self.next_progress.set(now + PROGRESS_INTERVAL);
            let (positions, first_moves) = (self.positions.get(), self.first_moves.get());
            let (then, before) = self.reported.replace((now, positions));
            let positions_a_second = ((positions - before) as f64 / (now - then).as_secs_f64()) as u64;
            hook(&Progress { elapsed: now - self.started, positions, positions_a_second, memory, first_moves });
        }
    }

    /// The bytes that were free at the last measurement.
    pub fn room(&self) -> usize {
        self.room.get()
    }

    /// What a table that can do without more memory leaves free.
    pub fn spare_memory(&self) -> usize {
        (self.limits.max_memory / 4).min(MOST_SPARE_MEMORY)
    }

    /// The bytes that are free now. It may cost a system call.
    pub fn measured_room(&self) -> usize {
        self.measure();
        self.room()
    }

    /// Whether `bytes` more would stay within the memory limit. Only a close call is measured anew.
    pub fn has_room(&self, bytes: usize) -> bool {
        if bytes >= LARGE_ALLOCATION && bytes > self.room.get() / 2 && bytes <= self.ceiling {
            self.measure();
        }
        bytes < LARGE_ALLOCATION || bytes <= self.room.get()
    }

    /// To be called before allocating `count` items of type `T`.
    pub fn reserve<T>(&self, count: usize) -> Result<()> {
        let bytes = count.saturating_mul(size_of::<T>());
        if !self.has_room(bytes) {
            return Err(self.out_of_memory());
        }
        self.room.set(self.room.get().saturating_sub(bytes));
        Ok(())
    }

    pub fn out_of_memory(&self) -> Error {
        let message = format!("the memory limit of {} was reached", words::bytes(self.limits.max_memory));
        let flags = if self.limits.max_mapped.is_some() { "`ulimit -v` and --max-memory" } else { "--max-memory" };
        Error::of(Fault::Resources, message).hint(format!("ask a smaller question, or allow more with {flags}"))
    }
}

/// The allowance to go back to when a trial ends.
#[must_use]
pub struct Trial(u64);
