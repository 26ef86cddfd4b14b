//! The requests that other work is built on, with their answers as plain types.

use super::positions::{distinct_moves, is_impartial, search_error};
use super::request::{Answer, Request, Want};
use super::state::Solver;
use crate::algorithms::search::{Attempt, Halt, Verdict};
use crate::algorithms::table::PPositions;
use crate::base::{Error, Fault, Result};
use crate::theory::{Form, Outcome, Player, Points, SmithValue};
use crate::value::{Game, Ruleset, Value};

/// Makes a request, and puts a halt into words.
pub fn answer(solver: &mut Solver, want: Want, game: &Game, limit: Option<usize>) -> Result<Answer> {
    solver.request(Request::new(want, game, limit)).map_err(|halt| search_error(solver, halt))
}

/// How the game goes for a player who starts, from the answer to a request for its outcome.
pub fn verdict(solver: &mut Solver, answer: &Answer, player: Player) -> Result<Verdict> {
    let wins = match answer {
        Answer::Grundy(value) => *value != Value::Int(0),
        Answer::IsLost(is_lost) => !is_lost,
        Answer::Form(form) => !is_as_good(solver, player, Form::ZERO, *form)?,
        Answer::Verdict(verdict) | Answer::Proved(verdict) | Answer::Starter(verdict) => return Ok(*verdict),
        Answer::Verdicts(verdicts) => return Ok(verdicts[player as usize]),
        Answer::Score(lead) => return Ok(Verdict::of_lead(lead)),
        Answer::Scores(leads) => return Ok(Verdict::of_lead(&leads[player as usize])),
        _ => unreachable!("this is no outcome"),
    };
    Ok(if wins { Verdict::Win } else { Verdict::Loss })
}

/// How the game goes for the player who starts.
pub fn prospect(solver: &mut Solver, game: &Game, player: Player, limit: Option<usize>) -> Result<Verdict> {
    let answer = answer(solver, Want::Winner(player), game, limit)?;
    verdict(solver, &answer, player)
}

/// How the game goes for Left when she starts, and for Right when he does.
pub fn prospects(solver: &mut Solver, game: &Game, limit: Option<usize>) -> Result<[Verdict; 2]> {
    let found = answer(solver, Want::Winner(Player::Left), game, limit)?;
    let right = match found {
        Answer::Starter(_) | Answer::Score(_) if !is_impartial(game) => prospect(solver, game, Player::Right, limit)?,
        _ => verdict(solver, &found, Player::Right)?,
    };
    Ok([verdict(solver, &found, Player::Left)?, right])
}

