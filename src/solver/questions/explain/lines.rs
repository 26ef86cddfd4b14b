//! The lines of an explanation.

use crate::base::words;
use crate::solver::questions::winning::Extent;
use crate::value::{Atom, Game, Line, Piece, Term, Value};

macro_rules! pieces {
    ($($piece:expr),*) => { vec![$($crate::value::Piece::from($piece)),*] };
}

pub(super) use pieces;

/// The most options, steps or moves that are spelled out.
pub const MOST: usize = 16;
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
    lines.extend((count > MOST).then(|| pieces![format!("  and {} more", words::grouped((count - MOST) as u64))]));
}
