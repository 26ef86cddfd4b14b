//! What is said of a position that stands alone as a statement.

use super::best::best_moves;
use super::scoring::shown_score;
use super::winning::{Extent, Winning, winning_moves};
use crate::algorithms::search::Halt;
use crate::base::{Fault, Result};
use crate::solver::answers::{
    answer, exported, finite_smith_value, grundy, in_words, plays_impartially, single_outcome, try_form, try_grundy,
};
use crate::solver::native::tolerated;
use crate::solver::passes::noted_prospects;
use crate::solver::positions::{Distinct, is_impartial};
use crate::solver::request::{Answer, Want};
use crate::solver::sides::try_sides;
use crate::solver::state::Solver;
use crate::theory::{Outcome, Player};
use crate::value::{Game, Value};

const EXTENT: Extent = Extent { moves: 5, looks: 500_000, positions: 3_000_000, is_strict: false, has_value: false };
/// Where the outcome came without a Grundy value, this many positions go into looking for one.
const POSITIONS_FOR_A_VALUE: usize = 200_000;
/// A summary leaves out a value that takes more steps than these, which last about a second.
const STEPS_FOR_A_VALUE: u64 = 50_000_000;
/// A game whose rules declare a result has a value only if play never comes to one.
const STEPS_FOR_AN_UNLIKELY_VALUE: u64 = 4_000_000;
const STEPS_A_POSITION: u64 = 16;

pub struct Summary {
    pub game: Game,
    /// Where just one start is drawn, how each goes, in words.
    pub outcome: std::result::Result<Outcome, String>,
    pub worth: Worth,
    /// Of a sum: each part with its worth. Empty for a lone position.
    pub parts: Vec<(Game, Worth)>,
    /// One list for an impartial game; else Left's and Right's.
    pub winning: Vec<Winning>,
    /// Of a scoring game whose score is known: the first few best moves, likewise.
    pub best: Vec<Winning>,
}

pub enum Worth {
    Grundy(Value),
    /// The canonical form of a partizan game.
    Value(Value),
    MisereGrundy(Value),
    /// The starter's lead or, of a partizan game, the pair of Left's leads when she starts and when Right does.
    Score(Value),
    /// Declared wins and draws leave a game without a value, as does `again`, and so may the cycles of an impartial one.
    None,
    /// It would take long to find.
    NotComputed,
}

impl Worth {
    pub fn value(&self) -> Value {
        match self {
            Worth::Grundy(value) | Worth::Value(value) | Worth::MisereGrundy(value) | Worth::Score(value) => {
                value.clone()
            }
            Worth::None | Worth::NotComputed => Value::None,
        }
    }
}

/// For a summary, which leaves out a value that does not come cheaply.
fn cheap_worth(solver: &mut Solver, game: &Game) -> Result<Worth> {
    let declares = game.positions().any(|its| its.ruleset.rules().declares_a_result());
    let find = |solver: &mut Solver| {
        // A search for the value stops at the first declared win or draw, long before one for the outcome would.
        if declares {
            let limit = Some(POSITIONS_FOR_A_VALUE);
            let attempt = if is_impartial(game) {
                try_grundy(solver, game, limit).map(drop)
            } else {
                try_form(solver, game).map(drop)
            };
            if matches!(attempt, Err(Halt::Declared(_))) {
                return Ok(Some(Worth::None));
            }
        }
        Ok(worth_within(solver, game, POSITIONS_FOR_A_VALUE)?)
    };
    if game.is_misere() && !is_impartial(game) {
        return Ok(Worth::None);
    }
    match solver.within_half_the_memory(if declares { STEPS_FOR_AN_UNLIKELY_VALUE } else { STEPS_FOR_A_VALUE }, find) {
        Some(Ok(worth)) => Ok(worth.unwrap_or(Worth::NotComputed)),
        Some(Err(Halt::Error(error))) if error.fault != Fault::Size => Err(error),
        _ => Ok(Worth::NotComputed),
    }
}

/// None if the outcome came without the value, and `allowed` more positions do not tell whether there is one.
pub fn worth_within(solver: &mut Solver, game: &Game, allowed: usize) -> Result<Option<Worth>> {
    if game.is_scoring() {
        return shown_score(solver, game, false).map(|score| Some(Worth::Score(score)));
    } else if game.has_gains() {
        return Ok(Some(Worth::None));
    }
    let value = match answer(solver, Want::Outcome, game, None)? {
        Answer::Grundy(value) => value,
        Answer::IsLost(_) => grundy(solver, game)?,
        Answer::Form(form) => return Ok(Some(Worth::Value(exported(solver, form)))),
        Answer::Proved(_) if allowed <= POSITIONS_FOR_A_VALUE => return Ok(None),
        Answer::Verdict(_) | Answer::Proved(_) => match try_grundy(solver, game, Some(allowed)) {
            Ok(value) => value,
            Err(Halt::Error(error)) if error.ends_the_run() => return Err(error),
            Err(Halt::Spent) => return Ok(None),
            Err(Halt::Cycle(_)) if !game.is_misere() => {
                let steps = (allowed as u64).saturating_mul(STEPS_A_POSITION);
                match solver.within(steps, |solver| Ok(tolerated(finite_smith_value(solver, game))?)) {
                    Some(Ok(Some(Some(value)))) => value,
                    Some(Err(Halt::Error(error))) => return Err(error),
                    _ => return Ok(Some(Worth::None)),
                }
            }
            Err(_) => return Ok(Some(Worth::None)),
        },
        Answer::Verdicts(_) if !game.is_misere() => {
            return Ok(Some(match try_sides(solver, game) {
                Ok(sides) => Worth::Value(solver.forms.export_sides(sides).into()),
                Err(Halt::Error(error)) if error.ends_the_run() => return Err(error),
                Err(_) => Worth::None,
            }));
        }
        _ => return Ok(Some(Worth::None)),
    };
    Ok(Some(if game.is_misere() { Worth::MisereGrundy(value) } else { Worth::Grundy(value) }))
}

pub fn summary(solver: &mut Solver, game: &Game) -> Result<Summary> {
    let (prospects, worth) = (noted_prospects(solver, game, None)?, cheap_worth(solver, game)?);
    let outcome = single_outcome(prospects).ok_or_else(|| in_words(prospects));
    let mut parts = vec![];
    if game.terms().len() > 1 && matches!(worth, Worth::Grundy(_) | Worth::Value(_)) {
        for part in game.terms().iter().map(|term| Game::sum([term.clone()])) {
            parts.push((part.clone(), cheap_worth(solver, &part)?));
        }
    }
    let has_sides =
        matches!(worth, Worth::Value(_) | Worth::Score(Value::Tuple(_))) || !plays_impartially(solver, game)?;
    let extent = Extent { has_value: !matches!(worth, Worth::None | Worth::NotComputed), ..EXTENT };
    let (mut winning, mut best) = (vec![], vec![]);
    for starter in Player::BOTH.into_iter().take(1 + usize::from(has_sides)) {
        let player = has_sides.then_some(starter);
        winning.push(Winning { player, ..winning_moves(solver, game, starter, extent)? });
        if let Worth::Score(_) = worth {
            let mut found = Distinct::default();
            best_moves(solver, game, starter)?.into_iter().for_each(|made| found.push(made.option));
            let (complete, moves) = (found.games.len() <= extent.moves, found.games.into_iter().take(extent.moves));
            best.push(Winning { player, can_win: false, moves: moves.map(Value::from).collect(), complete });
        }
    }
    Ok(Summary { game: game.clone(), outcome, worth, parts, winning, best })
}
