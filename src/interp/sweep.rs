//! Splits a loop whose cases use different rulesets into jobs, for the host's threads if it has any.
//!
//! Such jobs share no table, so nothing is lost by giving each thread a solver of its own.

use super::Frame;
use crate::base::{Fault, Flow, Result};
use crate::builtin::Builtin;
use crate::ir::{Expr, ExprKind, Slot, Step};
use crate::value::{Linked, Value};

/// Jobs are done here, one by one, until they have taken this many steps: a small loop starts no thread.
const STEPS_ALONE: u64 = 300_000;
const JOBS_A_BATCH: usize = 1024;
/// How many calls deep to look for a family of rulesets.
const CALLS_FOLLOWED: usize = 3;

/// Does one job: the remaining steps, in a frame that holds the job's case.
type Work<'w> = &'w (dyn Fn(&mut Frame, &[Step]) -> Result<Vec<Value>> + Sync);
/// Takes a job's result in its turn. Without one, it must do the job itself, which also raises any error properly.
type Take<'t> = &'t mut dyn FnMut(&mut Frame, &[Step], Option<Vec<Value>>) -> Result<Flow>;

pub fn run(frame: &mut Frame, steps: &[Step], exprs: &[Expr], work: Work, take: Take) -> Result<()> {
    let Some(split) = split(frame, steps, exprs) else { return take(frame, steps, None).map(|_| ()) };
    let (outer, inner) = steps.split_at(split);
    if !frame.host.has_idle_threads() {
        // The inner loops have one ruleset each time, and so can be compiled. Code for the whole would ask the interpreter
        // each question, and gain only on a filter.
        let is_loop = &mut |expr: &Expr| matches!(expr.kind, ExprKind::Comprehension(..));
        let has_loop = inner.iter().any(|step| matches!(step, Step::Count { .. } | Step::Each(..)))
            || exprs.iter().any(|expr| expr.any(is_loop));
        let has_filter = steps.iter().any(|step| matches!(step, Step::If(_)));
        let (outer, inner) = if has_filter && !has_loop { (&[][..], steps) } else { (outer, inner) };
        return frame.run(outer, &mut |frame| take(frame, inner, None)).map(|_| ());
    }
    let (mut batch, started) = (vec![], frame.host.budget().steps());
    let mut is_small = frame.host.budget().threshold(STEPS_ALONE) > 0;
    let finish = |frame: &mut Frame, batch: &mut Vec<Vec<Value>>, take: Take| {
        let (owner, cases) = (frame.owner, std::mem::take(batch));
        frame.host.sweep(owner, &cases, &|frame| work(frame, inner), &mut |host, index, done| {
            take(&mut Frame::with_slots(host, owner, cases[index].clone()), inner, done)
        })
    };
    let flow = frame.run(outer, &mut |frame| {
        if is_small {
            let trial =
                frame.host.budget().begin_trial((started + STEPS_ALONE).saturating_sub(frame.host.budget().steps()));
            let done = work(frame, inner);
            frame.host.budget().end_trial(trial)?;
            match done {
                Err(error) if error.fault == Fault::Allowance => is_small = false,
                Err(error) if error.ends_the_run() => return Err(error),
                done => return take(frame, inner, done.ok()),
            }
        }
        batch.push(frame.slots.clone());
        if batch.len() < JOBS_A_BATCH { Ok(Flow::Continue) } else { finish(frame, &mut batch, take) }
    });
    // The jobs before a case that fails come first, and may end the loop before it.
    if batch.is_empty() || finish(frame, &mut batch, take)? == Flow::Continue { flow.map(|_| ()) } else { Ok(()) }
}

/// How many of the steps choose the rulesets.
fn split(frame: &mut Frame, steps: &[Step], exprs: &[Expr]) -> Option<usize> {
    if steps.is_empty() {
        return None;
    }
    let (owner, site) = (frame.owner, (frame.owner.id, exprs.first()?.span));
    *frame.host.calls().splits.entry(site).or_insert_with(|| {
        let mut chosen: Vec<Slot> = vec![];
        for expr in steps.iter().flat_map(Step::exprs).chain(exprs) {
            expr.walk(&mut |expr| chosen.extend(ruleset_choosers(owner, expr).into_iter().flat_map(Expr::reads)));
        }
        // A name that `with` gives stands for those that it reads.
        for step in steps.iter().rev() {
            if let Step::With(pattern, value) = step
                && pattern.slots().iter().any(|slot| chosen.contains(slot))
            {
                chosen.extend(value.reads());
            }
        }
        let split = 1 + steps.iter().rposition(|step| {
            !matches!(step, Step::With(..)) && step.binds().iter().any(|slot| chosen.contains(slot))
        })?;
        // A batch of an endless loop might never fill up.
        let is_endless = |expr: &Expr| global(owner, expr) == Some(Value::builtin(Builtin::Naturals));
        (split == 1 || !steps[..split].iter().flat_map(Step::exprs).any(is_endless)).then_some(split)
    })
}

fn global(owner: &Linked, expr: &Expr) -> Option<Value> {
    if let ExprKind::Global(index) = expr.kind { owner.global(index) } else { None }
}

/// The parts of an expression on which it depends what ruleset it uses.
fn ruleset_choosers<'e>(owner: &Linked, expr: &'e Expr) -> Vec<&'e Expr> {
    match &expr.kind {
        ExprKind::Index(family, parameters) if matches!(global(owner, family), Some(Value::Definition(_))) => {
            parameters.iter().collect()
        }
        ExprKind::Call(call) => match (global(owner, &call.callee), &call.callee.kind) {
            (Some(Value::Definition(function)), _) => {
                let chosen = choosing_parameters(&function, CALLS_FOLLOWED);
                call.unnamed.iter().zip(chosen).filter(|(_, chooses)| *chooses).map(|(argument, _)| argument).collect()
            }
            (Some(Value::Builtin(Builtin::Period | Builtin::PPositions | Builtin::Positions | Builtin::Table)), _) => {
                call.unnamed.iter().take(1).collect()
            }
            (Some(Value::Builtin(Builtin::Grundy | Builtin::Outcome)), _) => {
                match call.unnamed.first().map(|game| &game.kind) {
                    Some(ExprKind::Call(position)) => vec![&position.callee],
                    _ => vec![],
                }
            }
            _ => vec![],
        },
        _ => vec![],
    }
}

/// For each parameter of a function, whether it is a parameter of a family there.
fn choosing_parameters(linked: &Linked, depth: usize) -> Vec<bool> {
    let Some(function) = linked.function().filter(|_| depth > 0 && !linked.recurses) else { return vec![] };
    let mut chosen = vec![];
    function.body.walk(&mut |expr| match &expr.kind {
        ExprKind::Call(call) if let Some(Value::Definition(inner)) = global(linked, &call.callee) => {
            let passed = call.unnamed.iter().zip(choosing_parameters(&inner, depth - 1));
            chosen.extend(passed.filter(|(_, chooses)| *chooses).flat_map(|(argument, _)| argument.reads()));
        }
        _ => chosen.extend(ruleset_choosers(linked, expr).into_iter().flat_map(Expr::reads)),
    });
    function.parameters.iter().map(|slot| chosen.contains(slot)).collect()
}
