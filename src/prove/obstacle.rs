//! The ways in which an attempt at a proof ends without a verdict.

use crate::base::{Budget, Error, Fault, Result, Span};

#[derive(Debug)]
pub enum Obstacle {
    Error(Error),
    /// What the prover cannot reach, and where that is written.
    OutOfReach(String, Option<Span>),
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Obstacle {
        Obstacle::Error(error)
    }
}

pub type Proof<T> = std::result::Result<T, Obstacle>;

pub fn out_of_reach<T>(what: impl Into<String>) -> Proof<T> {
    Err(Obstacle::OutOfReach(what.into(), None))
}

/// A blow-up or a rule out of reach only means that there is no proof.
pub fn attempted<T>(proof: Proof<T>) -> Result<Option<T>> {
    match proof {
        Err(Obstacle::Error(error)) if error.fault != Fault::Size => Err(error),
        proof => Ok(proof.ok()),
    }
}

/// Work that takes more than so many steps counts as a blow-up.
pub fn within<T>(steps: u64, budget: &Budget, work: impl FnOnce() -> Proof<T>) -> Proof<T> {
    let trial = budget.begin_trial(steps);
    let result = work();
    budget.end_trial(trial)?;
    match result {
        Err(Obstacle::Error(error)) if error.fault == Fault::Allowance => {
            Err(Error::too_large("the automata grow past the limit").into())
        }
        result => result,
    }
}
