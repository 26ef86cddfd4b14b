//! `explain`: the reasoning behind a value or a comparison, step by step.

mod forms;
mod lines;
mod nimbers;
mod order;

use crate::base::Result;
use crate::interp::Arguments;
use crate::solver::answers::impartial_value;
use crate::solver::state::Solver;
use crate::value::{Detail, Record, Value};
use forms::{explain_form, explain_sum};
use nimbers::{explain_mex, explain_nim_sum};
use order::explain_order;

pub fn of(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (g, h) = (&arguments[0].as_game()?, arguments.get(1).map(Value::as_game).transpose()?);
    let mut lines = vec![];
    match (&h, impartial_value(solver, g)?) {
        (Some(h), _) => explain_order(solver, g, h, &mut lines)?,
        (None, Some(value)) if g.terms().len() > 1 => explain_nim_sum(solver, g, value, &mut lines)?,
        (None, Some(value)) => explain_mex(solver, g, value, &mut lines)?,
        (None, None) if g.terms().len() > 1 => explain_sum(solver, g, &mut lines)?,
        (None, None) => explain_form(solver, g, &mut lines)?,
    }
    Ok(Record::value("explain", vec![], Detail::Lines(lines)))
}
