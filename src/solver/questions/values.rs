//! The questions that are answered from a canonical form alone.

use num_rational::BigRational;

use crate::base::{Budget, Result};
use crate::interp::Arguments;
use crate::solver::answers::{exported, nimber_form};
use crate::solver::misere::{as_game, misere_form};
use crate::solver::sides::{finished, form, sides};
use crate::solver::state::Solver;
use crate::theory::{Convention, Form, Forms, Thermograph};
use crate::value::{Detail, Record, Value};

/// What `work` makes of the canonical form of the first argument.
pub fn measure<T: Into<Value>>(
    solver: &mut Solver,
    arguments: &Arguments,
    work: impl FnOnce(&mut Forms, Form, &Budget) -> Result<T>,
) -> Result<Value> {
    let g = form(solver, &arguments[0].as_game()?)?;
    work(&mut solver.forms, g, &solver.budget).map(Into::into)
}

/// The same, where that is another form.
pub fn operate(
    solver: &mut Solver,
    arguments: &Arguments,
    work: impl FnOnce(&mut Forms, Form, &Budget) -> Result<Form>,
) -> Result<Value> {
    measure(solver, arguments, |forms, g, budget| work(forms, g, budget).map(|result| forms.export(result)))
}

pub fn nimber(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    nimber_form(solver, &arguments[0]).map(|form| exported(solver, form))
}

pub fn from_cgsuite(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let text = String::from_iter(arguments[0].as_text()?);
    if let Some(form) = solver.misere.read_cgsuite(&text, &solver.budget)? {
        return as_game(solver, form).and_then(|game| finished(solver, game));
    }
    let sides = solver.forms.from_cgsuite(&text, &solver.budget)?;
    Ok(solver.forms.export_sides(sides).into())
}

pub fn value(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let game = arguments[0].as_unscored()?;
    if game.is_misere() {
        let form = misere_form(solver, &game, "value")?;
        return Ok(as_game(solver, form)?.under(Convention::Misere).into());
    }
    sides(solver, &game).map(|sides| solver.forms.export_sides(sides).into())
}

pub fn birthday(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    match arguments[0].as_unscored()? {
        game if game.is_misere() => {
            misere_form(solver, &game, "birthday").map(|form| solver.misere.birthday(form).into())
        }
        _ => measure(solver, arguments, Forms::birthday),
    }
}

pub fn is_number(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    Ok(sides(solver, &arguments[0].as_game()?)?
        .as_short()
        .is_some_and(|form| solver.forms.as_number(form).is_some())
        .into())
}

pub fn cool(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    operate(solver, arguments, |forms, g, budget| forms.cool(g, &*arguments[1].as_rational()?, budget))
}

pub fn heat(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let [g, by] = [&arguments[0], &arguments[1]].map(|game| form(solver, &game.as_game()?));
    solver.forms.heat(g?, by?, &solver.budget).map(|form| exported(solver, form))
}

pub fn thermograph(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    measure(solver, arguments, |forms, g, budget| forms.thermograph(g, budget).map(walls))
}

fn walls(Thermograph { mean, temperature, left, right }: Thermograph) -> Value {
    let wall = |corners: Vec<(BigRational, BigRational)>| {
        corners.into_iter().map(|(t, x)| Value::tuple(vec![t.into(), x.into()])).collect()
    };
    let fields =
        vec![("mean", mean.into()), ("temperature", temperature.into()), ("left", wall(left)), ("right", wall(right))];
    Record::value("thermograph", fields, Detail::None)
}
