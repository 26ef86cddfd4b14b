//! The questions about a game's sides.

use crate::base::{Budget, Error, Fault, Result};
use crate::interp::Arguments;
use crate::solver::sides::sides;
use crate::solver::state::Solver;
use crate::theory::{Forms, Player, Sides};
use crate::value::Value;

/// What `work` makes of the first argument, which may be loopy.
pub fn operate(
    solver: &mut Solver,
    arguments: &Arguments,
    work: impl FnOnce(&mut Forms, Sides, &Budget) -> Result<Sides>,
) -> Result<Value> {
    let g = sides(solver, &arguments[0].as_game()?)?;
    work(&mut solver.forms, g, &solver.budget).map(|result| solver.forms.export_sides(result).into())
}

fn no_stopper(game: &Value) -> Error {
    Error::of(Fault::Undecided, format!("undecided: no stopper was found for a side of {}", game.brief()))
        .hint("some loopy games have none; `outcome` and comparisons still answer")
}

pub fn is_stopper(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    sides(solver, &arguments[0].as_game()?)?.is_stopper().map(Value::Bool).ok_or_else(|| no_stopper(&arguments[0]))
}

pub fn side(solver: &mut Solver, arguments: &Arguments, winner: Player) -> Result<Value> {
    operate(solver, arguments, |_, g, _| g.side(winner).ok_or_else(|| no_stopper(&arguments[0])))
}

fn stopper(solver: &mut Solver, game: &Value, question: &str) -> Result<Sides> {
    let sides = sides(solver, &game.as_game()?)?;
    if sides.is_stopper().ok_or_else(|| no_stopper(game))? {
        return Ok(sides);
    }
    Err(Error::new(format!("`{question}` needs a stopper, and {} is none", game.brief()))
        .hint("take its `onside` or its `offside`"))
}

pub fn sided(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (on, off) = (stopper(solver, &arguments[0], "sided")?, stopper(solver, &arguments[1], "sided")?);
    if solver.forms.order_of(on, off, &solver.budget)?.is_some_and(|order| order.is_ge()) {
        return Ok(solver.forms.export_sides(on.and(off)).into());
    }
    let message = format!(
        "an onside must be at least its offside, and {} >= {} is false",
        arguments[0].brief(),
        arguments[1].brief()
    );
    Err(Error::new(message).hint("the onside comes first, as in `sided(1, 0)`"))
}

pub fn degree(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    stopper(solver, &arguments[0], "degree")?;
    operate(solver, arguments, |forms, g, budget| {
        let minus = forms.negative_of(g, budget)?;
        forms.sum(g, minus, budget)?.side(Player::Left).ok_or_else(|| no_stopper(&arguments[0]))
    })
}

pub fn stop(solver: &mut Solver, arguments: &Arguments, starter: Player) -> Result<Value> {
    let g = stopper(solver, &arguments[0], if starter == Player::Left { "left_stop" } else { "right_stop" })?;
    solver.forms.stop_of(g, starter, &solver.budget).map(|stop| solver.forms.export_sides(stop).into())
}
