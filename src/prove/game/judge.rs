//! Judges a candidate for a game's outcomes or Grundy values against its rules.
//!
//! A candidate is an automaton for the pairs (position, value). If play always ends, the true values are the only
//! ones in which each position's value follows from its options', so it is enough to check that recurrence.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Game;
use crate::ir::Ending;
use crate::prove::{Automaton, Measure, Proof, Relation, attempted, out_of_reach, within};
use crate::shape::{Linear, Op, Term, Var, all, precedes};
use crate::theory::{Convention, Outcome};

/// Wrong candidates are what makes automata blow up, so most get only so many steps.
pub const STEPS_TO_JUDGE: u64 = 50_000_000;
const ROUNDS_TO_COMPLETE: usize = 6;

pub enum Verdict {
    Right,
    /// The least position at which the recurrence fails, and the true values up to there if they follow.
    Wrong(Vec<BigUint>, Option<Automaton>),
}

impl Game<'_> {
    /// A candidate from the set of the P-positions, and that of the draws if there are any.
    pub fn candidate(&self, lost: &Automaton, drawn: Option<&Automaton>) -> Proof<Automaton> {
        let lost = Relation::of(lost, &self.x, self.logic)?;
        let drawn = match drawn {
            Some(drawn) => Relation::of(drawn, &self.x, self.logic)?,
            None => Relation::constant(false),
        };
        self.packed(&self.outcomes(&lost, &drawn)?)
    }

    /// A candidate from the values that a claim allows at each position.
    pub fn allowed(&self, allowed: &Automaton) -> Proof<Automaton> {
        let allowed = self.unpacked(allowed)?.and(&self.positions, self.logic)?;
        if let Measure::Grundy(cap) = self.measure {
            let allowed = self.with_unstated(allowed)?;
            let Some(cap) = cap else { return self.packed(&allowed) };
            let small = allowed.and(&self.is_below_cap()?, self.logic)?;
            let large = small.exists(&[self.free], self.logic)?.not().and(&self.positions, self.logic)?;
            return self.packed(&small.or(&large.and(&self.is_value(cap)?, self.logic)?, self.logic)?);
        }
        let is_not_won = self.having(&allowed, Outcome::N)?.not();
        let lost = self.having(&allowed, Outcome::P)?.and(&is_not_won, self.logic)?;
        let drawn = match self.has_draws() {
            true => self.having(&allowed, Outcome::D)?.and(&is_not_won, self.logic)?,
            false => Relation::constant(false),
        };
        self.packed(&self.outcomes(&lost, &drawn)?)
    }

    /// A claim about a family may leave out positions, such as those past a target, and no table can supply them. One
    /// round of the recurrence gives them values.
    fn with_unstated(&self, stated: Relation) -> Proof<Relation> {
        if self.fixed.is_empty() {
            return Ok(stated);
        }
        let unstated = stated.exists(&[self.free], self.logic)?.not().and(&self.positions, self.logic)?;
        match unstated.is_empty() {
            true => Ok(stated),
            false => Ok(self.next(&stated)?.and(&unstated, self.logic)?.or(&stated, self.logic)?),
        }
    }

    /// The positions to which a candidate for the outcomes gives this one.
    pub fn positions_with(&self, outcome: Outcome, candidate: &Automaton) -> Proof<Automaton> {
        Ok(self.having(&self.unpacked(candidate)?, outcome)?.over(&self.x, self.logic)?)
    }

    pub fn has_draws(&self) -> bool {
        self.endings.iter().any(|(ending, _)| *ending == Ending::Draw)
    }

    /// Whether every other position has a move to a P-position, so that no larger set is without a move inside it.
    pub fn is_lost_set_maximal(&self) -> bool {
        self.convention == Convention::Normal && self.endings.is_empty()
    }

    /// Whether a move is seen to join two P-positions, or two with one Grundy value. Most wrong candidates have such a
    /// move, and it costs far less to find than the least position at which they fail.
    pub fn is_plainly_wrong(&self, candidate: &Automaton) -> Proof<bool> {
        let values = self.unpacked(candidate)?;
        let found = within(STEPS_TO_JUDGE, self.logic, || match self.measure {
            Measure::Outcome => self.finds_move_within(&self.having(&values, Outcome::P)?, &[]),
            Measure::Grundy(_) => self.finds_move_within(&values.and(&self.is_below_cap()?, self.logic)?, &[self.free]),
        });
        Ok(attempted(found)? == Some(true))
    }

    pub fn judge(&self, candidate: &Automaton) -> Proof<Verdict> {
        let values = self.unpacked(candidate)?;
        let next = self.next(&values)?;
        let wrong = values.differs(&next, self.logic)?;
        let Some(first) = wrong.least(&self.x, self.logic)? else { return Ok(Verdict::Right) };
        // If no move raises a coordinate, every option comes earlier in that order, so the induction holds up to there.
        let settled = match up_to(&first) {
            Some(up_to) if self.moves.iter().all(|one| self.rules.never_rises(one)) => Some(self.holds(&up_to, &[])?),
            _ => self.up_to_least_rank(&wrong, &first)?,
        };
        let so_far = settled.map(|settled| self.packed(&next.and(&settled, self.logic)?)).transpose()?;
        Ok(Verdict::Wrong(first, so_far))
    }

    /// Among the positions with the fixed entries of this one: those whose rank is at most that of every wrong one. The
    /// candidate is right wherever play leads from them.
    fn up_to_least_rank(&self, wrong: &Relation, example: &[BigUint]) -> Proof<Option<Relation>> {
        let logic = self.logic;
        let alike =
            Relation::point(&self.fixed, &Vec::from_iter(self.fixed.iter().map(|&it| example[it].clone())), logic)?;
        let (mut lowest, mut least) = (wrong.exists(&[self.free], logic)?.and(&alike, logic)?, vec![]);
        // A form can be negative only where there is no move.
        let natural = |form: &Linear| form.term().plus(1).apply(Op::Max, Term::Const(0));
        for form in self.rank.iter().map(natural) {
            let values = lowest.and(&self.holds(&form.clone().equals(Term::Var(self.free)), &[])?, logic)?;
            let Some(value) = values.least(&[self.free], logic)?.and_then(|only| only[0].to_i64()) else {
                return Ok(None);
            };
            lowest = lowest.and(&self.holds(&form.clone().equals(Term::Const(value)), &[])?, logic)?;
            least.push((form, Term::Const(value)));
        }
        let is_not_after = precedes(least.into_iter(), true);
        Ok(Some(self.holds(&is_not_after, &[])?.and(&alike, logic)?))
    }

    /// A candidate for the outcomes from the pairs that a claim rules out. Where that leaves a choice, a few rounds of
    /// the recurrence make it: so one player's side gives the other's.
    pub fn completed(&self, ruled_out: &Automaton) -> Proof<Automaton> {
        let (logic, ruled_out) = (self.logic, self.unpacked(ruled_out)?);
        let [not_lost, not_won] = [self.having(&ruled_out, Outcome::P)?, self.having(&ruled_out, Outcome::N)?];
        let not_drawn = if self.has_draws() { self.having(&ruled_out, Outcome::D)? } else { Relation::constant(true) };
        let (lost, drawn) = (not_won.and(&not_drawn, logic)?, not_won.and(&not_lost, logic)?);
        let is_stated = lost.or(&drawn, logic)?.or(&not_lost.and(&not_drawn, logic)?, logic)?;
        let mut values = self.outcomes(&lost, &drawn)?;
        let (stated, open) = (values.and(&is_stated, logic)?, is_stated.not().and(&self.positions, logic)?);
        for _ in (0..ROUNDS_TO_COMPLETE).filter(|_| !open.is_empty()) {
            let next = stated.or(&self.next(&values)?.and(&open, logic)?, logic)?;
            if std::mem::replace(&mut values, next).differs(&values, logic)?.is_empty() {
                break;
            }
        }
        self.packed(&values)
    }

    /// What the recurrence makes of a candidate.
    fn next(&self, values: &Relation) -> Proof<Relation> {
        match self.measure {
            Measure::Outcome => self.next_outcomes(values),
            Measure::Grundy(_) => self.next_grundy_values(values),
        }
    }

    fn next_outcomes(&self, values: &Relation) -> Proof<Relation> {
        let logic = self.logic;
        let mut won = self.reach(&self.having(values, Outcome::P)?, &[])?;
        won = won.or(&self.won_for_lack_of_moves()?, logic)?.or(&self.ended(Ending::Win)?, logic)?;
        let mut drawn = self.ended(Ending::Draw)?;
        if self.has_draws() {
            let can_draw = self.reach(&self.having(values, Outcome::D)?, &[])?;
            drawn = drawn.or(&can_draw.and(&won.not(), logic)?, logic)?;
        }
        self.outcomes(&won.or(&drawn, logic)?.not(), &drawn)
    }

    /// The mex v: no option has the value v, and there is no w < v that no option has. No option counts as having
    /// the cap, so that takes the place of any larger mex.
    fn next_grundy_values(&self, values: &Relation) -> Proof<Relation> {
        if self.endings.iter().any(|(ending, _)| self.convention == Convention::Misere || *ending != Ending::Lose) {
            return out_of_reach("the Grundy value of a game with a declared win or draw");
        }
        let (logic, v, w) = (self.logic, self.free, self.free + 1);
        let has_v = self.reach(&values.and(&self.is_below_cap()?, logic)?, &[v])?;
        let has_w = Relation::of(&self.packed(&has_v)?, &[&self.x[..], &[w]].concat(), logic)?;
        let is_below = self.holds(&Term::Var(w).plus(1).at_most(Term::Var(v)), &[])?;
        let has_gap = is_below.and(&has_w.not(), logic)?.and(&self.positions, logic)?.exists(&[w], logic)?;
        let stuck = self.won_for_lack_of_moves()?;
        let mex = has_v.or(&has_gap, logic)?.or(&stuck, logic)?.not().and(&self.positions, logic)?;
        Ok(mex.or(&stuck.and(&self.is_value(1)?, logic)?, logic)?)
    }

    /// There are such positions only in misère play.
    fn won_for_lack_of_moves(&self) -> Proof<Relation> {
        if self.convention == Convention::Normal {
            return Ok(Relation::constant(false));
        }
        Ok(self.open.and(&self.reach(&self.positions, &[])?.not(), self.logic)?)
    }

    fn ended(&self, wanted: Ending) -> Proof<Relation> {
        let mut own = self.endings.iter().filter(|(ending, _)| *ending == wanted);
        Ok(own.try_fold(Relation::constant(false), |all, (_, here)| all.or(here, self.logic))?)
    }

    /// The positions to which a candidate gives this outcome.
    fn having(&self, values: &Relation, outcome: Outcome) -> Proof<Relation> {
        Ok(values.and(&self.is_value(outcome as i64)?, self.logic)?.exists(&[self.free], self.logic)?)
    }

    /// The candidate with these P-positions and draws, in which every other position is N.
    fn outcomes(&self, lost: &Relation, drawn: &Relation) -> Proof<Relation> {
        let logic = self.logic;
        let drawn = drawn.and(&lost.not(), logic)?;
        let won = lost.or(&drawn, logic)?.not();
        let mut values = Relation::constant(false);
        for (set, outcome) in [(lost, Outcome::P), (&drawn, Outcome::D), (&won, Outcome::N)] {
            let pairs = set.and(&self.positions, logic)?.and(&self.is_value(outcome as i64)?, logic)?;
            values = values.or(&pairs, logic)?;
        }
        Ok(values)
    }

    fn is_below_cap(&self) -> Proof<Relation> {
        let Measure::Grundy(Some(cap)) = self.measure else { return Ok(Relation::constant(true)) };
        self.holds(&Term::Var(self.free).at_most(Term::Const(cap - 1)), &[])
    }

    fn is_value(&self, value: i64) -> Proof<Relation> {
        self.holds(&Term::Var(self.free).apply(Op::Equal, Term::Const(value)), &[])
    }

    /// The variables that a candidate's tracks stand for.
    fn tracks(&self) -> Vec<Var> {
        [&self.x[..], &[self.free]].concat()
    }

    fn unpacked(&self, candidate: &Automaton) -> Proof<Relation> {
        Ok(Relation::of(candidate, &self.tracks(), self.logic)?)
    }

    fn packed(&self, values: &Relation) -> Proof<Automaton> {
        Ok(values.over(&self.tracks(), self.logic)?)
    }
}

/// That a position comes no later than `last`: by its largest coordinate, then lexicographically.
/// None if `last` is too large for a term.
fn up_to(last: &[BigUint]) -> Option<Term> {
    let last: Vec<i64> = last.iter().map(|coord| coord.to_i64().filter(|&n| n < 1 << 62)).collect::<Option<_>>()?;
    let all_at_most = |most: i64| all((0..last.len()).map(|axis| Term::Var(axis).at_most(Term::Const(most))));
    let is_not_after =
        precedes(last.iter().enumerate().map(|(axis, &coord)| (Term::Var(axis), Term::Const(coord))), true);
    let largest = last.iter().copied().max().unwrap_or(0);
    Some(all_at_most(largest - 1).or(all_at_most(largest).and(is_not_after)))
}
