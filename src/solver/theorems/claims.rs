//! Decides a claim about infinitely many cases.

use std::sync::Arc;

use num_bigint::BigUint;

use super::discovery::discover;
use super::periods::by_period;
use super::subject::{OnPartial, remember, remembered, subject};
use crate::base::{Budget, Error, Flow};
use crate::prove::{
    self, Automaton, Game, Measure, Proof, Relation, STEPS_TO_JUDGE, Theorem, Verdict, attempted, out_of_reach,
};
use crate::shape::{Callee, Claim, Term, Var};
use crate::solver::state::Solver;
use crate::value::{Ruleset, Value};

/// How many of the questions about one game are tried as a description of its values.
const MOST_DESCRIPTIONS: usize = 4;

pub enum Decision {
    /// With what it rests on.
    Proved(Vec<String>),
    /// The index of a nest, and the values of its variables in the least counterexample.
    Refuted(usize, Case),
}

type Case = Vec<(Var, Value)>;
type Known = [(Callee, Automaton)];

/// One game's outcomes or Grundy values, and the calls by which the claims ask for them.
struct Topic<'c> {
    callee: Callee,
    ruleset: Ruleset,
    measure: Measure,
    calls: Vec<(&'c Claim, Term)>,
}

fn topics(claims: &[Claim]) -> Vec<Topic<'_>> {
    let mut topics: Vec<Topic> = vec![];
    for claim in claims {
        for (callee, call) in claim.calls() {
            let (ruleset, measure) = match &callee {
                Callee::Grundy(lists) | Callee::Outcome(lists) if !lists.lengths().is_empty() => continue,
                Callee::Grundy(ruleset) => (ruleset.clone(), Measure::Grundy),
                Callee::Outcome(ruleset) => (ruleset.clone(), Measure::Outcome),
                _ => continue,
            };
            match topics.iter_mut().find(|topic| topic.callee == callee) {
                Some(topic) => topic.calls.push((claim, call)),
                None => topics.push(Topic { callee, ruleset, measure, calls: vec![(claim, call)] }),
            }
        }
    }
    topics
}

/// The least case of one nest that is not known to hold.
struct Doubt {
    /// The largest endless variable, then all of those.
    rank: (BigUint, Vec<BigUint>),
    case: Case,
    /// Otherwise it raises an error, or asks for a value that is not known.
    is_false: bool,
}

fn least_doubt(claim: &Claim, known: &Known, budget: &Budget) -> Proof<Option<Doubt>> {
    let negation = prove::meaning(&claim.in_a_case(claim.holds.clone().not()), known, budget)?;
    let doubtful = negation.holds.or(&negation.fails, budget)?;
    let (endless, all) = (claim.endless_variables(), claim.variables());
    let Some(first) = doubtful.least(&endless, budget)? else { return Ok(None) };
    let there = doubtful.and(&Relation::point(&endless, &first, budget)?, budget)?;
    let values = there.least(&all, budget)?.unwrap_or_default();
    Ok(Some(Doubt {
        rank: (first.iter().max().cloned().unwrap_or_default(), first),
        is_false: negation.fails.and(&Relation::point(&all, &values, budget)?, budget)?.is_empty(),
        case: all.into_iter().zip(values.into_iter().map(Value::from)).collect(),
    }))
}

/// None if the least case that is not known to hold is not known to be false either.
fn decide(claims: &[Claim], known: &Known, budget: &Budget) -> Proof<Option<Decision>> {
    let mut doubts = vec![];
    for (index, claim) in claims.iter().enumerate() {
        doubts.extend(least_doubt(claim, known, budget)?.map(|doubt| (index, doubt)));
    }
    Ok(match doubts.into_iter().min_by(|(_, a), (_, b)| a.rank.cmp(&b.rank)) {
        None => Some(Decision::Proved(vec![])),
        Some((index, doubt)) if doubt.is_false => Some(Decision::Refuted(index, doubt.case)),
        Some(_) => None,
    })
}

