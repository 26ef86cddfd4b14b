//! Decides a claim about infinitely many cases by automata.

use std::sync::Arc;

use num_bigint::BigUint;

use super::descriptions::descriptions;
use super::discovery::{discover, remember, remembered};
use super::periods::by_period;
use super::topics::{Question, questions};
use super::trials::{Finding, OnPartial, STEPS_IF_LIKELY, Trial};
use crate::base::{Budget, Error, Flow};
use crate::prove::{
    self, Automaton, End, Induction, Logic, Measure, Problem, Proof, Relation, Subject, System, Theorem, attempted,
    either_way, out_of_reach, system_for,
};
use crate::shape::{Callee, Claim, Term, Var};
use crate::solver::state::Solver;
use crate::value::Value;

pub enum Decision {
    Proved(Grounds),
    /// The index of a nest, and the values of its variables in a counterexample.
    Refuted(usize, Case),
}

/// What a proof rests on.
pub enum Grounds {
    Automata(Automata),
    LastDigit(Induction),
}

pub struct Automata {
    pub problem: Problem,
    pub system: System,
    pub theorems: Vec<(Callee, Arc<Theorem>)>,
}

pub type Case = Vec<(Var, Value)>;
type Known = [(Callee, Automaton)];

/// The least case of one nest that is not known to hold.
struct Doubt {
    /// The largest endless variable, then all of those.
    rank: (BigUint, Vec<BigUint>),
    case: Case,
    /// Otherwise it raises an error, or asks for a value that is not known.
    is_false: bool,
}

/// With `must_be_false`, the least that is known to be false.
fn least_doubt(claim: &Claim, known: &Known, must_be_false: bool, logic: &Logic) -> Proof<Option<Doubt>> {
    let negation = prove::meaning(&claim.in_a_case(claim.holds.clone().not()), known, logic)?;
    let doubtful = if must_be_false { negation.holds } else { negation.holds.or(&negation.fails, logic)? };
    let (endless, all) = (claim.endless_variables(), claim.variables());
    let Some(first) = doubtful.least(&endless, logic)? else { return Ok(None) };
    let there = doubtful.and(&Relation::point(&endless, &first, logic)?, logic)?;
    let values = there.least(&all, logic)?.unwrap_or_default();
    let written = |(var, value): (Var, BigUint)| match claim.powers.iter().find(|(own, _)| *own == var) {
        Some(&(_, base)) => (
            var,
            std::iter::successors(Some(value), |rest| Some(rest / base))
                .take_while(|rest| rest.bits() > 1)
                .count()
                .into(),
        ),
        None => (var, value.into()),
    };
    Ok(Some(Doubt {
        rank: (first.iter().max().cloned().unwrap_or_default(), first),
        is_false: negation.fails.and(&Relation::point(&all, &values, logic)?, logic)?.is_empty(),
        case: all.into_iter().zip(values).map(written).collect(),
    }))
}

/// The claims, with what is known so far of the games that they ask about.
struct Docket<'c> {
    problem: &'c Problem,
    /// Those of the problem, without labels and over powers.
    claims: &'c [Claim],
    questions: &'c [Question<'c>],
    budget: &'c Budget,
    /// For each question. Where a value is not known, to ask for it counts as failing.
    values: Vec<Option<Automaton>>,
}

impl Docket<'_> {
    /// None if the least case that is not known to hold is not known to be false either. After a rewriting, any false
    /// case will do.
    fn decide(&self, system: System) -> Proof<Option<Decision>> {
        either_way(system, self.budget, |logic| {
            let known = self.known(logic)?;
            match self.least_doubt(&known, false, logic)? {
                Some((index, doubt)) if doubt.is_false => self.refuted(index, doubt).map(Some),
                Some(_) if self.problem.games.is_empty() && !self.problem.is_partial => Ok(None),
                Some(_) => self.any_refutation(&known, logic),
                None if has_a_case(self.claims, &known, logic)? => {
                    let grounds = Automata { problem: self.problem.clone(), system, theorems: vec![] };
                    Ok(Some(Decision::Proved(Grounds::Automata(grounds))))
                }
                None => Err(Error::new("the clauses give no case, so there is nothing to prove").into()),
            }
        })
    }

    fn known(&self, logic: &Logic) -> Proof<Vec<(Callee, Automaton)>> {
        let mut known = vec![];
        for (question, values) in self.questions.iter().zip(&self.values) {
            let values = match values.as_ref().filter(|values| values.digits.system == logic.digits.system) {
                Some(values) => values.clone().reading(logic.digits.first, logic)?,
                None => Automaton::constant(logic.digits, question.topic.arity() + 1, false)?,
            };
            known.push((question.callee.clone(), values));
        }
        Ok(known)
    }

    fn least_doubt(&self, known: &Known, must_be_false: bool, logic: &Logic) -> Proof<Option<(usize, Doubt)>> {
        let mut doubts = vec![];
        for (index, claim) in self.claims.iter().enumerate() {
            doubts.extend(least_doubt(claim, known, must_be_false, logic)?.map(|doubt| (index, doubt)));
        }
        Ok(doubts.into_iter().min_by(|(_, a), (_, b)| a.rank.cmp(&b.rank)))
    }

    fn any_refutation(&self, known: &Known, logic: &Logic) -> Proof<Option<Decision>> {
        self.least_doubt(known, true, logic)?.map(|(index, doubt)| self.refuted(index, doubt)).transpose()
    }

    fn refuted(&self, index: usize, mut doubt: Doubt) -> Proof<Decision> {
        self.problem.restore(&mut doubt.case)?;
        Ok(Decision::Refuted(index, doubt.case))
    }
}

