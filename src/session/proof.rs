//! Runs a `prove`: a search for a small counterexample, the prover, and the verdict in words.

use super::claim::failure;
use crate::base::{Error, Fault, Flow, Result, Sources, words};
use crate::interp::{Frame, Horizon};
use crate::ir::{Expr, Step};
use crate::lower;
use crate::prove::Obstacle;
use crate::shape::{Claim, Var};
use crate::solver::{self, Decision, Grounds, Search, Solver};
use crate::value::{Linked, Value};

/// The steps that go into checking small cases before the prover runs, and after it has failed.
const STEPS_BEFORE: u64 = 1_000_000;
const STEPS_AFTER: u64 = 8_000_000;
const STEPS_FOR_A_NAMED_CASE: [u64; 2] = [20_000, STEPS_AFTER];
const REFUTED: &str = "the claim is refuted";
/// The largest box of small cases that is checked has about this bound.
const MAX_BOUND: i64 = 1 << 60;

/// Every case holds whose endless variables are at most `bound`.
#[derive(Clone, Copy)]
struct Checked {
    bound: i64,
    cases: usize,
}

/// How the search for a small counterexample ended.
enum Small {
    /// With the frame's slots in the least case that fails.
    Refuted(Vec<Value>),
    /// The clauses have no loop without end.
    Finite,
    NotRefuted,
}

struct Attempt<'a> {
    solver: &'a mut Solver,
    owner: &'a Linked,
    steps: &'a [Step],
    claim: &'a Expr,
    sources: &'a Sources,
    checked: Option<Checked>,
}

pub struct Proved {
    /// It says what was proved, and how.
    pub line: String,
    pub grounds: Grounds,
}

pub fn prove(solver: &mut Solver, owner: &Linked, steps: &[Step], claim: &Expr, sources: &Sources) -> Result<Proved> {
    let mut attempt = Attempt { solver, owner, steps, claim, sources, checked: None };
    attempt.run().map_err(|error| match error.fault {
        Fault::Resources | Fault::Size => attempt.undecided(&error.message).maybe_hint(error.hint.clone()),
        _ => error,
    })
}

impl Attempt<'_> {
    fn run(&mut self) -> Result<Proved> {
        let is_endless = self.check_small_cases(STEPS_BEFORE)?;
        let claims = lower::claims(self.solver, self.owner, self.steps, self.claim)?;
        if !is_endless && claims.iter().flatten().all(|claim| claim.endless_variables().is_empty()) {
            return Err(Error::new("`prove` is for infinitely many cases, and these clauses give finitely many")
                .hint("write `assert` to check them, or range over `positions(G)` or `naturals`"));
        }
        let obstacle = match &claims {
            Ok(claims) => match solver::prove(self.solver, claims) {
                Ok(Decision::Proved(grounds)) => {
                    return Ok(Proved { line: self.proved(&grounds), grounds });
                }
                Ok(Decision::Refuted(index, case)) => return Err(self.refuted(&claims[index], &case)),
                Err(obstacle) => obstacle,
            },
            Err(place) => {
                Obstacle::OutOfReach("a part of the claim that is not linear arithmetic".into(), Some(*place))
            }
        };
        let (why, place) = match obstacle {
            Obstacle::Error(error) if error.fault == Fault::Size => (error.message.clone(), None),
            Obstacle::Error(error) => return Err(error),
            Obstacle::OutOfReach(what, place) => (format!("the prover cannot reach {what}"), place),
        };
        if let Some(checked) = self.checked {
            match claims.as_ref().map_or(Ok(None), |claims| solver::search_cases(self.solver, claims))? {
                Some(Search::Refuted(index, case)) if let Ok(claims) = &claims => {
                    return Err(self.refuted(&claims[index], &case));
                }
                Some(Search::Holds { bound, cases }) if bound > 2 * checked.bound => {
                    self.checked = Some(Checked { bound, cases })
                }
                _ => _ = self.check_small_cases(STEPS_AFTER)?,
            }
        }
        if let Ok(claims) = &claims {
            self.check_named_cases(claims)?;
        }
        let error = self.undecided(&why).at(self.claim.span);
        Err(match place {
            Some(place) => error.related(place, "out of reach"),
            None => error,
        })
    }

    fn proved(&self, grounds: &Grounds) -> String {
        let text = words::clip(&words::join(self.sources.text(self.claim.span).split_whitespace(), " "), 100);
        let how = match grounds {
            Grounds::Automata(its) if its.theorems.is_empty() => format!("{} automata", its.system),
            Grounds::Automata(its) => words::join(its.theorems.iter().map(|(_, theorem)| &theorem.source), ", and by "),
            Grounds::LastDigit(_) => "induction on the last binary digit".into(),
        };
        format!("proved: {text}, in every case, by {how}")
    }

    fn undecided(&self, why: &str) -> Error {
        let note = match self.checked {
            Some(Checked { bound, cases }) => format!(
                "checked {}, with the endless variables up to {}: no counterexample",
                words::plural(cases, "case"),
                words::grouped(bound as u64)
            ),
            None => "checked no case".to_owned(),
        };
        Error::of(Fault::Undecided, format!("undecided: {why}")).note(note)
    }

    /// Checks cases near the constants, the cheap ones first. A counterexample is the error.
    fn check_named_cases(&mut self, claims: &[Claim]) -> Result<()> {
        let mut cases = solver::named_cases(self.solver, claims, self.checked.map_or(0, |checked| checked.bound))?;
        for steps in STEPS_FOR_A_NAMED_CASE {
            let last_step = self.solver.budget.steps().saturating_add(2 * STEPS_AFTER);
            for (index, case) in std::mem::take(&mut cases) {
                if self.solver.budget.steps() > last_step || !self.is_checked_within(steps, &claims[index], &case)? {
                    cases.push((index, case));
                }
            }
        }
        Ok(())
    }

    /// Whether the steps were enough. If the case is false, that is the error.
    fn is_checked_within(&mut self, steps: u64, claim: &Claim, case: &[(Var, Value)]) -> Result<bool> {
        let mut frame = frame_in(self.solver, self.owner, claim, case);
        let trial = frame.host.budget().begin_trial(steps);
        let is_whole = bind_names(&mut frame, self.steps) && is_filled(&frame, claim);
        let holds = is_whole.then(|| frame.test(self.claim));
        frame.host.budget().end_trial(trial)?;
        match holds {
            Some(Ok(false)) => Err(self.refuted(claim, case)),
            Some(Err(error)) if error.fault == Fault::Allowance => Ok(false),
            Some(Err(error)) if error.ends_the_run() => Err(error),
            _ => Ok(true),
        }
    }

    fn refuted(&mut self, claim: &Claim, case: &[(Var, Value)]) -> Error {
        let mut frame = frame_in(self.solver, self.owner, claim, case);
        // The sides of a huge case are shown only if they come cheaply.
        let trial = frame.host.budget().begin_trial(STEPS_BEFORE);
        bind_names(&mut frame, self.steps);
        let error = match frame.test(self.claim) {
            Ok(true) if is_filled(&frame, claim) => Error::of(
                Fault::Undecided,
                format!("undecided: the prover's counterexample {} does not hold up", frame.case(self.steps)),
            )
            .hint("this is a bug in sprague, so please report it"),
            _ => failure(REFUTED, &mut frame, self.steps, self.claim, self.sources),
        };
        frame.host.budget().end_trial(trial).err().unwrap_or(error)
    }

    /// Checks small cases for as long as the steps last. The least counterexample is the error.
    /// Gives whether some loop has no end.
    fn check_small_cases(&mut self, steps: u64) -> Result<bool> {
        let mut frame = Frame::new(self.solver, self.owner);
        let trial = frame.host.budget().begin_trial(steps);
        let result = check_boxes(&mut frame, self.steps, self.claim, &mut self.checked);
        frame.host.budget().end_trial(trial)?;
        match result {
            Ok(Small::Refuted(slots)) => {
                (frame.slots, frame.horizon) = (slots, None);
                Err(failure(REFUTED, &mut frame, self.steps, self.claim, self.sources))
            }
            Ok(Small::Finite) => Ok(false),
            Ok(Small::NotRefuted) => Ok(true),
            Err(error) if matches!(error.fault, Fault::Allowance | Fault::Size) => Ok(true),
            Err(error) => Err(error),
        }
    }
}

