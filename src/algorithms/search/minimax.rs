//! The score as a valuation: the greatest lead that the player to move can force.

use super::graph::Attempt;
use super::valuations::Valuation;
use crate::base::Error;
use crate::theory::{Gain, Points};

/// The codes from here on are indices of scores.
const FIRST_KEPT: u32 = 1 << 31;

/// Gives any score a code of 32 bits. Those near 0 get the least, so that a memo of bytes often does.
#[derive(Default)]
pub struct ScoreCodes(Vec<Points>);

impl ScoreCodes {
    #[inline]
    fn code(&mut self, score: Points) -> Attempt<u32> {
        if let Some(small) = score.small().filter(|small| small.unsigned_abs() < u64::from(FIRST_KEPT / 2)) {
            return Ok((small << 1 ^ small >> 63) as u32);
        } else if self.0.len() >= FIRST_KEPT as usize / 2 {
            return Err(Error::too_large("the search has reached its limit of 2^30 large scores").into());
        }
        self.0.push(score);
        Ok(FIRST_KEPT + self.0.len() as u32 - 1)
    }

    #[inline]
    pub fn score(&self, code: u32) -> Points {
        match code.checked_sub(FIRST_KEPT) {
            None => Points::Small(i64::from(code >> 1) ^ -i64::from(code & 1)),
            Some(index) => self.0[index as usize].clone(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// The function finds the gains of the options that are on the search's stack, in their order, and the codes. Each position
/// has an option, if only [`Gain::at_the_end`].
pub struct Minimax<M>(pub fn(&mut M) -> (&mut Vec<Gain>, &mut ScoreCodes));

impl<M> Valuation<M> for Minimax<M> {
    #[inline]
    fn combine(&mut self, moves: &mut M, options: &[u32], _: &[u32]) -> Attempt<u32> {
        let (gains, codes) = self.0(moves);
        let start = gains.len() - options.len();
        let best = gains[start..].iter().zip(options).map(|(gain, &code)| gain.lead(&codes.score(code))).max();
        gains.truncate(start);
        codes.code(best.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_score_comes_back_from_its_code() {
        let mut codes = ScoreCodes::default();
        for score in [0, -1, 5, (1 << 30) - 1, 1 << 30, -1 << 30, i64::MIN].map(Points::Small) {
            assert_eq!(codes.code(score.clone()).ok().map(|code| codes.score(code)), Some(score));
        }
        assert_eq!((codes.code(Points::Small(-3)).ok(), codes.0.len()), (Some(5), 3));
    }
}
