//! `explain`: the reasoning behind a value or a comparison, step by step.

mod forms;
mod lines;
mod loopy;
mod misere;
mod nimbers;
mod order;
mod play;

use crate::algorithms::search::Halt;
use crate::base::Result;
use crate::interp::Arguments;
use crate::solver::answers::{impartial_value, try_form};
use crate::solver::state::Solver;
use crate::value::{Detail, Game, Record, Value};
use forms::explain_form;
use loopy::{explain_loopy, explain_loopy_order};
use misere::explain_misere;
use nimbers::{explain_mex, explain_nim_sum};
use order::explain_order;
use play::explain_sum;

pub fn of(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (g, h) = (&arguments[0].as_two_player()?, arguments.get(1).map(Value::as_game).transpose()?);
    let mut lines = vec![];
    let mut is_loopy = |game: &Game| game.has_loopy_form() || matches!(try_form(solver, game), Err(Halt::Cycle(_)));
    match h {
        None if g.is_misere() => explain_misere(solver, g, &mut lines)?,
        None if is_loopy(g) => explain_loopy(solver, g, &mut lines)?,
        Some(h) if is_loopy(&arguments[0].as_game()?) || is_loopy(&h) => {
            explain_loopy_order(solver, g, &h, &mut lines)?
        }
        Some(h) => explain_order(solver, g, &h, &mut lines)?,
        None => match impartial_value(solver, g)? {
            Some(value) if g.terms().len() > 1 => explain_nim_sum(solver, g, value, &mut lines)?,
            Some(value) => explain_mex(solver, g, value, &mut lines)?,
            None if g.terms().len() > 1 => explain_sum(solver, g, &mut lines)?,
            None => explain_form(solver, g, &mut lines)?,
        },
    }
    Ok(Record::value("explain", vec![], Detail::Lines(lines)))
}
