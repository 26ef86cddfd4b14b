//! Judges a candidate for a game's outcomes or Grundy values against its rules.
//!
//! A candidate is an automaton for the pairs (position, value). If play always ends, the true values are the only
//! ones in which each position's value follows from its options', so it is enough to check that recurrence.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Game, Obstacle, Proof, out_of_reach};
use crate::base::{Error, Fault};
use crate::ir::Ending;
use crate::prove::{Automaton, Relation};
use crate::shape::{Callee, Op, Step, Term, Var};
use crate::theory::Outcome;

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
    fn ended(&self, wanted: Ending) -> Proof<Relation> {
        let mut own = self.endings.iter().filter(|(ending, _)| *ending == wanted);
        Ok(own.try_fold(Relation::constant(false), |all, (_, here)| all.or(here, self.budget))?)
    }

    fn is_value(&self, value: i64) -> Proof<Relation> {
        self.holds(&Term::Var(self.free).apply(Op::Equal, Term::Const(value)), &[])
    }

    fn with_value(&self) -> Vec<Var> {
        [&self.x[..], &[self.free]].concat()
    }

    /// The positions to which a candidate gives this outcome.
    fn having(&self, values: &Relation, outcome: Outcome) -> Proof<Relation> {
        Ok(values.and(&self.is_value(outcome as i64)?, self.budget)?.exists(&[self.free], self.budget)?)
    }

    /// The candidate with these P-positions and draws, in which every other position is N.
    fn outcomes(&self, lost: &Relation, drawn: &Relation) -> Proof<Relation> {
        let (budget, drawn) = (self.budget, drawn.and(&lost.not(), self.budget)?);
        let mut all = Relation::constant(false);
        for (set, outcome) in [(lost, Outcome::P), (&drawn, Outcome::D), (&lost.or(&drawn, budget)?.not(), Outcome::N)]
        {
            all = all.or(&set.and(&self.positions, budget)?.and(&self.is_value(outcome as i64)?, budget)?, budget)?;
        }
        Ok(all)
    }

    /// A candidate from the set of the P-positions, and that of the draws if there are any.
    pub fn candidate(&self, lost: &Automaton, drawn: Option<&Automaton>) -> Proof<Automaton> {
        let drawn = drawn.map_or(Ok(Relation::constant(false)), |drawn| Relation::of(drawn, &self.x, self.budget))?;
        Ok(self.outcomes(&Relation::of(lost, &self.x, self.budget)?, &drawn)?.over(&self.with_value(), self.budget)?)
    }

    /// A candidate from the values that a claim allows at each position.
    pub fn allowed(&self, measure: Measure, allowed: &Automaton) -> Proof<Automaton> {
        let allowed = Relation::of(allowed, &self.with_value(), self.budget)?.and(&self.positions, self.budget)?;
        let only = |outcome| {
            Ok::<_, Obstacle>(
                self.having(&allowed, outcome)?.and(&self.having(&allowed, Outcome::N)?.not(), self.budget)?,
            )
        };
        let values = match measure {
            Measure::Outcome if self.has_draws() => self.outcomes(&only(Outcome::P)?, &only(Outcome::D)?)?,
            Measure::Outcome => self.outcomes(&only(Outcome::P)?, &Relation::constant(false))?,
            Measure::Grundy => allowed.clone(),
        };
        Ok(values.over(&self.with_value(), self.budget)?)
    }

    pub fn has_draws(&self) -> bool {
        self.endings.iter().any(|(ending, _)| *ending == Ending::Draw)
    }

    /// What the recurrence makes of a candidate.
    fn next(&self, measure: Measure, values: &Relation) -> Proof<Relation> {
        let (budget, (v, w)) = (self.budget, (self.free, self.free + 1));
        let stuck = if self.is_misere {
            self.open.and(&self.reach(&self.positions, &[])?.not(), budget)?
        } else {
            Relation::constant(false)
        };
        if measure == Measure::Outcome {
            let won = self
                .reach(&self.having(values, Outcome::P)?, &[])?
                .or(&stuck, budget)?
                .or(&self.ended(Ending::Win)?, budget)?;
            let drawn = if self.has_draws() {
                self.reach(&self.having(values, Outcome::D)?, &[])?
            } else {
                Relation::constant(false)
            };
            let drawn = drawn.and(&won.not(), budget)?.or(&self.ended(Ending::Draw)?, budget)?;
            return self.outcomes(&won.or(&drawn, budget)?.not(), &drawn);
        }
        if self.endings.iter().any(|(ending, _)| self.is_misere || *ending != Ending::Lose) {
            return out_of_reach("the Grundy value of a game with a declared win or draw");
        }
        let seen = self.reach(values, &[v])?;
        let seen_below = Relation::of(&seen.over(&self.with_value(), budget)?, &[&self.x[..], &[w]].concat(), budget)?;
        let gap = self.holds(&Term::Var(w).plus(1).at_most(Term::Var(v)), &[])?.and(&seen_below.not(), budget)?;
        let gap = gap.and(&self.positions, budget)?.exists(&[w], budget)?;
        let mex = seen.or(&gap, budget)?.or(&stuck, budget)?.not().and(&self.positions, budget)?;
        Ok(mex.or(&stuck.and(&self.is_value(1)?, budget)?, budget)?)
    }

    /// Wrong candidates are what makes automata blow up, so most get only so many steps.
    pub fn judge_within(&self, steps: u64, measure: Measure, candidate: &Automaton) -> Proof<Verdict> {
        let trial = self.budget.begin_trial(steps);
        let verdict = self.judge(measure, candidate);
        self.budget.end_trial(trial)?;
        match verdict {
            Err(Obstacle::Error(error)) if error.fault == Fault::Allowance => {
                Err(Error::too_large("the automata grow past the limit").into())
            }
            verdict => verdict,
        }
    }

    pub fn judge(&self, measure: Measure, candidate: &Automaton) -> Proof<Verdict> {
        let values = Relation::of(candidate, &self.with_value(), self.budget)?;
        let next = self.next(measure, &values)?;
        let Some(first) = values.differs(&next, self.budget)?.least(&self.x, self.budget)? else {
            return Ok(Verdict::Right);
        };
        // If no move raises a coordinate, every option comes earlier in that order, so the induction holds up to there.
        let small: Option<Vec<i64>> =
            first.iter().map(|coord| coord.to_i64().filter(|&coord| coord < 1 << 62)).collect();
        let Some(cell) = small.filter(|_| self.moves.iter().all(|one| self.rules.never_rises(one))) else {
            return Ok(Verdict::Wrong(first, None));
        };
        let all_within = |most: i64| {
            self.coordinates().into_iter().map(|x| x.at_most(Term::Const(most))).fold(true.into(), Term::and)
        };
        let not_after = cell.iter().enumerate().rev().fold(Term::from(true), |rest, (axis, &coord)| {
            Term::Var(axis).at_most(Term::Const(coord - 1)).or(Term::Var(axis).at_most(Term::Const(coord)).and(rest))
        });
        let largest = cell.iter().copied().max().unwrap_or(0);
        let so_far = self.holds(&all_within(largest - 1).or(all_within(largest).and(not_after)), &[])?;
        Ok(Verdict::Wrong(first, Some(next.and(&so_far, self.budget)?.over(&self.with_value(), self.budget)?)))
    }

    /// The P-positions one move from a position, in rule order; none if there are more than `most`.
    pub fn winning_moves(&self, values: &Automaton, from: &[BigUint], most: usize) -> Proof<Option<Vec<Vec<BigUint>>>> {
        let lost = self.having(&Relation::of(values, &self.with_value(), self.budget)?, Outcome::P)?;
        let known = [(Callee::predicate(0), lost.over(&self.x, self.budget)?)];
        let (here, mut found) = (Relation::point(&self.x, from, self.budget)?.and(&self.open, self.budget)?, vec![]);
        let (turn, arity) = (self.free, self.x.len());
        for one in &self.moves {
            // The first loop orders the moves. Its variable is kept if it counts up from a natural number.
            let order = match one.steps.iter().find(|step| matches!(step, Step::Range { .. })) {
                Some(Step::Range { var, .. }) if self.rules.vars[*var].low >= 0 => Term::Var(*var),
                _ => Term::Const(0),
            };
            let wins = |cell: &[Term]| Term::call(Callee::predicate(0), cell.to_vec());
            let is_turn = Term::Var(turn).apply(Op::Equal, order);
            let cases = |holds: Term| Game::some_case(one, is_turn.clone().and(holds));
            let winning = self.meaning(&cases(self.lands(one, &wins)), &known)?.0.and(&here, self.budget)?;
            let Some(turns) = winning.members(&[turn], most, self.budget)? else { return Ok(None) };
            let targets: Vec<Var> = (self.free + 2..).take(arity).collect();
            let is_target = |cell: &[Term]| {
                cell.iter()
                    .zip(&targets)
                    .map(|(new, &var)| new.clone().apply(Op::Equal, Term::Var(var)))
                    .fold(true.into(), Term::and)
            };
            let reached =
                if turns.is_empty() { continue } else { self.meaning(&cases(self.lands(one, &is_target)), &[])?.0 };
            let reached = reached
                .and(&winning, self.budget)?
                .exists(&self.x, self.budget)?
                .and(&Relation::of(&known[0].1, &targets, self.budget)?, self.budget)?;
            let Some(rows) = reached.members(&[&[turn], &targets[..]].concat(), most, self.budget)? else {
                return Ok(None);
            };
            found.extend(rows.into_iter().map(|row| row[1..].to_vec()));
        }
        Ok(Some(found))
    }
}
