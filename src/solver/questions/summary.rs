//! What is said of a position that stands alone as a statement.

use super::winning::{Extent, Winning, winning_moves};
use crate::algorithms::search::Halt;
use crate::base::Result;
use crate::solver::answers::{
    answer, exported, finite_smith_value, grundy, in_words, prospects, single_outcome, try_grundy,
};
use crate::solver::native::tolerated;
use crate::solver::positions::is_impartial;
use crate::solver::request::{Answer, Want};
use crate::solver::sides::try_sides;
use crate::solver::state::Solver;
use crate::theory::{Outcome, Player};
use crate::value::{Game, Value};

const EXTENT: Extent = Extent { moves: 5, looks: 500_000, positions: 3_000_000, is_strict: false };
/// Where the outcome came without a Grundy value, this many positions go into looking for one.
const POSITIONS_FOR_A_VALUE: usize = 200_000;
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
}

pub enum Worth {
    Grundy(Value),
    /// The canonical form of a partizan game.
    Value(Value),
    MisereGrundy(Value),
    /// Declared wins and draws leave a game without a value, and so may the cycles of an impartial one.
    None,
}

impl Worth {
    pub fn value(&self) -> Value {
        match self {
            Worth::Grundy(value) | Worth::Value(value) | Worth::MisereGrundy(value) => value.clone(),
            Worth::None => Value::None,
        }
    }
}

/// For a summary, which leaves out a value that does not come cheaply.
fn cheap_worth(solver: &mut Solver, game: &Game) -> Result<Worth> {
    Ok(worth_within(solver, game, POSITIONS_FOR_A_VALUE)?.unwrap_or(Worth::None))
}

/// None if the outcome came without the value, and `allowed` more positions do not tell whether there is one.
pub fn worth_within(solver: &mut Solver, game: &Game, allowed: usize) -> Result<Option<Worth>> {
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
    let (prospects, worth) = (prospects(solver, game, None)?, cheap_worth(solver, game)?);
    let outcome = single_outcome(prospects).ok_or_else(|| in_words(prospects));
    let mut parts = vec![];
    if game.terms().len() > 1 && matches!(worth, Worth::Grundy(_) | Worth::Value(_)) {
        for part in game.terms().iter().map(|term| Game::sum([term.clone()])) {
            parts.push((part.clone(), cheap_worth(solver, &part)?));
        }
    }
    let left = winning_moves(solver, game, Player::Left, EXTENT)?;
    let winning = match is_impartial(game) && !matches!(worth, Worth::Value(_)) {
        true => vec![Winning { player: None, ..left }],
        false => vec![left, winning_moves(solver, game, Player::Right, EXTENT)?],
    };
    Ok(Summary { game: game.clone(), outcome, worth, parts, winning })
}
