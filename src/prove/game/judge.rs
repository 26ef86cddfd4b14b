//! Judges a candidate for a game's outcomes or Grundy values against its rules.
//!
//! A candidate is an automaton for the pairs (position, value). If play always ends, the true values are the only
//! ones in which each position's value follows from its options', so it is enough to check that recurrence.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Game, all};
use crate::base::{Error, Fault};
use crate::ir::Ending;
use crate::prove::{Automaton, Obstacle, Proof, Relation, attempted, out_of_reach};
use crate::shape::{Op, Term, Var};
use crate::theory::{Convention, Outcome};

/// Wrong candidates are what makes automata blow up, so most get only so many steps.
pub const STEPS_TO_JUDGE: u64 = 50_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// Numbered as the outcomes are declared.
    Outcome,
    Grundy,
}

pub enum Verdict {
    Right,
    /// The least position at which the recurrence fails, and the true values up to there if they follow.
    Wrong(Vec<BigUint>, Option<Automaton>),
}

impl Game<'_> {
    /// A candidate from the set of the P-positions, and that of the draws if there are any.
    pub fn candidate(&self, lost: &Automaton, drawn: Option<&Automaton>) -> Proof<Automaton> {
        let lost = Relation::of(lost, &self.x, self.budget)?;
        let drawn = match drawn {
            Some(drawn) => Relation::of(drawn, &self.x, self.budget)?,
            None => Relation::constant(false),
        };
        self.packed(&self.outcomes(&lost, &drawn)?)
    }

    /// A candidate from the values that a claim allows at each position.
    pub fn allowed(&self, measure: Measure, allowed: &Automaton) -> Proof<Automaton> {
        let allowed = self.unpacked(allowed)?.and(&self.positions, self.budget)?;
        if measure == Measure::Grundy {
            return self.packed(&allowed);
        }
        let is_not_won = self.having(&allowed, Outcome::N)?.not();
        let lost = self.having(&allowed, Outcome::P)?.and(&is_not_won, self.budget)?;
        let drawn = match self.has_draws() {
            true => self.having(&allowed, Outcome::D)?.and(&is_not_won, self.budget)?,
            false => Relation::constant(false),
        };
        self.packed(&self.outcomes(&lost, &drawn)?)
    }

    /// The P-positions of a candidate for the outcomes.
    pub fn lost(&self, candidate: &Automaton) -> Proof<Automaton> {
        Ok(self.having(&self.unpacked(candidate)?, Outcome::P)?.over(&self.x, self.budget)?)
    }

    pub fn has_draws(&self) -> bool {
        self.endings.iter().any(|(ending, _)| *ending == Ending::Draw)
    }

    /// Whether every other position has a move to a P-position, so that no larger set is without a move inside it.
    pub fn is_lost_set_maximal(&self) -> bool {
        self.convention == Convention::Normal && self.endings.is_empty()
    }

    /// For a caller that has no use for the place where a candidate fails.
    pub fn confirms(&self, measure: Measure, candidate: &Automaton) -> Proof<bool> {
        if self.is_plainly_wrong(measure, candidate)? {
            return Ok(false);
        }
        Ok(matches!(self.judge_within(STEPS_TO_JUDGE, measure, candidate)?, Verdict::Right))
    }

    /// Whether a move is seen to join two P-positions, or two with one Grundy value. Most wrong candidates have such a
    /// move, and it costs far less to find than the least position at which they fail.
    pub fn is_plainly_wrong(&self, measure: Measure, candidate: &Automaton) -> Proof<bool> {
        let values = self.unpacked(candidate)?;
        let found = self.within(STEPS_TO_JUDGE, || match measure {
            Measure::Outcome => self.finds_move_within(&self.having(&values, Outcome::P)?, &[]),
            Measure::Grundy => self.finds_move_within(&values, &[self.free]),
        });
        Ok(attempted(found)? == Some(true))
    }

    pub fn judge_within(&self, steps: u64, measure: Measure, candidate: &Automaton) -> Proof<Verdict> {
        self.within(steps, || self.judge(measure, candidate))
    }

    pub fn judge(&self, measure: Measure, candidate: &Automaton) -> Proof<Verdict> {
        let values = self.unpacked(candidate)?;
        let next = match measure {
            Measure::Outcome => self.next_outcomes(&values)?,
            Measure::Grundy => self.next_grundy_values(&values)?,
        };
        let Some(first) = values.differs(&next, self.budget)?.least(&self.x, self.budget)? else {
            return Ok(Verdict::Right);
        };
        // If no move raises a coordinate, every option comes earlier in that order, so the induction holds up to there.
        let so_far = match up_to(&first) {
            Some(up_to) if self.moves.iter().all(|one| self.rules.never_rises(one)) => {
                Some(self.packed(&next.and(&self.holds(&up_to, &[])?, self.budget)?)?)
            }
            _ => None,
        };
        Ok(Verdict::Wrong(first, so_far))
    }

    fn within<T>(&self, steps: u64, work: impl FnOnce() -> Proof<T>) -> Proof<T> {
        let trial = self.budget.begin_trial(steps);
        let result = work();
        self.budget.end_trial(trial)?;
        match result {
            Err(Obstacle::Error(error)) if error.fault == Fault::Allowance => {
                Err(Error::too_large("the automata grow past the limit").into())
            }
            result => result,
        }
    }

    /// What the recurrence makes of a candidate for the outcomes.
    fn next_outcomes(&self, values: &Relation) -> Proof<Relation> {
        let budget = self.budget;
        let mut won = self.reach(&self.having(values, Outcome::P)?, &[])?;
        won = won.or(&self.won_for_lack_of_moves()?, budget)?.or(&self.ended(Ending::Win)?, budget)?;
        let mut drawn = self.ended(Ending::Draw)?;
        if self.has_draws() {
            let can_draw = self.reach(&self.having(values, Outcome::D)?, &[])?;
            drawn = drawn.or(&can_draw.and(&won.not(), budget)?, budget)?;
        }
        self.outcomes(&won.or(&drawn, budget)?.not(), &drawn)
    }

    /// The mex v: no option has the value v, and there is no w < v that no option has.
    fn next_grundy_values(&self, values: &Relation) -> Proof<Relation> {
        if self.endings.iter().any(|(ending, _)| self.convention == Convention::Misere || *ending != Ending::Lose) {
            return out_of_reach("the Grundy value of a game with a declared win or draw");
        }
        let (budget, v, w) = (self.budget, self.free, self.free + 1);
        let has_v = self.reach(values, &[v])?;
        let has_w = Relation::of(&self.packed(&has_v)?, &[&self.x[..], &[w]].concat(), budget)?;
        let is_below = self.holds(&Term::Var(w).plus(1).at_most(Term::Var(v)), &[])?;
        let has_gap = is_below.and(&has_w.not(), budget)?.and(&self.positions, budget)?.exists(&[w], budget)?;
        let stuck = self.won_for_lack_of_moves()?;
        let mex = has_v.or(&has_gap, budget)?.or(&stuck, budget)?.not().and(&self.positions, budget)?;
        Ok(mex.or(&stuck.and(&self.is_value(1)?, budget)?, budget)?)
    }

    /// There are such positions only in misère play.
    fn won_for_lack_of_moves(&self) -> Proof<Relation> {
        if self.convention == Convention::Normal {
            return Ok(Relation::constant(false));
        }
        Ok(self.open.and(&self.reach(&self.positions, &[])?.not(), self.budget)?)
    }

    fn ended(&self, wanted: Ending) -> Proof<Relation> {
        let mut own = self.endings.iter().filter(|(ending, _)| *ending == wanted);
        Ok(own.try_fold(Relation::constant(false), |all, (_, here)| all.or(here, self.budget))?)
    }

    /// The positions to which a candidate gives this outcome.
    fn having(&self, values: &Relation, outcome: Outcome) -> Proof<Relation> {
        Ok(values.and(&self.is_value(outcome as i64)?, self.budget)?.exists(&[self.free], self.budget)?)
    }

    /// The candidate with these P-positions and draws, in which every other position is N.
    fn outcomes(&self, lost: &Relation, drawn: &Relation) -> Proof<Relation> {
        let budget = self.budget;
        let drawn = drawn.and(&lost.not(), budget)?;
        let won = lost.or(&drawn, budget)?.not();
        let mut values = Relation::constant(false);
        for (set, outcome) in [(lost, Outcome::P), (&drawn, Outcome::D), (&won, Outcome::N)] {
            let pairs = set.and(&self.positions, budget)?.and(&self.is_value(outcome as i64)?, budget)?;
            values = values.or(&pairs, budget)?;
        }
        Ok(values)
    }

    fn is_value(&self, value: i64) -> Proof<Relation> {
        self.holds(&Term::Var(self.free).apply(Op::Equal, Term::Const(value)), &[])
    }

    /// The variables that a candidate's tracks stand for.
    fn tracks(&self) -> Vec<Var> {
        [&self.x[..], &[self.free]].concat()
    }

    fn unpacked(&self, candidate: &Automaton) -> Proof<Relation> {
        Ok(Relation::of(candidate, &self.tracks(), self.budget)?)
    }

    fn packed(&self, values: &Relation) -> Proof<Automaton> {
        Ok(values.over(&self.tracks(), self.budget)?)
    }
}

/// That a position comes no later than `last`: by its largest coordinate, then lexicographically.
/// None if `last` is too large for a term.
fn up_to(last: &[BigUint]) -> Option<Term> {
    let last: Vec<i64> = last.iter().map(|coord| coord.to_i64().filter(|&n| n < 1 << 62)).collect::<Option<_>>()?;
    let at_most = |axis: Var, most: i64| Term::Var(axis).at_most(Term::Const(most));
    let all_at_most = |most: i64| all((0..last.len()).map(|axis| at_most(axis, most)));
    let mut is_not_after = Term::from(true);
    for (axis, &coord) in last.iter().enumerate().rev() {
        is_not_after = at_most(axis, coord - 1).or(at_most(axis, coord).and(is_not_after));
    }
    let largest = last.iter().copied().max().unwrap_or(0);
    Some(all_at_most(largest - 1).or(all_at_most(largest).and(is_not_after)))
}
