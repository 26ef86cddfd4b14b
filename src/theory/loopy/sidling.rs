//! Finds the positions with cycles that equal short games, as those of Northcott's game do.
//!
//! Sidling starts each position at a large number and rebuilds it from its options until nothing changes. That gives only a
//! guess, which counts once the second player is shown to win its difference with the position.

use super::order::Draft;
use crate::base::{Budget, Fault, Result};
use crate::theory::stoppers::{Node, Options};
use crate::theory::{Form, Forms, Player};

/// It stands in for `on`. A smaller number would only make worse guesses.
const LARGE: i32 = 1 << 20;
/// Sidling need not converge, so it may take so many steps for each move of the graph and each position of it.
const STEPS_A_MOVE: u64 = 64;
const MOST_SWEEPS: usize = 200;
/// It gives up after so many that bring no further guess down.
const IDLE_SWEEPS: usize = 3;

impl Forms {
    /// For each position, the short game that is its onside, if one is found.
    pub(super) fn short_onsides(&mut self, draft: &[Options], budget: &Budget) -> Result<Vec<Option<Form>>> {
        let mut found = vec![None; draft.len()];
        let moves = draft.iter().flatten().flatten();
        if !moves.clone().all(|option| matches!(option, Node::Short(_) | Node::Draft(_))) {
            return Ok(found);
        }
        let sweeps = MOST_SWEEPS.min(4 + draft.len());
        let trial = budget.begin_trial(STEPS_A_MOVE * (moves.count() * sweeps) as u64);
        let guesses = self.sidle(draft, sweeps, budget);
        budget.end_trial(trial)?;
        let guesses = match guesses {
            Err(error) if error.fault == Fault::Allowance => None,
            guesses => guesses?,
        };
        let mut whole = Draft::new(draft.to_vec());
        for (own, guess) in guesses.into_iter().flatten().enumerate() {
            let difference = |starter| (Node::Draft(own as u32), Node::Short(guess), starter);
            let is_right = self.survives(&mut whole, difference(Player::Right), budget)?
                && !self.survives(&mut whole, difference(Player::Left), budget)?;
            found[own] = is_right.then_some(guess);
        }
        Ok(found)
    }

    /// None unless the guesses settle far below the number that they started at.
    fn sidle(&mut self, draft: &[Options], sweeps: usize, budget: &Budget) -> Result<Option<Vec<Form>>> {
        let [start, far] = [LARGE, LARGE / 2].map(|number| self.number(&num_bigint::BigInt::from(number).into()));
        let (mut guesses, mut most_small, mut last_gain) = (vec![start; draft.len()], 0, 0);
        for sweep in 0..sweeps {
            let before = guesses.clone();
            for (own, options) in draft.iter().enumerate() {
                let guess = |option: &Node| match *option {
                    Node::Draft(its) => guesses[its as usize],
                    Node::Short(form) => form,
                    _ => start,
                };
                let [left, right] = options.each_ref().map(|side| Vec::from_iter(side.iter().map(guess)));
                guesses[own] = self.build(&left, &right, budget)?;
            }
            let mut small = 0;
            guesses
                .iter()
                .try_for_each(|&guess| self.at_most(guess, far, budget).map(|is| small += usize::from(is)))?;
            if small > most_small || small == draft.len() {
                (most_small, last_gain) = (small, sweep);
            }
            if guesses == before || sweep == last_gain + IDLE_SWEEPS {
                return Ok((small == draft.len()).then_some(guesses));
            }
        }
        Ok(None)
    }
}
