//! The lines of an explanation.

use crate::base::{Fault, Result};
use crate::solver::questions::winning::Extent;
use crate::solver::state::Solver;
use crate::theory::Player;
use crate::value::{Atom, Game, Line, Piece, Term, Value};

macro_rules! pieces {
    ($($piece:expr),*) => { vec![$($crate::value::Piece::from($piece)),*] };
}

/// A line that starts with its kind. A piece `(name, value)` is also a field of the step's data.
macro_rules! step {
    ($kind:literal: $($piece:expr),*) => { vec![$crate::value::Piece::Step($kind), $($crate::value::Piece::from($piece)),*] };
}

pub(super) use {pieces, step};

/// The most options, steps or moves that are spelled out.
pub const MOST: usize = 16;
/// What only adds to an explanation is left out if it takes more.
const STEPS_FOR_AN_EXTRA: u64 = 20_000_000;
pub const ONE: Extent = Extent { moves: 1, ..Extent::ALL };

impl From<&Game> for Piece {
    fn from(game: &Game) -> Piece {
        // Spent parts would only clutter a line.
        let is_spent = |term: &&Term| matches!(&term.atom, Atom::Value(value) if value.as_nimber().is_some_and(|size| size.bits() == 0));
        let live: Vec<Term> = game.terms().iter().filter(|term| !is_spent(term)).cloned().collect();
        Piece::Value(if live.is_empty() { Value::Int(0) } else { Game::sum(live).into() })
    }
}

pub fn and_more(lines: &mut Vec<Line>, count: usize) {
    lines.extend((count > MOST).then(|| step!["more": "  and ", ("count", Value::from(count - MOST)), " more"]));
}

/// `has 3 options:`.
pub fn has_options(count: usize) -> Line {
    pieces![
        " has ",
        ("count", Value::from(count)),
        match count {
            0 => " options.",
            1 => " option:",
            _ => " options:",
        }
    ]
}

pub fn listing(player: Player, count: usize) -> Line {
    [step!["options": player], has_options(count)].concat()
}

/// Adds the lines if they come cheaply.
pub fn extra(
    solver: &mut Solver,
    lines: &mut Vec<Line>,
    work: impl FnOnce(&mut Solver) -> Result<Vec<Line>>,
) -> Result<()> {
    let trial = solver.budget.begin_trial(STEPS_FOR_AN_EXTRA);
    let more = work(solver);
    solver.budget.end_trial(trial)?;
    match more {
        Err(error) if error.ends_the_run() && error.fault != Fault::Allowance => return Err(error),
        more => lines.extend(more.unwrap_or_default()),
    }
    Ok(())
}
