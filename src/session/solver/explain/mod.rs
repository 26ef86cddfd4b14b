//! `explain`: the reasoning behind a value or a comparison, step by step.

macro_rules! line {
    ($($piece:expr),*) => { vec![$(Piece::from($piece)),*] };
}

mod forms;
mod nimbers;
mod order;

use super::Solver;
use super::options::Extent;
use crate::base::{Result, words};
use crate::value::{Atom, Detail, Game, Line, Piece, Record, Term, Value};

/// The most options, steps or moves that are spelled out.
const MOST: usize = 16;
const ONE: Extent = Extent { moves: 1, ..Extent::ALL };

impl From<&Game> for Piece {
    fn from(game: &Game) -> Piece {
        // Spent parts would only clutter a line.
        let is_spent = |term: &&Term| matches!(&term.atom, Atom::Value(value) if value.as_nimber().is_some_and(|size| size.bits() == 0));
        let live: Vec<Term> = game.terms().iter().filter(|term| !is_spent(term)).cloned().collect();
        Piece::Value(if live.is_empty() { Value::Int(0) } else { Game::sum(live).into() })
    }
}

fn and_more(lines: &mut Vec<Line>, count: usize) {
    lines.extend((count > MOST).then(|| line![format!("  and {} more", words::grouped((count - MOST) as u64))]));
}

impl Solver {
    pub(super) fn explain(&mut self, g: &Game, h: Option<&Game>) -> Result<Value> {
        let mut lines = vec![];
        match (h, self.impartial_value(g)?) {
            (Some(h), _) => self.explain_order(g, h, &mut lines)?,
            (None, Some(value)) if g.terms().len() > 1 => self.explain_nim_sum(g, value, &mut lines)?,
            (None, Some(value)) => self.explain_mex(g, value, &mut lines)?,
            (None, None) if g.terms().len() > 1 => self.explain_sum(g, &mut lines)?,
            (None, None) => self.explain_form(g, &mut lines)?,
        }
        Ok(Record::value("explain", vec![], Detail::Lines(lines)))
    }
}
