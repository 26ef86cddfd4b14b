//! The value of a game under normal play, short or loopy.

use std::cmp::Ordering;

use super::answers::{finite_smith_value, try_form, try_grundy};
use super::positions::{Sums, is_impartial, list_below, search_error};
use super::state::Solver;
use crate::algorithms::search::{Attempt, Halt};
use crate::base::{Error, Result, Set};
use crate::theory::{Form, Sides, Target};
use crate::value::{Atom, Game, Value, Written};

pub fn try_sides(solver: &mut Solver, game: &Game) -> Attempt<Sides> {
    if let Some(known) = game.value() {
        return Ok(solver.forms.import_sides(known, &solver.budget)?);
    }
    let mut total = Form::ZERO.into();
    for (term, copies) in game.counted_terms() {
        let part = Game::from(term.atom.clone());
        let mut sides = match &term.atom {
            Atom::Position(_) => of_position(solver, &part)?,
            _ => try_sides(solver, &part)?,
        };
        if term.negated {
            sides = solver.forms.negative_of(sides, &solver.budget)?;
        }
        if let Some(copies) = copies {
            sides = solver.forms.copies(&copies.clone().into(), sides, &solver.budget)?;
        }
        total = solver.forms.sum(total, sides, &solver.budget)?;
    }
    Ok(total)
}

fn of_position(solver: &mut Solver, position: &Game) -> Attempt<Sides> {
    match try_form(solver, position) {
        Err(Halt::Cycle(_)) => {}
        short => return short.map(Into::into),
    }
    let listing = solver.open(|solver| {
        list_below(solver, position, Sums::Partizan, |solver, node, ending| match ending {
            Some(_) => Err(Halt::Declared(node)),
            None => Ok(solver.store.sides.get(&node).copied()),
        })
    });
    listing?.map_or_else(Ok, |listing| {
        let values = solver.forms.values(&listing.options, &solver.budget)?;
        solver.store.sides.extend(listing.nodes.into_iter().zip(values.iter().copied()));
        Ok(values[0])
    })
}

pub fn sides(solver: &mut Solver, game: &Game) -> Result<Sides> {
    try_sides(solver, game).map_err(|halt| search_error(solver, halt))
}

/// The canonical form of a game that equals a short one.
pub fn form(solver: &mut Solver, game: &Game) -> Result<Form> {
    sides(solver, game)?.as_short().ok_or_else(|| {
        Error::new(format!("this question needs a short game, and {} is loopy", game.brief()))
            .hint("a loopy game has an `outcome`, a `value`, an `onside` and an `offside`")
    })
}

/// A game as a value of the language: one without positions gets its canonical form, by which it prints.
pub fn finished(solver: &mut Solver, game: Game) -> Result<Value> {
    if game.has_position() || game.is_misere() || game.terms().is_empty() {
        return Ok(game.into());
    }
    let sides = sides(solver, &game)?;
    let value = solver.forms.export_sides(sides);
    Ok(game.valued(value))
}

pub fn order(solver: &mut Solver, g: &Game, h: &Game) -> Result<Option<Ordering>> {
    if is_impartial(g) && is_impartial(h) {
        match try_grundy(solver, g, None).and_then(|a| Ok(a == try_grundy(solver, h, None)?)) {
            Ok(are_equal) => return Ok(are_equal.then_some(Ordering::Equal)),
            Err(Halt::Cycle(_)) => {
                if let (Some(a), Some(b)) = (finite_smith_value(solver, g)?, finite_smith_value(solver, h)?) {
                    return Ok((a == b).then_some(Ordering::Equal));
                }
            }
            Err(Halt::Partizan) => {}
            Err(halt) => return Err(search_error(solver, halt)),
        }
    }
    let (g, h) = (sides(solver, g)?, sides(solver, h)?);
    solver.forms.order_of(g, h, &solver.budget)
}

/// `{left | right}` as it is written, with its value.
pub fn written(solver: &mut Solver, options: [Vec<Game>; 2], passes: [bool; 2]) -> Result<Written> {
    let mut values = passes.map(|passes| Vec::from_iter(passes.then_some(Target::Inner(0))));
    for (side, games) in values.iter_mut().zip(&options) {
        games.iter().try_for_each(|option| sides(solver, option).map(|value| side.push(Target::Leaf(value))))?;
    }
    let value = solver.forms.form(values, &solver.budget)?;
    let is_impartial =
        Set::from_iter(&options[0]) == Set::from_iter(&options[1]) && options[0].iter().all(is_impartial);
    Ok(Written::new(solver.forms.export_sides(value), options, passes, is_impartial))
}