/// A frame whose loops have the values of this case.
fn frame_in<'a>(solver: &'a mut Solver, owner: &'a Linked, claim: &Claim, case: &[(Var, Value)]) -> Frame<'a> {
    let mut frame = Frame::new(solver, owner);
    let value_of = |var| case.iter().find(|(own, _)| *own == var).map(|(_, value)| value.clone()).into();
    claim.fill(&value_of, &mut frame.slots);
    frame
}

/// Whether each name that a loop binds has its value.
fn is_filled(frame: &Frame, claim: &Claim) -> bool {
    claim.bound.iter().all(|(slot, _)| frame.slots[*slot] != Value::None)
}

/// Runs each `with` of the clauses. Gives whether all succeeded.
fn bind_names(frame: &mut Frame, steps: &[Step]) -> bool {
    let mut is_whole = true;
    for step in steps.iter().filter(|step| matches!(step, Step::With(..))) {
        is_whole &= frame.run(std::slice::from_ref(step), &mut |_| Ok(Flow::Stop)).is_ok();
    }
    is_whole
}

/// Checks the cases up to 0, 1, 3, 7, …, going on from what is `checked`.
fn check_boxes(frame: &mut Frame, steps: &[Step], claim: &Expr, checked: &mut Option<Checked>) -> Result<Small> {
    loop {
        let bound = checked.map_or(0, |checked| 2 * checked.bound + 1);
        let mut cases = 0;
        // A counterexample is the least only once its whole box is done.
        let mut least: Option<(i64, Vec<Value>)> = None;
        frame.horizon = Some(Horizon { bound, ..Horizon::default() });
        frame.run(steps, &mut |frame| {
            let horizon = frame.horizon.take();
            let largest = horizon.map_or(0, |horizon| horizon.largest);
            cases += 1;
            if least.as_ref().is_none_or(|(best, _)| largest < *best) && !holds(frame, steps, claim)? {
                least = Some((largest, frame.slots.clone()));
            }
            frame.horizon = horizon;
            Ok(Flow::Continue)
        })?;
        if let Some((_, slots)) = least {
            return Ok(Small::Refuted(slots));
        }
        if frame.horizon.is_some_and(|horizon| !horizon.is_reached) || bound > MAX_BOUND {
            return Ok(if bound == 0 { Small::Finite } else { Small::NotRefuted });
        }
        *checked = Some(Checked { bound, cases });
    }
}

/// An error shows the case in which it arose.
fn holds(frame: &mut Frame, steps: &[Step], claim: &Expr) -> Result<bool> {
    match frame.test(claim) {
        Err(error) if !error.ends_the_run() => Err(error.note(format!("in the case {}", frame.case(steps)))),
        result => result,
    }
}
