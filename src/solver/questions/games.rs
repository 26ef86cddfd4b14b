//! The questions about a game's winner, moves and positions.

use std::sync::Arc;

use super::best::{best_line, best_moves};
use super::winning::{Extent, winning_moves};
use crate::algorithms::search::{Halt, Verdict};
use crate::algorithms::table::Cell;
use crate::base::{Error, Flow, Result, words};
use crate::builtin::Builtin;
use crate::interp::{self, Arguments, Host, Stream};
use crate::prove::Measure;
use crate::solver::answers::{
    decided, grundy, lead, leads, listed_p_positions, outcome, plays_impartially, prospect, single_outcome, winner,
};
use crate::solver::native::cell_coords;
use crate::solver::passes::{note_a_pass, noted_prospects};
use crate::solver::positions::{Distinct, is_impartial, options, require_impartial, search_error};
use crate::solver::request::{Answer, Request, Want};
use crate::solver::sides::{finished, order};
use crate::solver::state::Solver;
use crate::solver::theorems::{Function, automaton, function_automaton, guess, guess_function, guess_list};
use crate::theory::{Convention, Outcome, Player, Points};
use crate::value::{Game, Origin, Position, PositionStream, Ruleset, Term, Value};

/// The player that `first:` names.
fn starter(arguments: &Arguments, question: &str) -> Result<Option<Player>> {
    let named = |first: &Value| {
        let starter = Player::BOTH.into_iter().find(|player| *first == Value::Outcome(player.outcome()));
        starter.ok_or_else(|| {
            first.is_not("`L` or `R` for the player who starts").hint(format!("write `{question}(g, first: L)`"))
        })
    };
    arguments.option("first").map(named).transpose()
}

fn needs_first(game: &Game, question: &str) -> Error {
    Error::new(format!("`{question}` needs the player who starts, as {} is partizan", game.brief())).hint(
        match question {
            "winning_moves" => {
                "add `first: L` or `first: R`, or ask for `left_winning_moves(g)` or `right_winning_moves(g)`"
                    .to_owned()
            }
            _ => format!("write `{question}(g, first: L)` or `{question}(g, first: R)`"),
        },
    )
}

pub fn who_wins(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (game, limit) = (arguments[0].as_two_player()?, arguments.limit()?);
    let Some(starter) = starter(arguments, "outcome")? else {
        return outcome(&game, noted_prospects(solver, &game, limit)?).map(Value::Outcome);
    };
    let verdict = prospect(solver, &game, starter, limit)?;
    if verdict == Verdict::Draw {
        note_a_pass(solver, &game, starter)?;
    }
    Ok(Value::Outcome(winner(starter, verdict)))
}

pub fn grundy_value(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    grundy(solver, &arguments[0].as_unscored()?)
}

pub fn score(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let game = arguments[0].as_two_player()?;
    if game.terms().iter().all(Term::is_zero) && !game.is_misere() {
        return starter(arguments, "score").map(|_| Value::Int(0));
    } else if !game.is_scoring() {
        return Err(Error::new(format!("{} has no score: its rules give no points", game.brief()))
            .hint("ask for its `outcome`, `value` or `remoteness`; `scoring e` after a move gives points"));
    }
    match starter(arguments, "score")? {
        Some(starter) => Ok(lead(solver, &game, starter)?.for_left(starter).into()),
        None => either_lead(solver, &game, "score").map(Value::from),
    }
}

/// The lead of whoever starts a scoring game.
fn either_lead(solver: &mut Solver, game: &Game, question: &str) -> Result<Points> {
    match is_impartial(game).then(|| leads(solver, game)).transpose()? {
        Some([left, right]) if left == right => Ok(left),
        _ => Err(needs_first(game, question)),
    }
}

pub fn remoteness(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (game, limit, starter) = (arguments[0].as_two_player()?, arguments.limit()?, starter(arguments, "remoteness")?);
    if game.is_scoring() {
        return Err(Error::new(format!("{} is a scoring game, in which nobody hurries or stalls", game.brief()))
            .hint("ask for its `score`, or for the length of its `best_line`"));
    }
    let moves = match starter {
        Some(starter) => decided(solver, &game, starter, (None, limit))?.map(|(_, moves)| moves),
        None => either_remoteness(solver, &game, limit, "remoteness")?,
    };
    if moves.is_none() {
        note_a_pass(solver, &game, starter.unwrap_or(Player::Left))?;
    }
    Ok(moves.into())
}

