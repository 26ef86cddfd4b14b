//! What the depth-first search computes. Each value is a number of 32 bits.

use smallvec::SmallVec;

use super::graph::{Attempt, Verdict};
use super::refusal::Refusal;
use crate::base::Budget;
use crate::theory::misere::{MisereForm, MisereForms};
use crate::theory::{Convention, Form, Forms};

/// A value that follows from the values of a position's options. `M` is the graph, which may lend a store of values.
pub trait Valuation<M> {
    /// Whether Right's options are listed as well as Left's.
    const IS_PARTIZAN: bool = false;

    /// Whether the value of a sum follows from those of its parts.
    fn adds(&self) -> bool {
        false
    }

    fn add(&mut self, _: &mut M, _: u32, _: u32) -> Attempt<u32> {
        Err(Refusal::Splits.into())
    }

    /// An impartial game is its own negative.
    fn negate(&mut self, _: &mut M, value: u32) -> Attempt<u32> {
        Ok(value)
    }

    fn combine(&mut self, moves: &mut M, left: &[u32], right: &[u32]) -> Attempt<u32>;
}

/// The Grundy value under this convention, with room to mark values in.
pub struct Mex(pub Convention, pub Vec<bool>);

impl<M> Valuation<M> for Mex {
    fn adds(&self) -> bool {
        self.0 == Convention::Normal
    }

    fn add(&mut self, _: &mut M, a: u32, b: u32) -> Attempt<u32> {
        Ok(a ^ b)
    }

    #[inline]
    fn combine(&mut self, _: &mut M, values: &[u32], _: &[u32]) -> Attempt<u32> {
        let Mex(convention, seen) = self;
        let small = values.iter().fold(0u64, |small, &value| small | 1 << value.min(63)).trailing_ones();
        if small < 63 {
            return Ok(if values.is_empty() { (*convention == Convention::Misere).into() } else { small });
        }
        seen.clear();
        seen.resize(values.len() + 2, false);
        values.iter().for_each(|&value| seen[(value as usize).min(values.len() + 1)] = true);
        Ok(seen.iter().take_while(|&&is_seen| is_seen).count() as u32)
    }
}

/// Steinhaus's remoteness under normal play: even for a loss, odd for a win.
pub struct Remoteness;

impl<M> Valuation<M> for Remoteness {
    #[inline]
    fn combine(&mut self, _: &mut M, values: &[u32], _: &[u32]) -> Attempt<u32> {
        // The least even number is the best, and else the greatest odd one. Complementing the odd ones puts them in that order.
        let rank = |moves: u32| moves ^ (moves & 1).wrapping_neg();
        Ok(values.iter().map(|&moves| rank(moves)).min().map_or(0, |best| best.min(!best) + 1))
    }
}

/// The canonical form, by its number in the store that the function finds.
pub struct CanonicalForm<M>(pub fn(&mut M) -> (&mut Forms, &Budget));

impl<M> Valuation<M> for CanonicalForm<M> {
    const IS_PARTIZAN: bool = true;

    fn adds(&self) -> bool {
        true
    }

    fn add(&mut self, moves: &mut M, a: u32, b: u32) -> Attempt<u32> {
        let (forms, budget) = self.0(moves);
        Ok(forms.add(Form::numbered(a), Form::numbered(b), budget)?.number())
    }

    fn negate(&mut self, moves: &mut M, value: u32) -> Attempt<u32> {
        let (forms, budget) = self.0(moves);
        Ok(forms.negate(Form::numbered(value), budget)?.number())
    }

    fn combine(&mut self, moves: &mut M, left: &[u32], right: &[u32]) -> Attempt<u32> {
        let side = |numbers: &[u32]| SmallVec::<[Form; 16]>::from_iter(numbers.iter().copied().map(Form::numbered));
        let ((forms, budget), left, right) = (self.0(moves), side(left), side(right));
        Ok(forms.build(&left, &right, budget)?.number())
    }
}

/// The misère canonical form, by its number in the store that the function finds.
pub struct MisereCanonicalForm<M>(pub fn(&mut M) -> (&mut MisereForms, &Budget));

impl<M> Valuation<M> for MisereCanonicalForm<M> {
    fn adds(&self) -> bool {
        true
    }

    fn add(&mut self, moves: &mut M, a: u32, b: u32) -> Attempt<u32> {
        let (forms, budget) = self.0(moves);
        Ok(forms.add(MisereForm::numbered(a), MisereForm::numbered(b), budget)?.number())
    }

    fn combine(&mut self, moves: &mut M, options: &[u32], _: &[u32]) -> Attempt<u32> {
        let (forms, budget) = self.0(moves);
        Ok(forms.build(options.iter().copied().map(MisereForm::numbered).collect(), budget)?.number())
    }
}

/// How a partizan game goes under this convention when Left starts, and when Right does.
pub struct Verdicts(pub Convention);

impl Verdicts {
    pub fn number([left, right]: [Verdict; 2]) -> u32 {
        3 * left as u32 + right as u32
    }

    pub fn numbered(number: u32) -> [Verdict; 2] {
        [number / 3, number % 3].map(|digit| Verdict::ALL[digit as usize])
    }
}

impl<M> Valuation<M> for Verdicts {
    const IS_PARTIZAN: bool = true;

    fn combine(&mut self, _: &mut M, left: &[u32], right: &[u32]) -> Attempt<u32> {
        let best = |options: &[u32], replier: usize| {
            let worst_reply = options.iter().map(|&option| Verdicts::numbered(option)[replier]).min();
            worst_reply.map_or(Verdict::without_a_move(self.0), Verdict::opposite)
        };
        Ok(Verdicts::number([best(left, 1), best(right, 0)]))
    }
}
