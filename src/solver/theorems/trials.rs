//! Puts a candidate for a game's values before the judge.

use num_bigint::BigUint;

use crate::base::{Budget, Fault, Flow, Result};
use crate::prove::{
    Automaton, Digits, Game, Logic, Obstacle, Proof, Subject, Verdict, attempted, starting_with, within,
};
use crate::solver::state::Solver;

/// For finding where a candidate fails that is known to be wrong.
const STEPS_TO_LOCATE: u64 = 5_000_000;
/// For a candidate that a person has stated or a large table has borne out, and that has no plain fault.
pub const STEPS_IF_LIKELY: u64 = 1 << 30;

/// Gets the true values of the first positions, which a failed candidate has shown. It may stop the search.
pub type OnPartial<'p> = &'p mut dyn FnMut(Automaton) -> Proof<Flow>;

pub enum Finding {
    Right(Automaton),
    /// With the largest coordinate of the first position at which it fails, if that was found.
    Wrong(Option<BigUint>),
    /// The automata grew too large, or the candidate is out of reach.
    Unknown,
    /// The true values of the first positions were all that was needed.
    Settled,
}

pub struct Trial<'a> {
    pub subject: &'a Subject,
    /// Those to try first.
    pub digits: Digits,
    pub steps: u64,
    pub budget: &'a Budget,
}

impl Trial<'_> {
    /// Without `on_partial`, a plain fault ends the trial.
    pub fn of(
        &self,
        candidate: impl Fn(&Game, &Logic) -> Proof<Automaton>,
        on_partial: Option<OnPartial>,
    ) -> Proof<Finding> {
        let judged = starting_with(self.digits, self.budget, |logic| {
            let game = within(self.steps, logic, || Game::new(self.subject, logic))?;
            let values = within(self.steps, logic, || candidate(&game, logic))?;
            let verdict = if !game.is_plainly_wrong(&values)? {
                within(self.steps, logic, || game.judge(&values)).map(Some)
            } else if on_partial.is_some() {
                // No table of a family would show where it fails.
                let steps = if self.subject.topic.encoding.is_some() { self.steps } else { STEPS_TO_LOCATE };
                Ok(attempted(within(steps, logic, || game.judge(&values)))?)
            } else {
                Ok(None)
            };
            Ok((verdict?, values))
        });
        Ok(match attempted(judged)? {
            Some((Some(Verdict::Right), values)) => Finding::Right(values),
            Some((Some(Verdict::Wrong(at, so_far)), _)) => {
                match on_partial.zip(so_far).map(|(take, so_far)| take(so_far)).transpose()? {
                    Some(Flow::Stop) => Finding::Settled,
                    _ => Finding::Wrong(at.into_iter().max()),
                }
            }
            Some((None, _)) => Finding::Wrong(None),
            None => Finding::Unknown,
        })
    }
}

/// None if the work fails in any way but one that ends the run, or takes more than so many steps.
pub fn tentatively<T>(
    solver: &mut Solver,
    steps: u64,
    work: impl FnOnce(&mut Solver) -> Proof<T>,
) -> Result<Option<T>> {
    let trial = solver.budget.begin_trial(steps);
    let result = work(solver);
    solver.budget.end_trial(trial)?;
    match result {
        Err(Obstacle::Error(error)) if error.ends_the_run() && error.fault != Fault::Allowance => Err(error),
        result => Ok(result.ok()),
    }
}
