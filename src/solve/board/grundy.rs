//! Grundy values of regions, by the mex of all their options.

use smallvec::SmallVec;

use super::Solved;
use super::memo::Memo;
use super::moves::each_option;
use super::region::{Part, Piece};
use super::rules::Rules;
use crate::base::{Budget, stack};
use crate::theory::Player;

pub struct GrundySearch<'a, const N: usize> {
    pub rules: &'a Rules,
    pub memo: &'a mut Memo<u32, N>,
    pub budget: &'a Budget,
}

impl<const N: usize> GrundySearch<'_, N> {
    /// The Sprague–Grundy theorem: a sum's value is the nim-sum of its parts' values.
    pub fn sum(&mut self, parts: &[Part<N>]) -> Solved<u32> {
        parts.iter().try_fold(0, |sum, part| Ok(sum ^ self.region(&part.piece)?))
    }

    fn region(&mut self, piece: &Piece<N>) -> Solved<u32> {
        if let Some(value) = self.memo.get(piece) {
            return Ok(value);
        }
        self.memo.open(piece)?;
        let solved = stack::deep(|| self.mex(piece));
        self.memo.close(piece, solved, self.budget)
    }

    fn mex(&mut self, piece: &Piece<N>) -> Solved<u32> {
        let mut seen = SmallVec::<[bool; 64]>::new();
        each_option(self.rules, piece, Player::Left, self.budget, &mut |parts| {
            let value = self.sum(parts)? as usize;
            if value >= seen.len() {
                seen.resize(value + 1, false);
            }
            seen[value] = true;
            Ok(())
        })?;
        Ok(seen.iter().take_while(|&&seen| seen).count() as u32)
    }
}
