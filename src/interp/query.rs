//! The loops that ask: comprehensions, folds, `print` and `assert`.
//!
//! Each starts in the interpreter. One that runs long is offered to the host as native code, and one whose cases use
//! different rulesets is offered to its threads. Either way the results, and the first error, come in the same order.

use std::cell::{Cell, RefCell};

use super::fold::Fold;
use super::loops::Nest;
use super::{Frame, Goal, Host, Values, sweep};
use crate::base::forecast::{Forecast, STEPS_TO_REUSE};
use crate::base::{Error, Flow, Result, words};
use crate::builtin::Builtin;
use crate::ir::{Expr, Step};
use crate::value::Value;

/// About what compiling a loop costs.
const STEPS_BEFORE_COMPILING: u64 = 50_000;

/// A case in which a claim is false or an error, in the frame's slots, turned into the error to report.
pub type Blame<'b> = &'b mut dyn FnMut(&mut Frame) -> Error;

impl Frame<'_> {
    /// Calls `body` for each case, except those that `goal` shows not to matter. Or gives the goal's total.
    fn query(
        &mut self,
        steps: &[Step],
        goal: Goal,
        body: &mut dyn FnMut(&mut Frame) -> Result<Flow>,
    ) -> Result<Option<Value>> {
        // Native code starts from the first case again, and the interpreter goes on if it gives up.
        let (body, delivered, mut total) = (RefCell::new(body), Cell::new(0u64), None);
        let deliver = |frame: &mut Frame, seen: &mut u64| {
            *seen += 1;
            if *seen <= delivered.get() {
                return Ok(Flow::Continue);
            }
            delivered.set(*seen);
            body.borrow_mut()(frame)
        };
        // A short run goes by without a look at the forecast.
        let (start, mut starts_compiled) = (self.host.budget().steps(), None);
        let [warm, hot] = [STEPS_TO_REUSE, STEPS_BEFORE_COMPILING].map(|n| start + self.host.budget().threshold(n));
        let mut hand_over = |frame: &mut Frame| {
            let must_wait = warm < hot
                && !*starts_compiled.get_or_insert_with(|| {
                    let compilations = frame.host.compilations();
                    frame.forecast(steps).is_some_and(|forecast| forecast.starts_compiled(compilations))
                });
            let is_check = matches!(goal, Goal::Counterexample(_));
            if (must_wait && frame.host.budget().steps() < hot) || (is_check && delivered.get() == 0) {
                return Ok(None);
            }
            let (owner, mut seen) = (frame.owner, if is_check { delivered.get() } else { 0 });
            let done = frame.host.run_natively(owner, &frame.slots, steps, goal, &mut |host, slots| {
                let mut frame = Frame::with_slots(host, owner, std::mem::take(slots));
                let flow = deliver(&mut frame, &mut seen);
                *slots = frame.slots;
                flow
            })?;
            let flow = Flow::stop_if(done.is_some());
            total = done.filter(|total| *total != Value::None);
            Ok(Some(flow))
        };
        let mut seen = 0;
        let mut body = |frame: &mut Frame| deliver(frame, &mut seen);
        // Only the loops of a `prove` itself may be cut short, not those inside its clauses.
        let horizon = self.horizon.take();
        let flow = self.run_nest(steps, &mut Nest { body: &mut body, when_hot: Some((warm, &mut hand_over)) });
        self.horizon = horizon;
        if starts_compiled == Some(false) {
            let taken = self.host.budget().steps().saturating_sub(warm);
            self.forecast(steps).into_iter().for_each(|forecast| forecast.note(taken));
        }
        flow.map(|_| total)
    }

    fn forecast(&mut self, steps: &[Step]) -> Option<&mut Forecast> {
        let site = (self.owner.id, steps.iter().flat_map(Step::exprs).next()?.span);
        Some(self.host.calls().forecasts.entry(site).or_default())
    }

    /// Gives `take` the values of `exprs` in each case.
    pub fn items(
        &mut self,
        steps: &[Step],
        exprs: &[Expr],
        take: &mut dyn FnMut(&mut dyn Host, Values) -> Result<()>,
    ) -> Result<()> {
        let stream = |frame: &mut Frame, steps: &[Step], take: &mut dyn FnMut(&mut dyn Host, Values) -> Result<()>| {
            frame.query(steps, Goal::Cases, &mut |frame| {
                let values = frame.eval_all(exprs)?;
                take(frame.host, values).map(|()| Flow::Continue)
            })
        };
        let gather = |frame: &mut Frame, steps: &[Step]| {
            let mut all = vec![];
            stream(frame, steps, &mut |_, values| {
                all.extend(values);
                Ok(())
            })?;
            Ok(all)
        };
        sweep::run(self, steps, exprs, &gather, &mut |frame, steps, done| {
            match done {
                Some(all) => all.chunks(exprs.len()).try_for_each(|values| take(frame.host, values.into()))?,
                None => drop(stream(frame, steps, take)?),
            }
            Ok(Flow::Continue)
        })
    }

    pub(super) fn fold(&mut self, builtin: Builtin, steps: &[Step], item: &Expr) -> Result<Fold> {
        let part = |frame: &mut Frame, steps: &[Step]| {
            let mut fold = Fold::new(builtin);
            let total = frame.query(steps, Goal::Fold(builtin, item), &mut |frame| {
                let value = frame.eval(item)?;
                fold.push(frame.host, value).map_err(|error| frame.locate(error, item))
            })?;
            Ok(total.map_or_else(|| fold.into_partial(), |total| vec![total]))
        };
        let mut whole = Fold::new(builtin);
        sweep::run(self, steps, std::slice::from_ref(item), &part, &mut |frame, steps, done| {
            let partial = done.map_or_else(|| part(frame, steps), Ok)?;
            whole.merge(frame.host, partial).map_err(|error| frame.locate(error, item))
        })?;
        Ok(whole)
    }

    /// Whether the claim had a case at all. The first case in which it does not hold gives the error.
    pub fn check(&mut self, all_steps: &[Step], claim: &Expr, blame: Blame) -> Result<bool> {
        let check = |frame: &mut Frame, steps: &[Step], blame: Blame| {
            let mut has_case = false;
            frame.query(steps, Goal::Counterexample(claim), &mut |frame| {
                has_case = true;
                match frame.test(claim) {
                    Ok(true) => Ok(Flow::Continue),
                    Ok(false) => Err(blame(frame)),
                    Err(error) if error.ends_the_run() || all_steps.is_empty() => Err(error),
                    Err(error) => Err(error.note(format!("in the case {}", frame.case(all_steps)))),
                }
            })?;
            Ok(vec![Value::Bool(has_case)])
        };
        let quietly = |frame: &mut Frame, steps: &[Step]| check(frame, steps, &mut |_| Error::new("it fails"));
        let mut has_case = false;
        sweep::run(self, all_steps, std::slice::from_ref(claim), &quietly, &mut |frame, steps, done| {
            has_case |= done.map_or_else(|| check(frame, steps, blame), Ok)?.contains(&Value::Bool(true));
            Ok(Flow::Continue)
        })?;
        Ok(has_case)
    }

    /// `x = 1, y = 2`.
    pub fn case(&self, steps: &[Step]) -> String {
        let slots = steps.iter().flat_map(Step::binds);
        words::join(slots.map(|slot| format!("{} = {}", self.owner.unit.slots[slot], self.slots[slot].brief())), ", ")
    }
}
