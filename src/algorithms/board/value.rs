//! Canonical forms of regions, from those of all their options.

use smallvec::SmallVec;

use super::memo::Memo;
use super::moves::each_option;
use super::path::Path;
use super::region::{Part, Piece};
use super::rules::Rules;
use crate::algorithms::search::Attempt;
use crate::base::{Budget, stack};
use crate::theory::{Form, Forms, Player};

pub struct ValueSearch<'a, const N: usize> {
    pub rules: &'a Rules,
    pub memo: &'a Memo<Form, N>,
    pub forms: &'a mut Forms,
    pub budget: &'a Budget,
    pub path: Path<N>,
}

impl<const N: usize> ValueSearch<'_, N> {
    pub fn sum(&mut self, parts: &[Part<N>]) -> Attempt<Form> {
        let mut sum = Form::ZERO;
        for part in parts {
            let mut value = self.region(&part.piece)?;
            if part.negated {
                value = self.forms.negate(value, self.budget)?;
            }
            sum = if sum == Form::ZERO { value } else { self.forms.add(sum, value, self.budget)? };
        }
        Ok(sum)
    }

    pub fn region(&mut self, piece: &Piece<N>) -> Attempt<Form> {
        if let Some(value) = self.memo.get(piece) {
            return Ok(value);
        }
        self.path.enter(piece)?;
        let solved = stack::deep(|| self.build(piece));
        self.path.leave(piece);
        let value = solved?;
        self.memo.update(piece, |_| value, self.budget)?;
        Ok(value)
    }

    fn build(&mut self, piece: &Piece<N>) -> Attempt<Form> {
        let (left, right) = (self.options(piece, Player::Left)?, self.options(piece, Player::Right)?);
        Ok(self.forms.build(&left, &right, self.budget)?)
    }

    fn options(&mut self, piece: &Piece<N>, player: Player) -> Attempt<SmallVec<[Form; 16]>> {
        let mut options = SmallVec::new();
        each_option(self.rules, piece, player, self.budget, &mut |parts| {
            options.push(self.sum(parts)?);
            Ok(true)
        })?;
        Ok(options)
    }
}
