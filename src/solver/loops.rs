//! Runs a query loop as native code.

use super::native::Server;
use super::report::Report;
use super::state::Solver;
use crate::base::{Flow, Result};
use crate::interp::{CaseTaker, Goal};
use crate::ir::Step;
use crate::jit::{Exit, Scalar, Selection};
use crate::shape::{self, Query};
use crate::value::{Linked, Value};

/// A loop in a rule is compiled afresh at each position. In an eager run no work has paid for that, so it stops here.
const MOST_EAGER_COMPILATIONS: usize = 200;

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
    let Some(times) = times.filter(|&times| !solver.is_plain && times < most) else { return Ok(None) };
    let query = Query::of(solver, owner, slots, steps, goal, span)?;
    let done = match &query {
        Ok(Query { variables, answer: shape::Answer::Total { term, is_bool } }) => {
            match Scalar::compile(term, vec![], *variables) {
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
            let exit =
                Selection::compile(nests, *variables).map(|code| code.run(&mut Server { solver, emit: &mut emit }));
            matches!(exit.transpose()?, Some(Exit::Done | Exit::Stopped)).then_some(Value::None)
        }
        Err(_) => None,
    };
    solver.compiled_loops.insert((owner.id, span), done.as_ref().map(|_| times + 1));
    solver.reports.push(Report::Loop { span, is_native: done.is_some(), obstacle: query.err() });
    Ok(done)
}
