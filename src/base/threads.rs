//! The threads of a session.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Budget;

/// A wait this short is spent awake, as waking up would take as long.
const BRIEF: Duration = Duration::from_micros(100);

/// By default the calling thread is alone. No thread is started before there is work for it.
#[derive(Default)]
pub struct Threads {
    helpers: usize,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub fn of(threads: usize) -> Threads {
        Threads { helpers: threads.saturating_sub(1), pool: OnceLock::new() }
    }

    pub fn size(&self) -> usize {
        self.helpers + 1
    }

    /// How many threads can join the work in hand. None join a trial, whose end must not depend on their number.
    pub fn helpers(&self, budget: &Budget) -> usize {
        if budget.is_on_trial() { 0 } else { self.helpers }
    }

    /// None if the caller is alone, or the system refuses threads.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.size()).build().ok();
        self.pool.get_or_init(|| if self.helpers > 0 { start() } else { None }).as_ref()
    }

    /// Runs `lead` here and `help` on up to `helpers` other threads, and waits for all. `lead` must not need them.
    pub fn together<T>(
        &self,
        helpers: usize,
        budget: &Budget,
        lead: impl FnOnce() -> T,
        help: impl Fn(&Budget) + Sync,
    ) -> T {
        let Some(pool) = (helpers > 0).then(|| self.pool()).flatten() else { return lead() };
        let busy = AtomicUsize::new(helpers);
        pool.in_place_scope(|scope| {
            for _ in 0..helpers {
                let (budget, help, busy) = (budget.for_helper(), &help, &busy);
                scope.spawn(move |_| {
                    help(&budget);
                    busy.fetch_sub(1, Ordering::Relaxed);
                });
            }
            let (result, ended) = (lead(), budget.now());
            while busy.load(Ordering::Relaxed) > 0 && budget.now() - ended < BRIEF {
                std::hint::spin_loop();
            }
            result
        })
    }
}
