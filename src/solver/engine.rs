//! What an engine is.

use super::context::Context;
use super::request::{Answer, Request};
use super::slots::Results;
use crate::algorithms::search::{Attempt, Refusal};
use crate::shape::Shape;

/// One way of answering requests. A refusal from any of its methods passes the request on to the next engine of the plan.
pub trait Engine: Results {
    /// Whether it takes such a request, to judge by the shape of the rules alone.
    fn applies(_request: &Request, _shape: &Shape) -> Result<(), Refusal>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Whether it knows that a move may bring points or another move. A shortcut that does not is offered no such game.
    fn takes_gains() -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Who works next. The scheduler asks again after each piece of work that leaves the request open.
    fn schedule(&mut self, _: &mut Context, _: &Request, _: &Shape) -> Attempt<Schedule> {
        Ok(Schedule::Alone)
    }

    /// Works on the request. It gives none to be scheduled again. In a turn, the budget ends the step with an error
    /// when the turn is over, and the engine keeps its work for the next.
    fn step(&mut self, context: &mut Context, request: &Request, shape: &Shape) -> Attempt<Option<Answer>>;

    /// Hears that a step has declined, and gives whether that holds for every later request too.
    fn retires(&mut self) -> bool {
        false
    }
}

/// How an engine shares the time with the later engines of the plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    Alone,
    /// They get so many steps first, so that a small question never waits for the compiler.
    Interpret(u64),
    /// They first search for the Grundy value, among at most so many new positions.
    Search(usize),
    /// It is not known which is quicker, so they take turns of doubling length. The engine gets so many steps for each
    /// of theirs. Whichever side gets more starts.
    Alternate(f64),
}

impl Schedule {
    /// [`Schedule::Interpret`], unless the wait for the compiler is over.
    pub fn before_compiling(context: &mut Context, request: &Request) -> Option<Schedule> {
        context.steps_before_compiling(request).map(Schedule::Interpret)
    }
}

/// For [`Engine::applies`].
pub fn need(holds: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// The same, where the engine is not meant for the request at all.
pub fn only_if(holds: bool) -> Result<(), Refusal> {
    need(holds, Refusal::Unsuited)
}
