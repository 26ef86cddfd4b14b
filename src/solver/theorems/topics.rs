//! How much a claim needs to know of each game that it asks about.

use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::prove::{self, Bound, Encoding, Logic, Measure, Proof, Topic, attempted};
use crate::shape::{Callee, Claim, Linear, Op, Term, Var};

/// A claim that tells larger Grundy values apart needs them all, and one with more values of a coordinate needs all those.
const FEW: i64 = 64;
const FEW_TIMES: i64 = 6;

/// One game's outcomes or Grundy values, and the calls by which the claims ask for them.
pub struct Question<'c> {
    pub callee: Callee,
    pub topic: Topic,
    pub calls: Vec<(&'c Claim, Term)>,
}

pub fn questions<'c>(claims: &'c [Claim], games: &[Arc<Encoding>], logic: &Logic) -> Proof<Vec<Question<'c>>> {
    let mut questions: Vec<Question> = vec![];
    for claim in claims {
        for (callee, call) in claim.calls() {
            let topic = match &callee {
                Callee::Grundy(lists) | Callee::Outcome(lists) if !lists.lengths().is_empty() => continue,
                Callee::Grundy(ruleset) => Topic::whole(ruleset, Measure::Grundy(cap(claims, &callee))),
                Callee::Outcome(ruleset) => Topic::whole(ruleset, Measure::Outcome),
                &Callee::Rewritten { game, is_outcome } => {
                    let measure = if is_outcome { Measure::Outcome } else { Measure::Grundy(cap(claims, &callee)) };
                    Topic { encoding: Some(games[game].clone()), ..Topic::whole(&games[game].ruleset, measure) }
                }
                _ => continue,
            };
            match questions.iter_mut().find(|question| question.callee == callee) {
                Some(question) => question.calls.push((claim, call)),
                None => questions.push(Question { callee, topic, calls: vec![(claim, call)] }),
            }
        }
    }
    for question in &mut questions {
        for axis in 0..question.topic.arity() {
            let bounds = attempted(bounds(question, axis, logic))?;
            question.topic.region.extend(bounds.into_iter().flatten());
        }
        let Some(encoding) = question.topic.encoding.clone().filter(|encoding| !encoding.is_split) else { continue };
        let (arity, own) = (encoding.ruleset.arity(), encoding.own_entries());
        let parameters = (own..question.topic.arity()).filter(|&axis| encoding.is_fixed(axis));
        for (axis, parameter) in parameters.flat_map(|it| (0..arity).map(move |axis| (axis, it))) {
            let bound = attempted(scaled_bound(question, axis, parameter, logic))?;
            question.topic.region.extend(bound.flatten());
        }
    }
    Ok(questions)
}

/// What the calls' arguments keep to. A wrong bound could only leave a value unknown.
fn bounds(question: &Question, axis: usize, logic: &Logic) -> Proof<Vec<Bound>> {
    let (mut least, mut most) = (i64::MAX, Some(0));
    for (claim, call) in &question.calls {
        let is_argument = call.children()[axis].clone().apply(Op::Equal, Term::Var(claim.free));
        let values = prove::meaning(&claim.in_a_case(is_argument), &[], logic)?.holds.over(&[claim.free], logic)?;
        least = least.min(values.least(logic)?.and_then(|only| only[0].to_i64()).unwrap_or(0));
        let largest = values.members(FEW as usize + 1, logic)?.and_then(|all| all.last()?[0].to_i64());
        most = most.zip(largest).map(|(a, b)| a.max(b)).filter(|&most| most <= FEW);
    }
    let is_parameter = question.topic.encoding.as_ref().is_some_and(|encoding| encoding.is_fixed(axis));
    let lower = (is_parameter && least > 0).then_some(Bound::AtLeast(axis, least));
    Ok(lower.into_iter().chain(most.map(|most| Bound::AtMost(axis, most))).collect())
}

/// A family that has no automaton may have one where a coordinate is within a few times the parameter.
fn scaled_bound(question: &Question, axis: Var, parameter: Var, logic: &Logic) -> Proof<Option<Bound>> {
    let is_kept = |bound: Bound| -> Proof<bool> {
        for (claim, call) in &question.calls {
            let is_beyond = bound.at(&Vec::from_iter(call.children().into_iter().cloned())).not();
            if !prove::meaning(&claim.in_a_case(is_beyond), &[], logic)?.holds.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let scaled = |factor| [0, 1, 2, 4, 8].map(|constant| Bound::Scaled { axis, parameter, factor, constant });
    let bounds = Vec::from_iter((1..=FEW_TIMES).flat_map(scaled));
    if is_kept(bounds[bounds.len() - 1])? {
        for bound in bounds {
            if is_kept(bound)? {
                return Ok(Some(bound));
            }
        }
    }
    Ok(None)
}

/// A number from which on the claims treat all the callee's values alike, as they only compare them with constants.
fn cap(claims: &[Claim], callee: &Callee) -> Option<i64> {
    let caps = claims.iter().map(|claim| cap_in(&claim.in_a_case(claim.holds.clone()), callee));
    caps.collect::<Option<Vec<_>>>()?.into_iter().max().filter(|&cap| cap <= FEW)
}

fn cap_in(term: &Term, callee: &Callee) -> Option<i64> {
    let is_own = |term: &Term| matches!(term, Term::Call(call) if call.0 == *callee);
    let within =
        |term: &Term| term.children().into_iter().try_fold(1, |cap, part| Some(cap_in(part, callee)?.max(cap)));
    let above = |constant: i64, call: &Term| Some(within(call)?.max(constant.checked_abs()?.checked_add(1)?));
    match term {
        Term::Apply(Op::Equal | Op::AtMost, pair)
            if let Some(difference) = Linear::difference(&pair[0], &pair[1])
                && let [(call, 1 | -1)] = &difference.atoms[..]
                && is_own(call) =>
        {
            above(difference.constant, call)
        }
        Term::In(call, items) if is_own(call) => above(items.last().copied().unwrap_or(0), call),
        _ if is_own(term) => None,
        _ => within(term),
    }
}
