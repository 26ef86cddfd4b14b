//! Candidates for a game's values, from what a claim says of them.

use super::topics::Question;
use crate::prove::{self, Automaton, Game, Logic, Measure, Proof, Relation};
use crate::shape::{Callee, Claim, ENDLESS, FoldKind, Step, Term, Var};
use crate::theory::Outcome;

/// How many of the questions about one game are tried as a description of its values.
const MOST_CALLS: usize = 4;

pub enum Description<'q> {
    /// The values that one part of a claim allows one call to have.
    Allowed(&'q Claim, &'q Term, &'q Term),
    /// The outcomes that no call rules out, as far as the rules complete them.
    Completed(&'q Question<'q>),
}

pub fn descriptions<'q>(question: &'q Question<'q>) -> Vec<Description<'q>> {
    let (encoding, mut all) = (question.topic.encoding.as_ref(), vec![]);
    // One call says nothing of the other player's turns.
    for (claim, call) in question.calls.iter().take(MOST_CALLS).filter(|_| encoding.is_none_or(|it| it.mover.is_none()))
    {
        let parts = claim.conjuncts().into_iter().filter(|part| part.any(&mut |term| term == call));
        all.extend(parts.map(|part| Description::Allowed(claim, part, call)));
    }
    let leaves_a_choice = encoding.is_some() || question.topic.ruleset.rules().declares_a_draw();
    all.extend(
        (leaves_a_choice && question.topic.measure == Measure::Outcome).then_some(Description::Completed(question)),
    );
    all
}

/// A cell and a value.
fn pair(claim: &Claim, call: &Term) -> Vec<Var> {
    (claim.free..).take(call.children().len() + 1).collect()
}

impl Description<'_> {
    pub fn candidate(&self, game: &Game, logic: &Logic) -> Proof<Automaton> {
        let pairs = |claim: &Claim, part: &Term, call: &Term| -> Proof<Automaton> {
            let vars = pair(claim, call);
            Ok(prove::meaning(&claim.solved_for(part, call, &vars), &[], logic)?.holds.over(&vars, logic)?)
        };
        let question = match *self {
            Description::Allowed(claim, part, call) => return game.allowed(&pairs(claim, part, call)?),
            Description::Completed(question) => question,
        };
        let (tracks, mut ruled_out) = (Vec::from_iter(0..=question.topic.arity()), Relation::constant(false));
        for (claim, call) in question.calls.iter().take(2 * MOST_CALLS) {
            let own = pairs(claim, &holds_for_some_others(claim, call, game.has_draws()).not(), call)?;
            ruled_out = ruled_out.or(&Relation::of(&own, &tracks, logic)?, logic)?;
        }
        game.completed(&ruled_out.over(&tracks, logic)?)
    }
}

/// That the claim holds for some values of its other calls.
fn holds_for_some_others(claim: &Claim, call: &Term, has_draws: bool) -> Term {
    let others = claim.calls().into_iter().filter(|(_, other)| other != call);
    let others = Vec::from_iter(others.zip(claim.free + pair(claim, call).len()..));
    let outcomes = &[Outcome::P, Outcome::N, Outcome::D].map(|outcome| outcome as i64)[..2 + usize::from(has_draws)];
    let step = |((callee, _), var): &((Callee, Term), Var)| match callee {
        Callee::Outcome(_) | Callee::Rewritten { is_outcome: true, .. } => Step::Among(*var, outcomes.into()),
        _ => Step::Range { var: *var, first: Term::Const(0), last: ENDLESS },
    };
    let holds = claim.holds.mapped(&|term| match others.iter().find(|((_, other), _)| other == term) {
        Some((_, var)) => Some(Term::Var(*var)),
        None => (term == call).then(|| call.clone()),
    });
    let steps = others.iter().filter(|(_, var)| holds.reads(*var)).take(MOST_CALLS).map(step).collect();
    Term::Fold(FoldKind::Any, (steps, holds).into())
}
