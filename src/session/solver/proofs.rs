//! Decides a claim about infinitely many cases.

use num_bigint::BigUint;

use super::Solver;
use super::automata::{STEPS_TO_JUDGE, Theorem, attempted};
use crate::base::{Budget, Error, Flow};
use crate::prove::{self, Automaton, Measure, Obstacle, Proof, Relation, Verdict};
use crate::shape::{Callee, Claim, Term, Var};
use crate::value::{Ruleset, Value};

pub enum Decision {
    /// With what it rests on.
    Proved(Vec<String>),
    /// The index of a nest, and the values of its variables in the least counterexample.
    Refuted(usize, Case),
}

type Case = Vec<(Var, Value)>;
/// The largest endless variable, then all of those, then the index of the nest.
type Rank = (BigUint, Vec<BigUint>, usize);
type Known = Vec<(Callee, Automaton)>;

/// The questions that the claims ask about games, each call once.
fn calls(claims: &[Claim]) -> Vec<(usize, Term, Callee)> {
    let mut all: Vec<(usize, Term, Callee)> = vec![];
    for (index, claim) in claims.iter().enumerate() {
        claim.in_a_case(claim.holds.clone()).any(&mut |term| {
            if let Term::Call(call) = term
                && !matches!(call.0, Callee::Function { .. })
                && !all.iter().any(|(its, known, _)| *its == index && known == term)
            {
                all.push((index, term.clone(), call.0.clone()));
            }
            false
        });
    }
    all
}

fn subject_of(callee: &Callee) -> Option<(&Ruleset, Measure)> {
    match callee {
        Callee::Grundy(ruleset) => Some((ruleset, Measure::Grundy)),
        Callee::Outcome(ruleset) => Some((ruleset, Measure::Outcome)),
        Callee::Function { .. } => None,
    }
}

/// None if the least case that is not known to hold is not known to be false either.
fn decide(claims: &[Claim], known: &Known, budget: &Budget) -> Proof<Option<Decision>> {
    let mut least: Option<(Rank, bool, Case)> = None;
    for (index, claim) in claims.iter().enumerate() {
        let found = prove::meaning(&claim.in_a_case(claim.holds.clone().not()), known, budget)?
            .map_err(|what| Obstacle::OutOfReach(what, None))?;
        let (bad, endless, all) =
            (found.holds.or(&found.fails, budget)?, claim.variables(true), claim.variables(false));
        let Some(first) = bad.least(&endless, budget)? else { continue };
        let there = bad.and(&Relation::point(&endless, &first, budget)?, budget)?;
        let case = there.least(&all, budget)?.unwrap_or_default();
        let is_false = found.fails.and(&Relation::point(&all, &case, budget)?, budget)?.is_empty();
        let rank = (first.iter().max().cloned().unwrap_or_default(), first, index);
        if least.as_ref().is_none_or(|(best, ..)| rank < *best) {
            least = Some((rank, is_false, all.into_iter().zip(case.into_iter().map(Value::from)).collect()));
        }
    }
    Ok(least.map_or(Some(Decision::Proved(vec![])), |((.., index), is_false, case)| {
        is_false.then_some(Decision::Refuted(index, case))
    }))
}

