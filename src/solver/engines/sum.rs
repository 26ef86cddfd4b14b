//! The value of a sum under normal play: the nim-sum of its parts' Grundy values (Sprague and Grundy), or the sum of
//! their canonical forms.

use crate::algorithms::search::{Attempt, Halt};
use crate::ir::Operator;
use crate::shape::Shape;
use crate::solver::answers::{try_form, try_grundy};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::rulesets::Results;
use crate::solver::state::{Engine, Solver};
use crate::theory::Form;
use crate::value::{Atom, Term, Value, number};

#[derive(Default)]
pub struct Sum;

impl Results for Sum {}

impl Engine for Sum {
    fn solve(&mut self, solver: &mut Solver, request: &Request, _: &Shape) -> Attempt<Answer> {
        let (mut nim_sum, mut total) = (Value::Int(0), Form::ZERO);
        for term in request.game.terms() {
            solver.budget.tick()?;
            let size = match &term.atom {
                _ if request.want == Want::Form => {
                    let form = form_of(solver, term)?;
                    total = solver.forms.add(total, form, &solver.budget)?;
                    continue;
                }
                Atom::Position(position) if !position.ruleset.rules().is_partizan => {
                    try_grundy(solver, &position.clone().into(), request.limit)?
                }
                _ => form_of(solver, term)
                    .map(|form| solver.forms.export(form))?
                    .as_nimber()
                    .ok_or(Halt::Partizan)?
                    .into(),
            };
            nim_sum = number::apply(Operator::Xor, &nim_sum, &size)?;
        }
        Ok(if request.want == Want::Form { Answer::Form(total) } else { Answer::Grundy(nim_sum) })
    }
}

fn form_of(solver: &mut Solver, term: &Term) -> Attempt<Form> {
    let form = try_form(solver, &term.atom.clone().into())?;
    Ok(if term.negated { solver.forms.negate(form, &solver.budget)? } else { form })
}
