//! Runs a `prove`: a search for a small counterexample, the prover, and the verdict in words.

use super::claim::failure;
use super::solver::{Decision, Solver};
use crate::base::{Error, Fault, Flow, Result, Sources, words};
use crate::interp::{Frame, Horizon};
use crate::ir::{Expr, Step};
use crate::prove::Obstacle;
use crate::shape::Claim;
use crate::value::{Linked, Value};

/// The steps that go into checking small cases before the prover runs, and after it has failed.
const STEPS_BEFORE: u64 = 1_000_000;
const STEPS_AFTER: u64 = 8_000_000;
const REFUTED: &str = "the claim is refuted";

struct Attempt<'a> {
    solver: &'a mut Solver,
    owner: &'a Linked,
    steps: &'a [Step],
    claim: &'a Expr,
    sources: &'a Sources,
    /// Every case holds whose endless variables are at most this; and how many those are.
    checked: Option<(i64, usize)>,
}

/// Gives the line that says how the claim was proved.
pub fn prove(solver: &mut Solver, owner: &Linked, steps: &[Step], claim: &Expr, sources: &Sources) -> Result<String> {
    let mut attempt = Attempt { solver, owner, steps, claim, sources, checked: None };
    attempt.run().map_err(|error| match error.fault {
        Fault::Resources | Fault::Size => attempt.undecided(&error.message).maybe_hint(error.hint.clone()),
        _ => error,
    })
}

impl Attempt<'_> {
    fn run(&mut self) -> Result<String> {
        let is_endless = self.check_small_cases(STEPS_BEFORE)?;
        let claims = Claim::all(self.solver, self.owner, self.steps, self.claim)?;
        if !is_endless && claims.iter().flatten().all(|claim| claim.variables(true).is_empty()) {
            return Err(Error::new("`prove` is for infinitely many cases, and these clauses give finitely many")
                .hint("write `assert` to check them, or range over `positions(G)` or `naturals`"));
        }
        let (why, place) = match claims.as_ref().map(|claims| (claims, self.solver.prove(claims))) {
            Ok((_, Ok(Decision::Proved(sources)))) => return Ok(self.proved(sources)),
            Ok((claims, Ok(Decision::Refuted(index, case)))) => return Err(self.refuted(&claims[index], &case)),
            Ok((_, Err(Obstacle::Error(error)))) if error.fault != Fault::Size => return Err(error),
            Ok((_, Err(Obstacle::Error(error)))) => (error.message.clone(), None),
            Ok((_, Err(Obstacle::OutOfReach(what, place)))) => (format!("the prover cannot reach {what}"), place),
            Err(place) => {
                ("the prover cannot reach a part of the claim that is not linear arithmetic".to_owned(), Some(*place))
            }
        };
        if self.checked.is_some() {
            self.check_small_cases(STEPS_AFTER)?;
        }
        let error = self.undecided(&why).at(self.claim.span);
        Err(place.into_iter().fold(error, |error, place| error.related(place, "out of reach")))
    }

    fn proved(&self, sources: Vec<String>) -> String {
        let text = words::clip(&words::join(self.sources.text(self.claim.span).split_whitespace(), " "), 100);
        let how = if sources.is_empty() { "binary automata".to_owned() } else { sources.join(", and by ") };
        format!("proved: {text}, in every case, by {how}")
    }

    fn undecided(&self, why: &str) -> Error {
        let note = match self.checked {
            Some((bound, cases)) => format!(
                "checked {}, with the endless variables up to {}: no counterexample",
                words::plural(cases, "case"),
                words::grouped(bound as u64)
            ),
            None => "checked no case".to_owned(),
        };
        Error::of(Fault::Undecided, format!("undecided: {why}")).note(note)
    }

    fn refuted(&mut self, claim: &Claim, case: &[(usize, Value)]) -> Error {
        let mut frame = Frame::new(self.solver, self.owner);
        claim.fill(
            &|var| case.iter().find(|(own, _)| *own == var).map(|(_, value)| value.clone()).into(),
            &mut frame.slots,
        );
        // The sides of a huge case are shown only if they come cheaply.
        let trial = frame.host.budget().begin_trial(STEPS_BEFORE);
        for step in self.steps.iter().filter(|step| matches!(step, Step::With(..))) {
            let _ = frame.run(std::slice::from_ref(step), &mut |_| Ok(Flow::Stop));
        }
        let error = failure(REFUTED, &mut frame, self.steps, self.claim, self.sources);
        frame.host.budget().end_trial(trial).err().unwrap_or(error)
    }

    /// Checks the cases up to 0, 1, 3, 7, ... for as long as the steps last. The least counterexample is the error.
    /// Gives whether some loop has no end.
    fn check_small_cases(&mut self, steps: u64) -> Result<bool> {
        let mut frame = Frame::new(self.solver, self.owner);
        let trial = frame.host.budget().begin_trial(steps);
        let mut least: Option<(i64, Vec<Value>)> = None;
        let result = (|| loop {
            let (bound, mut cases) = (self.checked.map_or(0, |(bound, _)| 2 * bound + 1), 0);
            frame.horizon = Some(Horizon { bound, ..Horizon::default() });
            let pass = frame.run(self.steps, &mut |frame| {
                let horizon = frame.horizon.take();
                let largest = horizon.map_or(0, |horizon| horizon.largest);
                cases += 1;
                let holds = least.as_ref().is_some_and(|(best, _)| *best <= largest)
                    || frame.test(self.claim).map_err(|error| {
                        if error.ends_the_run() {
                            error
                        } else {
                            error.note(format!("in the case {}", frame.case(self.steps)))
                        }
                    })?;
                if !holds {
                    least = Some((largest, frame.slots.clone()));
                }
                frame.horizon = horizon;
                Ok(Flow::Continue)
            });
            // A counterexample is the least only once its whole box is done.
            pass.inspect_err(|_| least = None)?;
            if least.is_some() || frame.horizon.is_some_and(|horizon| !horizon.is_reached) || bound > 1 << 60 {
                return Ok(least.is_some() || bound > 0);
            }
            self.checked = Some((bound, cases));
        })();
        frame.host.budget().end_trial(trial)?;
        match (least, result) {
            (Some((_, slots)), _) => {
                (frame.slots, frame.horizon) = (slots, None);
                Err(failure(REFUTED, &mut frame, self.steps, self.claim, self.sources))
            }
            (_, Err::<_, Error>(error)) if matches!(error.fault, Fault::Allowance | Fault::Size) => Ok(true),
            (_, result) => result,
        }
    }
}
