//! Runs a query loop as native code.

use std::cell::RefCell;

use super::native::Server;
use super::report::Report;
use super::state::Solver;
use crate::backend;
use crate::base::{Fault, Flow, Result, Span};
use crate::interp::{CaseTaker, Goal};
use crate::ir::Step;
use crate::jit::{Exit, PackedQuery, Ran, Room, Scalar, Selection, Uncompiled};
use crate::shape::{self, Query};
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
    let query = compiling(solver, site, |solver| Query::of(solver, owner, slots, steps, goal, span))?;
    let (mut obstacle, mut is_worthwhile) = (None, true);
    let done = match &query {
        Ok(Query { variables, answer: shape::Answer::Total { term, is_bool } }) => {
            match Scalar::compile(&solver.backend, term, vec![], *variables) {
                Some(code) => code
                    .run(&[], &mut Server { solver, emit: &mut |_, _| Ok(Flow::Continue) })?
                    .map(|total| if *is_bool { Value::Bool(total != 0) } else { Value::Int(total) }),
                None => None,
            }
        }
        Ok(Query { variables, answer: shape::Answer::Cases(nests, templates) }) => {
            let mut slots = slots.to_vec();
            let mut emit = |solver: &mut Solver, row: &[i64]| {
                templates[row[0] as usize].fill(&row[1..], &mut slots);
                take(solver, &mut slots)
            };
            let exit = Selection::compile(&solver.backend, nests, *variables)
                .map(|code| code.run(&mut Server { solver, emit: &mut emit }));
            matches!(exit.transpose()?, Some(Exit::Done | Exit::Stopped)).then_some(Value::None)
        }
        Err(_) => {
            run_typed(solver, site, (owner, slots), steps, goal, take, &mut obstacle)?.map(|(total, has_paid)| {
                is_worthwhile = has_paid;
                total
            })
        }
    };
    solver.compiled_loops.insert(site, (done.is_some() && is_worthwhile).then_some(times + 1));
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

/// A loop over other data than integers. Its total comes with whether running took longer than compiling.
fn run_typed(
    solver: &mut Solver,
    site: (u64, Span),
    frame: (&Linked, &[Value]),
    steps: &[Step],
    goal: Goal,
    take: CaseTaker,
    obstacle: &mut Option<Span>,
) -> Result<Option<(Value, bool)>> {
    let (slots, mut room, mut has_cases) = (RefCell::new(frame.1.to_vec()), Room::default(), false);
    loop {
        let (start, trial) = (solver.budget.steps(), solver.budget.begin_trial(STEPS_TO_COMPILE));
        let compiled = compiling(solver, site, |solver| {
            PackedQuery::compile(&solver.backend.clone(), solver, frame, steps, goal, room)
        });
        solver.budget.end_trial(trial)?;
        let mut code = match compiled {
            Ok(Ok(code)) => code,
            Ok(Err(Uncompiled::Obstacle(place))) => {
                *obstacle = place;
                return Ok(None);
            }
            Err(error) if error.fault != Fault::Allowance => return Err(error),
            _ => return Ok(None),
        };
        let compiled = solver.budget.steps();
        let mut emit = |solver: &mut Solver, _: &[i64]| {
            has_cases = true;
            take(solver, &mut slots.borrow_mut())
        };
        match code.run(&slots, &mut Server { solver, emit: &mut emit })? {
            Ran::Done(total) => {
                return Ok(Some((
                    total,
                    solver.budget.steps() - compiled >= solver.budget.threshold(compiled - start),
                )));
            }
            // Cases that have been taken must not come again.
            Ran::Needs(more) if !has_cases => room = more,
            _ => return Ok(None),
        }
    }
}
