//! Runs the jobs of a sweep on several threads, and hands their results over in order.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::state::Solver;
use crate::base::{Fault, Flow, Map, Result, Threads, stack};
use crate::interp::{Frame, Job, JobTaker};
use crate::value::{Linked, Value};

/// How often the waiting thread looks at the clock and at Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(20);

/// Stops the workers when the sweep ends, by a panic too.
struct Cancel<'a>(&'a AtomicBool);

impl Drop for Cancel<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub fn run_jobs(solver: &mut Solver, owner: &Linked, cases: &[Vec<Value>], job: Job, take: JobTaker) -> Result<Flow> {
    // The threads are busy until the sweep ends.
    let threads = std::mem::take(&mut solver.threads);
    let count = threads.size().min(cases.len());
    let pool = (count > 1).then(|| threads.pool()).flatten();
    let (next, cancel) = (AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
    let (sender, receiver) = mpsc::channel();
    // Each worker starts from the sender, so the channel closes when all have ended.
    let workers: Vec<_> =
        (0..count).filter(|_| pool.is_some()).map(|_| (sender.clone(), solver.budget.for_worker(&cancel))).collect();
    drop(sender);
    let (scheduler, plain) = (solver.scheduler, solver.is_plain);
    let backend = &solver.jit.backend.clone();
    let (sources, inputs, ledger) = (&solver.sources.clone(), &solver.inputs.clone(), &solver.ledger.clone());
    let mut hand_over = |solver: &mut Solver| {
        let mut early = Map::default();
        for index in 0..cases.len() {
            let done = loop {
                if let Some(done) = early.remove(&index) {
                    break done;
                }
                match receiver.recv_timeout(PATIENCE) {
                    Ok((index, done, reports, notes)) => {
                        solver.notes.extend::<BTreeSet<_>>(notes);
                        early.insert(index, done);
                        solver.reports.extend::<Vec<_>>(reports);
                    }
                    Err(mpsc::RecvTimeoutError::Timeout) => solver.budget.poll()?,
                    Err(mpsc::RecvTimeoutError::Disconnected) => break None,
                }
            };
            solver.budget.poll()?;
            if take(solver, index, done)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    };
    let flow = match pool {
        None => hand_over(solver),
        Some(pool) => pool.in_place_scope(|scope| {
            for (sender, budget) in workers {
                let (next, cancel) = (&next, &cancel);
                let work = move || {
                    let mut solver =
                        Solver::new(scheduler, budget, plain, Threads::default()).with_backend(backend.clone());
                    (solver.sources, solver.inputs, solver.ledger) = (sources.clone(), inputs.clone(), ledger.clone());
                    let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    for index in indices.take_while(|&index| index < cases.len() && !cancel.load(Ordering::Relaxed)) {
                        let done = job(&mut Frame::with_slots(&mut solver, owner, cases[index].clone()));
                        if done.as_ref().is_err_and(|error| error.fault == Fault::Resources) {
                            solver.clear();
                        }
                        // Nobody listens any more once the sweep has stopped.
                        let _ =
                            sender.send((index, done.ok(), solver.take_reports(), std::mem::take(&mut solver.notes)));
                    }
                };
                // One segment of stack serves all jobs, as mapping one costs more than a short job.
                scope.spawn(move |_| stack::with_stack(work));
            }
            let _cancel = Cancel(&cancel);
            hand_over(solver)
        }),
    };
    solver.threads = threads;
    flow
}