fn either_remoteness(solver: &mut Solver, game: &Game, limit: Option<usize>, question: &str) -> Result<Option<u32>> {
    match if is_impartial(game) {
        solver.request(Request::new(Want::Remoteness, game, limit))
    } else {
        Err(Halt::Partizan)
    } {
        Ok(Answer::Remoteness(moves)) => Ok(moves),
        Ok(_) => unreachable!("it was wanted"),
        Err(Halt::Partizan) => Err(needs_first(game, question)),
        Err(halt) => Err(search_error(solver, halt)),
    }
}

/// The game and its starter. Without `first:`, best play must be the same for both.
fn start_of_best_play(solver: &mut Solver, arguments: &Arguments, question: &str) -> Result<(Game, Player)> {
    let game = arguments[0].as_two_player()?;
    let starter = match starter(arguments, question)? {
        Some(starter) => starter,
        None if game.is_scoring() => either_lead(solver, &game, question).map(|_| Player::Left)?,
        None => either_remoteness(solver, &game, None, question).map(|_| Player::Left)?,
    };
    if !game.is_scoring() && prospect(solver, &game, starter, None)? == Verdict::Draw {
        note_a_pass(solver, &game, starter)?;
    }
    Ok((game, starter))
}

pub fn best_moves_of(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let ((game, starter), mut found) = (start_of_best_play(solver, arguments, "best_moves")?, Distinct::default());
    best_moves(solver, &game, starter)?.into_iter().for_each(|made| found.push(made.option));
    found.games.into_iter().map(|option| finished(solver, option)).collect()
}

pub fn best_line_of(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let (game, starter) = start_of_best_play(solver, arguments, "best_line")?;
    let later = best_line(solver, &game, starter, usize::MAX)?.into_iter().map(|(_, made)| made.option);
    [game].into_iter().chain(later).map(|game| finished(solver, game)).collect()
}

pub fn confused(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    Ok(order(solver, &arguments[0].as_game()?, &arguments[1].as_game()?)?.is_none().into())
}

pub fn options_of(solver: &mut Solver, arguments: &Arguments, player: Option<Player>) -> Result<Value> {
    let game = if player.is_none() { arguments[0].as_playable()? } else { arguments[0].as_two_player()? };
    if player.is_none() {
        require_impartial(&game, "options", "ask for `left_options(g)` or `right_options(g)`")?;
    }
    let games = options(solver, &game, player.unwrap_or(Player::Left))?;
    games.into_iter().map(|game| finished(solver, game)).collect()
}

pub fn winning_moves_of(solver: &mut Solver, arguments: &Arguments, player: Option<Player>) -> Result<Value> {
    let game = arguments[0].as_two_player()?;
    let player = match player.map_or_else(|| starter(arguments, "winning_moves"), |player| Ok(Some(player)))? {
        None if !plays_impartially(solver, &game)? => return Err(needs_first(&game, "winning_moves")),
        player => player.unwrap_or(Player::Left),
    };
    Ok(Value::list(winning_moves(solver, &game, player, Extent::ALL)?.moves))
}

pub fn parts(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let game = arguments[0].as_playable()?.written_out(&solver.budget)?;
    game.terms().iter().map(|term| finished(solver, Game::sum([term.clone()]))).collect()
}

pub fn misere(_: &mut Solver, arguments: &Arguments) -> Result<Value> {
    let has_score = |name: String| {
        Error::new(format!("{name} is a scoring game, which has no misère form"))
            .hint("for a game in which fewer points win, write `scoring -e` and `final -e`; then ask for its `score`")
    };
    Ok(match &arguments[0] {
        Value::Ruleset(ruleset) if ruleset.rules().is_scoring => return Err(has_score(ruleset.brief())),
        Value::Game(game) if game.is_scoring() => return Err(has_score(game.brief())),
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
    match Function::of(&arguments[0])? {
        Some(function) => function_automaton(solver, &function, arguments.limit()?),
        None => automaton(solver, arguments[0].as_ruleset()?, arguments.limit()?),
    }
}

pub fn guessed_formula(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    match (&arguments[0], Function::of(&arguments[0])?) {
        (_, Some(function)) => guess_function(solver, &function, arguments.limit()?),
        (Value::List(items), _) => guess_list(solver, items),
        (other @ (Value::Ruleset(_) | Value::Game(_)), _) => {
            guess(solver, other.as_ruleset()?, Measure::Outcome, arguments.limit()?)
        }
        (other, _) => Err(other.is_not("a ruleset, a function or a list")),
    }
}

pub fn guessed_grundy_formula(solver: &mut Solver, arguments: &Arguments) -> Result<Value> {
    guess(solver, arguments[0].as_ruleset()?, Measure::Grundy(None), arguments.limit()?)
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
            let game = Value::from(ruleset.game_at(position.coords)).as_two_player()?;
            // A position at which just one start is drawn is no P-position.
            single_outcome(noted_prospects(solver, &game, None)?).unwrap_or(Outcome::D)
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