/// Whether the same moves win for either starter, as far as the rules show. Impartial rules may lead to partizan ones.
pub fn plays_impartially(solver: &mut Solver, game: &Game) -> Result<bool> {
    if !is_impartial(game) || !game.has_position() {
        return Ok(is_impartial(game));
    }
    let found = answer(solver, Want::Winner(Player::Left), game, None)?;
    if matches!(found, Answer::Verdicts(_) | Answer::Form(_) | Answer::Scores(_)) {
        for made in distinct_moves(solver, game, Player::Left)? {
            let [left, right] = prospects(solver, &made.option, None)?;
            if left != right {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The lead of the player who starts a scoring game.
pub fn lead(solver: &mut Solver, game: &Game, starter: Player) -> Result<Points> {
    match answer(solver, Want::Score(starter), game, None)? {
        Answer::Score(lead) => Ok(lead),
        Answer::Scores(leads) => Ok(leads[starter as usize].clone()),
        _ => unreachable!("it was wanted"),
    }
}

/// Left's lead when she starts, and Right's when he does.
pub fn leads(solver: &mut Solver, game: &Game) -> Result<[Points; 2]> {
    match answer(solver, Want::Score(Player::Left), game, None)? {
        Answer::Score(left) if is_impartial(game) => Ok([left.clone(), left]),
        Answer::Score(left) => Ok([left, lead(solver, game, Player::Right)?]),
        Answer::Scores(leads) => Ok(leads),
        _ => unreachable!("it was wanted"),
    }
}

/// The starter's verdict and the remoteness. None for a draw, and for a game that lasts longer than the horizon.
pub fn decided(
    solver: &mut Solver,
    game: &Game,
    starter: Player,
    (horizon, limit): (Option<u32>, Option<usize>),
) -> Result<Option<(Verdict, u32)>> {
    match solver.request(Request { horizon, ..Request::new(Want::RemotenessFor(starter), game, limit) }) {
        Ok(Answer::Decided(found)) => Ok(found.filter(|&(_, moves)| horizon.is_none_or(|most| moves <= most))),
        Ok(_) => unreachable!("it was wanted"),
        Err(halt) => Err(search_error(solver, halt)),
    }
}

/// None if just one of the two starts is drawn.
pub fn single_outcome(prospects: [Verdict; 2]) -> Option<Outcome> {
    match prospects {
        [Verdict::Loss, Verdict::Loss] => Some(Outcome::P),
        [Verdict::Win, Verdict::Win] => Some(Outcome::N),
        [Verdict::Win, Verdict::Loss] => Some(Outcome::L),
        [Verdict::Loss, Verdict::Win] => Some(Outcome::R),
        [Verdict::Draw, Verdict::Draw] => Some(Outcome::D),
        _ => None,
    }
}

/// L, R or D.
pub fn winner(starter: Player, verdict: Verdict) -> Outcome {
    [starter.other().outcome(), Outcome::D, starter.outcome()][verdict as usize]
}

/// "going first, Left draws and Right wins".
pub fn in_words(prospects: [Verdict; 2]) -> String {
    let [left, right] = prospects.map(|verdict| ["loses", "draws", "wins"][verdict as usize]);
    format!("going first, Left {left} and Right {right}")
}

/// An error if just one of the two starts is drawn.
pub fn outcome(game: &Game, prospects: [Verdict; 2]) -> Result<Outcome> {
    single_outcome(prospects).ok_or_else(|| {
        Error::new(format!("{} has no single outcome: {}", game.brief(), in_words(prospects)))
            .hint("ask for `outcome(g, first: L)` and `outcome(g, first: R)`")
    })
}

/// The Grundy value under the game's own convention, from at most `limit` new positions a search.
pub fn try_grundy(solver: &mut Solver, game: &Game, limit: Option<usize>) -> Attempt<Value> {
    let Answer::Grundy(value) = solver.request(Request::new(Want::Grundy, game, limit))? else {
        unreachable!("it was wanted")
    };
    Ok(value)
}

/// None if the game is partizan. Where play has a cycle, it is Smith's value if that is finite.
pub fn impartial_value(solver: &mut Solver, game: &Game) -> Result<Option<Value>> {
    let attempt = match if is_impartial(game) { try_grundy(solver, game, None) } else { Err(Halt::Partizan) } {
        Err(cycle @ Halt::Cycle(_)) if !game.is_misere() => {
            // Another request may drop the nodes that the cycle names.
            let error = search_error(solver, cycle);
            let with_cycle = |other: Error| {
                error.notes.iter().fold(other, |other, cycle| other.note(format!("it has the cycle {cycle}")))
            };
            let value = finite_smith_value(solver, game)
                .map_err(|other| if other.fault == Fault::Size { with_cycle(other) } else { other });
            return value?.map(Some).ok_or(error);
        }
        attempt => attempt,
    };
    match attempt {
        Err(Halt::Partizan) => Ok(None),
        attempt => attempt.map(Some).map_err(|halt| search_error(solver, halt)),
    }
}

/// Of an impartial game under normal play.
pub fn finite_smith_value(solver: &mut Solver, game: &Game) -> Result<Option<Value>> {
    match solver.request(Request::new(Want::Smith, game, None)) {
        Ok(Answer::Smith(SmithValue::Finite(value))) => Ok(Some(value.into())),
        Err(Halt::Error(error)) => Err(error),
        _ => Ok(None),
    }
}

pub fn grundy(solver: &mut Solver, game: &Game) -> Result<Value> {
    if let Some(value) = impartial_value(solver, game)? {
        return Ok(value);
    }
    if game.is_misere() {
        return Err(Error::new(format!("{} is partizan, so it has no misère Grundy value", game.brief()))
            .hint("ask for its `outcome`"));
    }
    let value =
        try_form(solver, game).map_err(|halt| search_error(solver, halt)).map(|form| solver.forms.export(form))?;
    value.as_nimber().map(Value::from).ok_or_else(|| {
        Error::new(format!(
            "{} has no Grundy value: it equals {}, which is no nimber",
            game.brief(),
            Value::from(value).brief()
        ))
        .hint("for a partizan game ask for `value(g)` or `outcome(g)`")
    })
}

pub fn try_form(solver: &mut Solver, game: &Game) -> Attempt<Form> {
    if let Some(known) = game.value() {
        if known.is_loopy() {
            return Err(Halt::Cycle([].into()));
        }
        return Ok(solver.forms.import(known, &solver.budget)?);
    }
    let Answer::Form(form) = solver.request(Request::new(Want::Form, game, None))? else {
        unreachable!("it was wanted")
    };
    Ok(form)
}

pub fn nimber_form(solver: &mut Solver, size: &Value) -> Result<Form> {
    Ok(solver.forms.nus(&Default::default(), &Default::default(), &size.as_natural()?))
}

/// A canonical form as a value of the language.
pub fn exported(solver: &mut Solver, form: Form) -> Value {
    solver.forms.export(form).into()
}

/// Whether `g` is at least as good for the player as `h`.
pub fn is_as_good(solver: &mut Solver, player: Player, g: Form, h: Form) -> Result<bool> {
    if player == Player::Left {
        solver.forms.at_most(h, g, &solver.budget)
    } else {
        solver.forms.at_most(g, h, &solver.budget)
    }
}

/// The P-positions with each coordinate up to its bound, if an engine can list them all at once.
pub fn listed_p_positions(solver: &mut Solver, ruleset: &Ruleset, bounds: &[i64]) -> Result<Option<PPositions>> {
    let corner = ruleset.game_at(bounds.iter().copied().map(Value::Int));
    match solver.request(Request::new(Want::PPositions, &corner, None)) {
        Ok(Answer::PPositions(listed)) => Ok(Some(*listed)),
        Err(Halt::Error(error)) => Err(error),
        _ => Ok(None),
    }
}

/// All winning moves of a won game, if an engine finds them without a look at each option. The inner none says that they
/// are too many to list.
pub fn listed_winning_moves(solver: &mut Solver, game: &Game) -> Result<Option<Option<Vec<Game>>>> {
    match solver.request(Request::new(Want::WinningMoves, game, None)) {
        Ok(Answer::WinningMoves(moves)) => Ok(Some(moves)),
        Err(Halt::Error(error)) => Err(error),
        _ => Ok(None),
    }
}