fn has_a_case(claims: &[Claim], known: &Known, budget: &Budget) -> Proof<bool> {
    for claim in claims {
        if !prove::meaning(&claim.in_a_case(true.into()), known, budget)?.holds.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The values that one part of a claim allows a call to have, as a candidate, and the verdict on it.
fn judge_description(
    game: &Game,
    topic: &Topic,
    (claim, call): &(&Claim, Term),
    part: &Term,
    budget: &Budget,
) -> Proof<(Automaton, Verdict)> {
    let vars: Vec<Var> = (claim.free..).take(topic.ruleset.arity() + 1).collect();
    let allowed = prove::meaning(&claim.solved_for(part, call, &vars), &[], budget)?.holds;
    let values = game.allowed(topic.measure, &allowed.over(&vars, budget)?)?;
    let verdict = game.judge_within(STEPS_TO_JUDGE, topic.measure, &values)?;
    Ok((values, verdict))
}

pub fn prove(solver: &mut Solver, claims: &[Claim]) -> Proof<Decision> {
    let (topics, budget) = (topics(claims), solver.budget.clone());
    // Until a game's values are known, every question about it counts as failing.
    let mut known = vec![];
    for topic in &topics {
        known.push((topic.callee.clone(), Automaton::empty(topic.ruleset.arity() + 1)?));
    }
    // What is out of reach in the claim itself shows before any table is filled.
    let mut decision = decide(claims, &known, &budget)?;
    let mut sources = vec![];
    for (place, topic) in topics.iter().enumerate() {
        if decision.is_some() {
            break;
        }
        let theorem = theorem_on(solver, topic, &mut |so_far| {
            known[place].1 = so_far;
            decision = decide(claims, &known, &budget)?;
            Ok(Flow::stop_if(decision.is_some()))
        })?;
        if let Some(theorem) = theorem {
            known[place].1 = theorem.values.clone();
            sources.push(theorem.source.clone());
        } else if decision.is_none() {
            let what = if topic.measure == Measure::Grundy { "Grundy values" } else { "P-positions" };
            let game = topic.ruleset.brief();
            return out_of_reach(format!("the {what} of {game}: no automaton was found that its rules confirm"));
        }
    }
    if decision.is_none() {
        decision = decide(claims, &known, &budget)?;
    }
    match decision {
        Some(Decision::Proved(_)) if has_a_case(claims, &known, &budget)? => Ok(Decision::Proved(sources)),
        Some(Decision::Proved(_)) => Err(Error::new("the clauses give no case, so there is nothing to prove").into()),
        Some(refuted) => Ok(refuted),
        None => out_of_reach("a claim that raises an error in some case"),
    }
}

fn theorem_on(solver: &mut Solver, topic: &Topic, on_partial: OnPartial) -> Proof<Option<Arc<Theorem>>> {
    // A search that found nothing may succeed now, with the claim to go by.
    if let Some(Some(theorem)) = remembered(solver, &topic.ruleset, topic.measure) {
        return Ok(Some(theorem));
    }
    let found = establish(solver, topic, on_partial)?;
    Ok(found.map(|theorem| remember(solver, &topic.ruleset, topic.measure, theorem)))
}

/// A theorem on a game's values: from its period, from what the claim says of them, or from its rules alone.
fn establish(solver: &mut Solver, topic: &Topic, on_partial: OnPartial) -> Proof<Option<Theorem>> {
    let (ruleset, measure) = (&topic.ruleset, topic.measure);
    if let Some(theorem) = by_period(solver, ruleset, measure)? {
        return Ok(Some(theorem));
    }
    let (subject, budget) = (subject(solver, ruleset)?, solver.budget.clone());
    let game = subject.game(&budget)?;
    for question @ (claim, call) in topic.calls.iter().take(MOST_DESCRIPTIONS) {
        for part in claim.conjuncts().into_iter().filter(|part| part.any(&mut |term| term == call)) {
            let Some((values, verdict)) = attempted(judge_description(&game, topic, question, part, &budget))? else {
                continue;
            };
            let Verdict::Wrong(_, so_far) = verdict else {
                let source = format!("induction on the moves of {}", ruleset.brief());
                return Ok(Some(Theorem { values, source }));
            };
            if let Some(so_far) = so_far
                && on_partial(so_far)? == Flow::Stop
            {
                return Ok(None);
            }
        }
    }
    // A rule that is out of reach shows here, not after the tables.
    game.judge(measure, &Automaton::empty(ruleset.arity() + 1)?)?;
    discover(solver, &game, ruleset, measure, on_partial)
}
