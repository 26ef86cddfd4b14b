//! Grundy values of regions, by the mex of all their options where cut-offs do not apply.

use smallvec::SmallVec;

use super::claims::Claims;
use super::known::Known;
use super::memo::Memo;
use super::moves::each_option;
use super::path::Path;
use super::region::{Part, Piece};
use super::rules::Rules;
use crate::algorithms::search::Attempt;
use crate::base::{Budget, stack};
use crate::theory::Player;

pub struct GrundySearch<'a, const N: usize> {
    pub rules: &'a Rules,
    pub memo: &'a Memo<Known, N>,
    pub budget: &'a Budget,
    pub path: Path<N>,
    /// Where several threads search.
    pub claims: Option<&'a Claims>,
}

impl<const N: usize> GrundySearch<'_, N> {
    /// The Sprague–Grundy theorem: a sum's value is the nim-sum of its parts' values.
    pub fn sum(&mut self, parts: &[Part<N>]) -> Attempt<u32> {
        parts.iter().try_fold(0, |sum, part| Ok(sum ^ self.region(&part.piece)?))
    }

    /// A line of one symbol breaks into few different regions, and nearly all of their values are needed.
    pub fn cuts_off(&self, piece: &Piece<N>) -> bool {
        self.rules.ends && (N > 1 || piece.size().rows().min(piece.size().columns()) > 1)
    }

    pub fn region(&mut self, piece: &Piece<N>) -> Attempt<u32> {
        let mut known = self.memo.get(piece).unwrap_or_default();
        if known.value().is_none() && self.cuts_off(piece) {
            known = self.probe(piece, known, None)?;
        }
        if let Some(value) = known.value() {
            return Ok(value);
        }
        self.path.enter(piece)?;
        let solved = stack::deep(|| self.mex(piece));
        self.path.leave(piece);
        let value = solved?;
        self.memo.update(piece, |_| Known::exactly(value), self.budget)?;
        Ok(value)
    }

    fn mex(&mut self, piece: &Piece<N>) -> Attempt<u32> {
        let mut seen = SmallVec::<[bool; 64]>::new();
        each_option(self.rules, piece, Player::Left, self.budget, &mut |parts| {
            let value = self.sum(parts)? as usize;
            if value >= seen.len() {
                seen.resize(value + 1, false);
            }
            seen[value] = true;
            Ok(true)
        })?;
        Ok(seen.iter().take_while(|&&seen| seen).count() as u32)
    }
}