fn has_a_case(claims: &[Claim], known: &Known, logic: &Logic) -> Proof<bool> {
    for claim in claims {
        if !prove::meaning(&claim.in_a_case(true.into()), known, logic)?.holds.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Unless it `may_discover` them from tables, the values of each game must be described by the claim.
pub fn by_automata(solver: &mut Solver, problem: &Problem, may_discover: bool) -> Proof<Decision> {
    let claims = Vec::from_iter(problem.claims.iter().map(|claim| claim.mapped(&Term::unlabelled).over_powers()));
    let budget = solver.budget.clone();
    let mut wanted = claims.iter().find_map(|claim| system_for(&claim.in_a_case(claim.holds.clone())));
    let mut system = wanted.unwrap_or(System::BINARY);
    let questions = either_way(system, &budget, |logic| questions(&claims, &problem.games, logic))?;
    let mut docket = Docket {
        problem,
        claims: &claims,
        questions: &questions,
        budget: &budget,
        values: vec![None; questions.len()],
    };
    // What is out of reach in the claim itself shows before any table is filled.
    let (mut decision, mut theorems) = (docket.decide(system)?, vec![]);
    while let (Some(question), None) = (questions.get(theorems.len()), &decision) {
        let place = theorems.len();
        let theorem = theorem_on(solver, question, wanted, may_discover, &mut |so_far| {
            let own = docket.values[place].insert(so_far).digits.system;
            // Only a refutation can come of it, so the values may be dropped again.
            decision = attempted(docket.decide(own))?.flatten().filter(|its| matches!(its, Decision::Refuted(..)));
            Ok(Flow::stop_if(decision.is_some()))
        })?;
        match theorem {
            _ if decision.is_some() => {}
            // The games so far must be found again in the digits that this one needs.
            Some(theorem) if theorem.values.digits.system != system && wanted.is_none() => {
                (system, theorems) = (theorem.values.digits.system, vec![]);
                wanted = Some(system);
                docket.values.fill(None);
            }
            Some(theorem) => {
                docket.values[place] = Some(theorem.values.clone());
                theorems.push((question.callee.clone(), theorem));
            }
            // Where moves raise a coordinate, the positions that are settled first need not be the least.
            None if let Some(Some(refuted)) = attempted(either_way(system, &budget, |logic| {
                docket.any_refutation(&docket.known(logic)?, logic)
            }))? =>
            {
                return Ok(refuted);
            }
            None => {
                let what = if question.topic.measure == Measure::Outcome { "outcomes" } else { "Grundy values" };
                let digits = wanted.map(|system| format!(" in {system} digits")).unwrap_or_default();
                let game = question.topic.ruleset.brief();
                return out_of_reach(format!(
                    "the {what} of {game}: no automaton{digits} was found that its rules confirm"
                ));
            }
        }
    }
    match decision.map_or_else(|| docket.decide(system), |decision| Ok(Some(decision)))? {
        Some(Decision::Proved(Grounds::Automata(grounds))) => {
            Ok(Decision::Proved(Grounds::Automata(Automata { theorems, ..grounds })))
        }
        Some(refuted) => Ok(refuted),
        None if problem.is_partial => out_of_reach("a comparison of numbers that may differ by many times the modulus"),
        None => out_of_reach("a claim that raises an error in some case"),
    }
}

fn theorem_on(
    solver: &mut Solver,
    question: &Question,
    wanted: Option<System>,
    may_discover: bool,
    on_partial: OnPartial,
) -> Proof<Option<Arc<Theorem>>> {
    if let Some(theorem) = remembered(solver, &question.topic, wanted) {
        return Ok(Some(theorem));
    }
    Ok(establish(solver, question, wanted, may_discover, on_partial)?.map(|theorem| remember(solver, theorem)))
}

/// A theorem on a game's values: from its period, from what the claim says of them, or from its rules alone.
fn establish(
    solver: &mut Solver,
    question: &Question,
    wanted: Option<System>,
    may_discover: bool,
    on_partial: OnPartial,
) -> Proof<Option<Theorem>> {
    if let Some(theorem) = by_period(solver, &question.topic, wanted.unwrap_or(System::BINARY).from(End::Highest))? {
        return Ok(Some(theorem));
    }
    let (subject, budget) = (Subject::of(solver, &question.topic)?, solver.budget.clone());
    let (system, arity) = (wanted.or_else(|| subject.system()).unwrap_or(System::BINARY), subject.topic.arity());
    // A rule that is out of reach shows here, not after the tables.
    either_way(system, &budget, |logic| {
        prove::Game::new(&subject, logic)?.judge(&Automaton::constant(logic.digits, arity + 1, false)?)
    })?;
    let trial = Trial { subject: &subject, digits: system.from(End::Highest), steps: STEPS_IF_LIKELY, budget: &budget };
    for description in descriptions(question) {
        match trial.of(|game, logic| description.candidate(game, logic), Some(&mut |so_far| on_partial(so_far)))? {
            Finding::Right(values) => {
                let source = format!("induction on the moves of {}", subject.topic.ruleset.brief());
                return Ok(Some(Theorem { topic: subject.topic.clone(), values, source }));
            }
            Finding::Settled => return Ok(None),
            Finding::Wrong(_) | Finding::Unknown => {}
        }
    }
    if may_discover { discover(solver, &subject, wanted, None, on_partial) } else { Ok(None) }
}
