//! The engine for games made only of `rewrite` rules, under normal play.
//!
//! A board is a sum of independent regions ([`split`]). Each is held as bit planes ([`region`]), turned to a standard
//! orientation ([`symmetry`]) and solved once ([`memo`]). All of this is derived from the patterns ([`rules`]).
//! Where they show that play ends ([`ending`]), an impartial search skips most options ([`cutoff`]).

mod bits;
mod cutoff;
mod effort;
mod ending;
mod graph;
mod grundy;
mod known;
mod memo;
mod moves;
mod pairing;
mod region;
mod rules;
mod split;
mod symmetry;
#[cfg(test)]
mod tests;
mod value;
mod wide;

use crate::base::{Budget, Result};
use crate::shape::Rewrite;
use crate::theory::{Form, Forms};
use grundy::GrundySearch;
use known::Known;
use memo::{Halt, Memo};
use rules::Rules;
use value::ValueSearch;

/// One ruleset's engine, with all that it has solved.
///
/// An answer of `Ok(None)` means that the board is not for this engine: a cycle is reachable, or a side is too long.
/// The engine stays usable after that, and after an error.
pub struct Boards(Box<dyn Solver + Send>);

impl Boards {
    /// Rotations must be spelled out, and an impartial game gives the same list twice.
    pub fn new(left: &[Rewrite], right: &[Rewrite]) -> Option<Boards> {
        let rules = Rules::new(left, right)?;
        // Each count of planes is a copy of the engine's code, so there are few.
        Some(Boards(match rules.symbols.len() {
            0..=1 => Engine::<1>::boxed(rules),
            2..=3 => Engine::<3>::boxed(rules),
            4..=8 => Engine::<8>::boxed(rules),
            _ => return None,
        }))
    }

    /// The Grundy value of a board given row by row; none unless the rules are impartial.
    pub fn grundy(&mut self, columns: usize, cells: &[char], budget: &Budget) -> Result<Option<u32>> {
        Halt::settle(self.0.grundy(columns, cells, budget))
    }

    /// The canonical form of a board. Forms are remembered by id, so `forms` must be the same store each time.
    pub fn value(
        &mut self,
        columns: usize,
        cells: &[char],
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Option<Form>> {
        Halt::settle(self.0.value(columns, cells, forms, budget))
    }

    /// How many regions are stored.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

type Solved<T> = std::result::Result<T, Halt>;

/// An [`Engine`] with any number of planes.
trait Solver {
    fn grundy(&mut self, columns: usize, cells: &[char], budget: &Budget) -> Solved<u32>;
    fn value(&mut self, columns: usize, cells: &[char], forms: &mut Forms, budget: &Budget) -> Solved<Form>;
    fn len(&self) -> usize;
    fn bytes(&self) -> usize;
}

struct Engine<const N: usize> {
    rules: Rules,
    nimbers: Memo<Known, N>,
    values: Memo<Form, N>,
}

impl<const N: usize> Engine<N> {
    fn boxed(rules: Rules) -> Box<dyn Solver + Send> {
        Box::new(Engine::<N> { rules, nimbers: Memo::new(), values: Memo::new() })
    }
}

impl<const N: usize> Solver for Engine<N> {
    fn grundy(&mut self, columns: usize, cells: &[char], budget: &Budget) -> Solved<u32> {
        if !self.rules.impartial {
            return Err(Halt::Unsuitable);
        }
        let parts = moves::parts_of_board(&self.rules, columns, cells, budget)?;
        GrundySearch { rules: &self.rules, memo: &mut self.nimbers, budget }.sum(&parts)
    }

    fn value(&mut self, columns: usize, cells: &[char], forms: &mut Forms, budget: &Budget) -> Solved<Form> {
        if self.rules.impartial {
            return Ok(forms.nimber(self.grundy(columns, cells, budget)?.into()));
        }
        let parts = moves::parts_of_board(&self.rules, columns, cells, budget)?;
        ValueSearch { rules: &self.rules, memo: &mut self.values, forms, budget }.sum(&parts)
    }

    fn len(&self) -> usize {
        self.nimbers.len() + self.values.len()
    }

    fn bytes(&self) -> usize {
        self.nimbers.bytes() + self.values.bytes()
    }
}
