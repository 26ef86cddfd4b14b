//! The state of a lowering whose result is steps and terms.

use crate::base::Span;
use crate::mir::{Block, Mark};
use crate::shape::{Step, Term};

/// What the terms are for.
#[derive(Clone, Copy)]
pub struct Purpose {
    /// Constant loops with at most this many turns are unrolled.
    pub unroll: usize,
    /// The prover takes parameters that are variables, and counts a loop as failing if any turn does.
    pub is_for_proof: bool,
    /// Neither the moves of a family nor the cases of a claim are ever listed, so their order is nothing.
    pub is_for_family: bool,
}

impl Purpose {
    pub const PLAN: Purpose = Purpose { unroll: 8, is_for_proof: false, is_for_family: false };
    pub const PROOF: Purpose = Purpose { unroll: 64, is_for_proof: true, is_for_family: false };
    pub const FAMILY: Purpose = Purpose { is_for_family: true, ..Purpose::PROOF };
}

/// The way to the present place, from the start of a rule or of one term.
#[derive(Default)]
pub struct Path {
    pub steps: Vec<Step>,
    /// The terms that may fail, have been evaluated, and are not yet part of a step. None may be dropped.
    pub owed: Vec<Term>,
    /// How many of the steps are part of a case that has been taken.
    pub taken: usize,
    /// The end of the innermost case.
    pub skip: Option<Block>,
}

pub struct Reading {
    pub purpose: Purpose,
    pub path: Path,
    pub start: Mark,
    /// Whether something has happened that the steps do not say.
    pub is_lost: bool,
    /// A call that nothing has used yet, so that it may still prove to be a test.
    pub unused_call: Option<Term>,
    /// Whether some loop has run over a set in another order than the interpreter would.
    pub has_lost_order: bool,
    /// The narrowest text that the last attempt found out of reach.
    pub obstacle: Option<Span>,
}

/// How far the reading had come.
pub struct Reached(usize, Vec<Term>, bool);

impl Reading {
    pub fn new(purpose: Purpose, start: Mark) -> Reading {
        Reading {
            purpose,
            path: Path::default(),
            start,
            is_lost: false,
            unused_call: None,
            has_lost_order: false,
            obstacle: None,
        }
    }

    pub fn mark(&self) -> Reached {
        Reached(self.path.steps.len(), self.path.owed.clone(), self.is_lost)
    }

    pub fn go_back(&mut self, Reached(steps, owed, is_lost): Reached, obstacle: Option<Span>) {
        self.path.steps.truncate(steps);
        (self.path.owed, self.is_lost, self.obstacle) = (owed, is_lost, obstacle);
    }
}
