//! Runs a query loop as native code.

use std::cell::RefCell;

use super::native::Server;
use super::report::Report;
use super::state::Solver;
use crate::backend;
use crate::base::{Fault, Flow, Result, Span};
use crate::interp::{CaseTaker, Goal};
use crate::ir::Step;
use crate::jit::{Ran, Room, Uncompiled};
use crate::lower::PackedQuery;
use crate::value::{Linked, Value};

/// A loop in a rule is compiled afresh at each position. In an eager run no work has paid for that, so it stops here.
const MOST_EAGER_COMPILATIONS: usize = 200;

/// Constant collections are copied into the code, which may take so many steps.
const STEPS_TO_COMPILE: u64 = 30_000_000;

/// None if the interpreter must go on. Else the goal's total, or `none` after its cases.
pub fn run_query(
    solver: &mut Solver,
    owner: &Linked,
    slots: &[Value],
    steps: &[Step],
    goal: Goal,
    take: CaseTaker,
) -> Result<Option<Value>> {
    let exprs = || steps.iter().flat_map(Step::exprs);
    let Some(span) = exprs().next().zip(exprs().last()).map(|(first, last)| first.span.to(last.span)) else {
        return Ok(None);
    };
    let times = *solver.compiled_loops.entry((owner.id, span)).or_insert(Some(0));
    let most = usize::max(solver.budget.threshold(usize::MAX), MOST_EAGER_COMPILATIONS);
    let Some(times) = times.filter(|&times| backend::IS_BUILT && !solver.is_plain && times < most) else {
        return Ok(None);
    };
    let site = (owner.id, span);
    let mut obstacle = None;
    let ran = compile_and_run(solver, site, (owner, slots), steps, goal, take, &mut obstacle)?;
    let (is_worthwhile, done) = (ran.as_ref().is_some_and(|(_, has_paid)| *has_paid), ran.map(|(total, _)| total));
    solver.compiled_loops.insert(site, is_worthwhile.then_some(times + 1));
    solver.reports.push(Report::Loop { span, is_native: done.is_some(), obstacle });
    Ok(done)
}

/// The compiler evaluates calls, which may come back to this very loop. It is then interpreted, not compiled again.
fn compiling<T>(solver: &mut Solver, site: (u64, Span), work: impl FnOnce(&mut Solver) -> T) -> T {
    let times = solver.compiled_loops.insert(site, None).flatten();
    let result = work(solver);
    solver.compiled_loops.insert(site, times);
    result
}

/// The total comes with whether running took longer than compiling.
fn compile_and_run(
    solver: &mut Solver,
    site: (u64, Span),
    frame: (&Linked, &[Value]),
    steps: &[Step],
    goal: Goal,
    take: CaseTaker,
    obstacle: &mut Option<Span>,
) -> Result<Option<(Value, bool)>> {
    let (slots, mut room, mut taken) = (RefCell::new(frame.1.to_vec()), Room::default(), 0u64);
    loop {
        let (start, trial) = (solver.budget.steps(), solver.budget.begin_trial(STEPS_TO_COMPILE));
        let compiled = compiling(solver, site, |solver| {
            PackedQuery::compile(&solver.jit.clone(), solver, frame, &[], (steps, goal), room)
        });
        solver.budget.end_trial(trial)?;
        let mut code = match compiled {
            Ok(Ok(code)) => code,
            Ok(Err(Uncompiled::Obstacle(place))) => {
                *obstacle = place.filter(|&place| place != site.1);
                return Ok(None);
            }
            Err(error) if error.fault != Fault::Allowance => return Err(error),
            _ => return Ok(None),
        };
        *obstacle = code.interpreted_at();
        let (compiled, mut seen) = (solver.budget.steps(), 0);
        // Code that starts again must not give the same cases twice.
        let mut emit = |solver: &mut Solver, _: &[i64]| {
            seen += 1;
            if seen <= taken {
                return Ok(Flow::Continue);
            }
            taken = seen;
            take(solver, &mut slots.borrow_mut())
        };
        match code.run(&slots, &mut Server { solver, emit: &mut emit })? {
            Ran::Done(total) => {
                return Ok(Some((
                    total,
                    solver.budget.steps() - compiled >= solver.budget.threshold(compiled - start),
                )));
            }
            Ran::Needs(more) => room = more,
            Ran::GaveUp => return Ok(None),
        }
    }
}
