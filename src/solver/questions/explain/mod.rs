//! `explain`: the reasoning behind a value or a comparison, step by step.

mod forms;
mod lines;
mod loopy;
mod misere;
mod nimbers;
mod order;
mod play;
mod results;

use crate::algorithms::search::Halt;
use crate::base::{Fault, Result};
use crate::interp::Arguments;
use crate::solver::answers::{answer, impartial_value, try_form};
use crate::solver::passes::noted_prospects;
use crate::solver::positions::is_impartial;
use crate::solver::request::{Answer, Want};
use crate::solver::state::Solver;
use crate::theory::{Convention, Player};
use crate::value::{Detail, Game, Line, Record, Value};
use forms::explain_form;
use lines::{extra, step};
use loopy::{explain_loopy, explain_loopy_order};
use misere::explain_misere;
use nimbers::{explain_mex, explain_nim_sum};
use order::explain_order;
use play::explain_sum;
use results::{explain_line, explain_results, explain_score};

/// So many steps go into finding out whether a game with declared endings or long play has a value.
const STEPS_FOR_A_VALUE: u64 = 10_000_000;

pub fn of(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let mut lines = vec![];
    if let Some(h) = arguments.get(1).map(Value::as_game).transpose()? {
        let g = arguments[0].as_game()?;
        let mut is_loopy = |game: &Game| game.has_loopy_form() || matches!(try_form(solver, game), Err(Halt::Cycle(_)));
        let explain = if is_loopy(&g) || is_loopy(&h) { explain_loopy_order } else { explain_order };
        explain(solver, &g, &h, &mut lines)?;
    } else {
        explain_game(solver, &arguments[0].as_two_player()?, &mut lines)?;
    }
    Ok(Record::value("explain", vec![], Detail::Lines(lines)))
}

fn explain_game(solver: &mut Solver, g: &Game, lines: &mut Vec<Line>) -> Result<()> {
    if g.is_scoring() {
        return explain_score(solver, g, lines);
    }
    let has_endings = g.positions().any(|its| !its.ruleset.rules().endings.is_empty());
    noted_prospects(solver, g, None)?;
    let obstacle = obstacle_to_a_value(solver, g)?;
    match obstacle {
        _ if g.is_misere() => return explain_misere(solver, g, has_endings || obstacle.is_some(), lines),
        Some(Obstacle::Cycle) if !g.has_position() => return explain_loopy(solver, g, lines),
        Some(obstacle) => {
            if obstacle == Obstacle::Cycle {
                extra(solver, lines, |solver| {
                    let mut lines = vec![];
                    explain_loopy(solver, g, &mut lines).map(|()| lines)
                })?;
            }
            lines.push(step!["rule": "A player wins if some move leads to a win for them, and loses if every move leads to a loss."]);
            return explain_results(solver, g, true, lines);
        }
        None => {}
    }
    match impartial_value(solver, g)? {
        Some(value) if g.terms().len() > 1 => explain_nim_sum(solver, g, value, lines)?,
        Some(value) => explain_mex(solver, g, value, lines)?,
        None if g.terms().len() > 1 => explain_sum(solver, g, lines)?,
        None => explain_form(solver, g, lines)?,
    }
    if has_endings && is_impartial(g) { explain_line(solver, g, Player::Left, lines) } else { Ok(()) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Obstacle {
    Cycle,
    /// A declared result, another move, or play that is too long to follow to its end.
    Other,
}

/// Why no short value explains the game, if none does. Its outcome is known by now.
fn obstacle_to_a_value(solver: &mut Solver, g: &Game) -> Result<Option<Obstacle>> {
    let normal = g.clone().under(Convention::Normal);
    if normal.has_loopy_form() {
        return Ok(Some(Obstacle::Cycle));
    }
    let declares = g.has_gains() || g.positions().any(|its| its.ruleset.rules().declares_a_result());
    let is_doubtful =
        declares || (is_impartial(g) && matches!(answer(solver, Want::Outcome, g, None)?, Answer::Verdict(_)));
    let found = match (is_doubtful, g.is_misere()) {
        (true, _) => solver.within_half_the_memory(STEPS_FOR_A_VALUE, |solver| try_form(solver, &normal)),
        (false, true) => return Ok(None),
        (false, false) => Some(try_form(solver, g)),
    };
    Ok(match found {
        Some(Ok(_)) => None,
        Some(Err(Halt::Cycle(_))) => Some(Obstacle::Cycle),
        Some(Err(Halt::Error(error))) if error.fault != Fault::Size => return Err(error),
        _ => Some(Obstacle::Other),
    })
}
