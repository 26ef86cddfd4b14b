//! A winner from the outcome, an outcome from the canonical form, and the canonical form of an impartial position from its Grundy value.

use crate::algorithms::search::{Attempt, Halt};
use crate::shape::Shape;
use crate::solver::answers::nimber_form;
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};

#[derive(Default)]
pub struct ByValue;

impl Results for ByValue {}

impl Engine for ByValue {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        if matches!(request.want, Want::Winner(_)) {
            return solver.request(Request { want: Want::Outcome, ..*request });
        }
        let (want, limit) =
            if request.want == Want::Outcome { (Want::Form, None) } else { (Want::Grundy, request.limit) };
        match solver.request(Request { want, limit, ..*request }) {
            Ok(Answer::Grundy(size)) => Ok(Answer::Form(nimber_form(solver, &size)?)),
            Err(Halt::Partizan) => Err(Halt::Declined("as play reaches a partizan position")),
            Err(Halt::Declared(_)) if want == Want::Form => Err(Halt::Declined("as the game has no value")),
            Err(Halt::Cycle(_)) if want == Want::Form => Err(Halt::Declined("as the game is loopy")),
            reply => reply,
        }
    }
}
