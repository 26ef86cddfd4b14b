//! The questions about a game's winner, moves and positions.

use std::sync::Arc;

use super::winning::{Extent, winning_moves};
use crate::algorithms::search::Verdict;
use crate::algorithms::table::Cell;
use crate::base::{Error, Flow, Result, words};
use crate::builtin::Builtin;
use crate::interp::{self, Arguments, Host, Stream};
use crate::prove::Measure;
use crate::solver::answers::{answer, grundy, listed_p_positions, outcome, prospect};
use crate::solver::native::cell_coords;
use crate::solver::positions::{options, require_impartial};
use crate::solver::request::{Answer, Want};
use crate::solver::sides::{finished, order};
use crate::solver::state::Solver;
use crate::solver::theorems::{automaton, guess};
use crate::theory::{Convention, Outcome, Player};
use crate::value::{Game, Origin, Position, PositionStream, Ruleset, Value};

pub fn who_wins(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (game, limit) = (arguments[0].as_two_player()?, arguments.limit()?);
    let Some(first) = arguments.option("first") else { return outcome(solver, &game, limit).map(Value::Outcome) };
    let starter = Player::BOTH.into_iter().find(|player| *first == Value::Outcome(player.outcome()));
    let starter = starter
        .ok_or_else(|| first.is_not("`L` or `R` for the player who starts").hint("write `outcome(g, first: L)`"))?;
    Ok(Value::Outcome(match prospect(solver, &game, starter, limit)? {
        Verdict::Win => starter.outcome(),
        Verdict::Loss => starter.other().outcome(),
        Verdict::Draw => Outcome::D,
    }))
}

pub fn grundy_value(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    grundy(solver, &arguments[0].as_two_player()?)
}

pub fn remoteness(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let game = arguments[0].as_two_player()?;
    require_impartial(&game, "remoteness", "ask for `outcome(g)` or `birthday(g)`")?;
    let Answer::Remoteness(moves) = answer(solver, Want::Remoteness, &game, arguments.limit()?)? else {
        unreachable!("it was wanted")
    };
    Ok(moves.into())
}

pub fn confused(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    Ok(order(solver, &arguments[0].as_game()?, &arguments[1].as_game()?)?.is_none().into())
}

/// `options` and `winning_moves` name no player, so the game must be impartial.
fn whose(game: &Game, player: Option<Player>, name: &str) -> Result<Player> {
    let instead = || format!("ask for `left_{name}(g)` or `right_{name}(g)`");
    player.map_or_else(|| require_impartial(game, name, &instead()).map(|()| Player::Left), Ok)
}

pub fn options_of(solver: &mut Solver, arguments: &Arguments, player: Option<Player>) -> Result<Value> {
    let game = if player.is_none() { arguments[0].as_playable()? } else { arguments[0].as_two_player()? };
    let games = options(solver, &game, whose(&game, player, "options")?)?;
    games.into_iter().map(|game| finished(solver, game)).collect()
}

pub fn winning_moves_of(solver: &mut Solver, arguments: &Arguments, player: Option<Player>) -> Result<Value> {
    let game = arguments[0].as_two_player()?;
    Ok(Value::list(winning_moves(solver, &game, whose(&game, player, "winning_moves")?, Extent::ALL)?.moves))
}

pub fn parts(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let game = arguments[0].as_playable()?.written_out(&solver.budget)?;
    game.terms().iter().map(|term| finished(solver, Game::sum([term.clone()]))).collect()
}

pub fn misere(_: &mut Solver, arguments: &Arguments) -> Result<Value> {
    Ok(match &arguments[0] {
        Value::Ruleset(ruleset) if !ruleset.rules().is_puzzle => Value::Ruleset(ruleset.under(Convention::Misere)),
        game => game.as_two_player()?.under(Convention::Misere).into(),
    })
}

pub fn positions(_: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let ruleset = arguments[0].as_ruleset()?.clone();
    let Some(given) = arguments.get(1) else { return Ok(PositionStream::value(&ruleset, None)) };
    let bounds = bounds(&ruleset, given)?.into_iter().map(Some).collect();
    Ok(Value::Positions(Arc::new(PositionStream { ruleset, bounds })))
}

pub fn learned_automaton(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    automaton(solver, arguments[0].as_ruleset()?, arguments.limit()?)
}

pub fn guessed_formula(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    guess(solver, arguments[0].as_ruleset()?, Measure::Outcome)
}

pub fn guessed_grundy_formula(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    guess(solver, arguments[0].as_ruleset()?, Measure::Grundy(None))
}

pub fn coords(_: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let game = arguments[0].as_playable()?;
    let position = game.position().ok_or_else(|| {
        Error::new(format!("`coords` needs one position, not {}", game.brief()))
            .hint("for a sum write `[coords(p) for p in parts(g)]`")
    })?;
    Ok(Position::coords_value(&position.coords))
}

/// `p_positions` for a loop, which need not hold them all.
pub fn stream_p_positions(solver: &mut Solver, arguments: &Arguments) -> Result<Option<Stream>> {
    let ruleset = arguments[0].as_ruleset()?;
    let lost = listed_p_positions(solver, ruleset, &bounds(ruleset, &arguments[1])?)?;
    Ok(lost.map(|lost| Box::new(lost.cells().map(|cell| cell_coords(&cell))) as Stream))
}

pub fn p_positions(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let ruleset = arguments[0].as_ruleset()?;
    let (bounds, points) = (bounds(ruleset, &arguments[1])?, |found| {
        Value::points(found, Origin::Coordinates(ruleset.coordinate_names()))
    });
    if let Some(lost) = listed_p_positions(solver, ruleset, &bounds)? {
        solver.budget.spend(8 * lost.len())?;
        solver.budget.reserve::<[Value; 8]>(lost.len())?;
        let item = |cell: Cell| solver.budget.tick().map(|()| Position::coords_value(&cell_coords(&cell)));
        return lost.cells().map(item).collect::<Result<_>>().map(points);
    }
    let mut found = vec![];
    interp::each_position(solver, ruleset, &Vec::from_iter(bounds.into_iter().map(Some)), &mut |solver, coords| {
        let position = ruleset.at(coords.iter().cloned());
        let known = position.cell().and_then(|cell| solver.look_up(Builtin::Outcome, ruleset, &cell));
        let outcome = if let Some(Value::Outcome(known)) = known {
            known
        } else {
            outcome(solver, &Value::from(ruleset.game_at(position.coords)).as_two_player()?, None)?
        };
        found.extend((outcome == Outcome::P).then(|| Position::coords_value(coords)));
        Ok(Flow::Continue)
    })?;
    Ok(points(found))
}

/// One number for all the coordinates, or one for each.
fn bounds(ruleset: &Ruleset, given: &Value) -> Result<Vec<i64>> {
    match given {
        Value::Tuple(each) | Value::List(each) if each.len() == ruleset.arity() => each.iter().map(bound).collect(),
        Value::Tuple(_) | Value::List(_) => {
            let wanted = words::plural(ruleset.arity(), "bound");
            Err(given.is_not(&format!("one number, or {wanted} for `{}`", ruleset.signature())))
        }
        _ => Ok(vec![bound(given)?; ruleset.arity()]),
    }
}

fn bound(value: &Value) -> Result<i64> {
    match value {
        Value::Range(_) => {
            Err(value.is_not("a number").hint("give only the upper end: each coordinate runs from 0 to it"))
        }
        _ => value.as_count().map(|bound| bound as i64),
    }
}