impl Solver {
    pub fn prove(&mut self, claims: &[Claim]) -> Proof<Decision> {
        let (calls, budget) = (calls(claims), self.budget.clone());
        // Until a game's values are known, every question about it counts as failing.
        let mut known: Known = vec![];
        for (_, call, callee) in &calls {
            if known.iter().all(|(other, _)| other != callee) {
                known.push((
                    callee.clone(),
                    Relation::constant(false).over(&(0..=call.children().len()).collect::<Vec<_>>(), &budget)?,
                ));
            }
        }
        // What is out of reach in the claim itself shows before any table is filled.
        let (mut early, mut sources) = (decide(claims, &known, &budget)?, vec![]);
        for place in 0..known.len() {
            let callee = known[place].0.clone();
            let Some((ruleset, measure)) = subject_of(&callee).filter(|_| early.is_none()) else { continue };
            let mut wrong = |_: &mut Solver, so_far: Automaton| {
                known[place].1 = so_far;
                early = decide(claims, &known, &budget)?;
                Ok(Flow::stop_if(early.is_some()))
            };
            let own: Vec<(&Claim, &Term)> = calls
                .iter()
                .filter(|(.., its)| *its == callee)
                .map(|(index, call, _)| (&claims[*index], call))
                .collect();
            let theorem = match self.remembered(ruleset, measure).flatten() {
                Some(theorem) => Some(theorem),
                None => self
                    .establish(ruleset, measure, &own, &mut wrong)?
                    .and_then(|theorem| self.remember(ruleset, measure, Some(theorem))),
            };
            match theorem {
                Some(theorem) => {
                    known[place].1 = theorem.values.clone();
                    sources.push(theorem.source.clone());
                }
                None if early.is_some() => {}
                None => {
                    let what = if measure == Measure::Grundy { "Grundy values" } else { "P-positions" };
                    let why =
                        format!("the {what} of {}: no automaton was found that its rules confirm", ruleset.brief());
                    return Err(Obstacle::OutOfReach(why, None));
                }
            }
        }
        match early.map_or_else(|| decide(claims, &known, &budget), |decision| Ok(Some(decision)))? {
            Some(Decision::Proved(_)) => {
                for claim in claims {
                    let cases = prove::meaning(&claim.in_a_case(true.into()), &known, &budget)?;
                    if !cases.is_ok_and(|cases| cases.holds.is_empty()) {
                        return Ok(Decision::Proved(sources));
                    }
                }
                Err(Error::new("the clauses give no case, so there is nothing to prove").into())
            }
            Some(refuted) => Ok(refuted),
            None => Err(Obstacle::OutOfReach("a claim that raises an error in some case".into(), None)),
        }
    }

    /// A theorem on a game's values: from its period, from what the claim says of them, or from its rules alone.
    fn establish(
        &mut self,
        ruleset: &Ruleset,
        measure: Measure,
        calls: &[(&Claim, &Term)],
        wrong: super::automata::Partial,
    ) -> Proof<Option<Theorem>> {
        if let Some(theorem) = attempted(self.by_period(ruleset, measure))?.flatten() {
            return Ok(Some(theorem));
        }
        let (subject, budget) = (self.subject(ruleset)?, self.budget.clone());
        let game = subject.game(&budget)?;
        for (claim, call) in calls.iter().take(4) {
            let vars: Vec<Var> = (claim.free..).take(ruleset.arity() + 1).collect();
            for part in claim.conjuncts().into_iter().filter(|part| part.any(&mut |term| term == *call)) {
                let judged = prove::meaning(&claim.solved_for(part, call, &vars), &[], &budget)
                    .map_err(Obstacle::from)
                    .and_then(|found| {
                        let found = found.map_err(|what| Obstacle::OutOfReach(what, None))?;
                        let values = game.allowed(
                            measure,
                            &found.holds.exists(&claim.variables(false), &budget)?.over(&vars, &budget)?,
                        )?;
                        Ok((game.judge_within(STEPS_TO_JUDGE, measure, &values)?, values))
                    });
                match attempted(judged)? {
                    Some((Verdict::Right, values)) => {
                        return Ok(Some(Theorem {
                            values,
                            source: format!("induction on the moves of {}", ruleset.brief()),
                        }));
                    }
                    Some((Verdict::Wrong(_, Some(so_far)), _)) if wrong(self, so_far.clone())? == Flow::Stop => {
                        return Ok(None);
                    }
                    _ => {}
                }
            }
        }
        // A rule that is out of reach shows here, not after the tables.
        game.judge(measure, &Relation::constant(false).over(&(0..=ruleset.arity()).collect::<Vec<_>>(), &budget)?)?;
        self.discover(&game, ruleset, measure, wrong)
    }
}
