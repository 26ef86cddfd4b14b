//! The nests of a claim, with the games that have been rewritten for them.

use std::sync::Arc;

use num_bigint::BigInt;

use super::counts::{claim_with_caps, has_sum};
use super::encoding::Encoding;
use crate::base::Result;
use crate::interp::Host;
use crate::ir::Player;
use crate::prove::obstacle::{Obstacle, Proof};
use crate::shape::{Callee, Claim, ENDLESS, Interval, Linear, Op, Step, Term, Var, all, any};
use crate::theory::Outcome;
use crate::value::{Ruleset, Value};

#[derive(Clone)]
pub struct Problem {
    /// With their labels.
    pub claims: Vec<Claim>,
    /// By the number in [`Callee::Rewritten`].
    pub games: Vec<Arc<Encoding>>,
    pub rewritings: Vec<Rewriting>,
    /// Whether a rewriting has left out some cases, in which the claims now fail.
    pub is_partial: bool,
}

#[derive(Clone)]
pub enum Rewriting {
    Counts,
    Parameters,
    Turns,
    NimHeap,
    /// Each of these numbers is a quotient times the modulus, and a remainder.
    Modulus {
        modulus: Linear,
        text: String,
        names: Vec<String>,
        /// Of the claims: each that stands for a remainder now, with that of its quotient.
        variables: Vec<(Var, Var)>,
    },
}

/// A ruleset, and the terms for the numbers that vary in it.
type Member = (Ruleset, Vec<Term>);

fn member_of(term: &Term) -> Option<Member> {
    let Term::Call(call) = term else { return None };
    let (Callee::Outcome(ruleset) | Callee::Grundy(ruleset) | Callee::Starter(ruleset, _)) = &call.0 else {
        return None;
    };
    let has_no_value = ruleset.rules().is_partizan && matches!(call.0, Callee::Grundy(_));
    (ruleset.lengths().is_empty() && !has_no_value)
        .then(|| (ruleset.clone(), call.1[ruleset.arity()..].iter().map(Term::unlabelled).collect()))
}

fn parameters_of((_, numbers): &Member) -> Vec<Var> {
    let mut variables = Vec::from_iter(numbers.iter().flat_map(Term::free_variables));
    variables.sort_unstable();
    variables.dedup();
    variables
}

pub fn is_variable_division(term: &Term) -> bool {
    matches!(term, Term::Apply(Op::DIVIDE | Op::REMAINDER, pair) if !matches!(pair[1], Term::Const(_)))
}

pub fn is_variable_product(term: &Term) -> bool {
    matches!(term, Term::Apply(Op::MULTIPLY, pair) if !pair.iter().any(|side| matches!(side, Term::Const(_))))
}

/// Whether it divides or multiplies by a number that varies.
pub(super) fn has_modulus(term: &Term) -> bool {
    term.any(&mut |part| is_variable_division(part) || is_variable_product(part))
}

/// What a claim's clauses say of these variables alone.
pub fn clauses_on(claim: &Claim, variables: &[Var]) -> Term {
    let (mut lets, mut conditions) = (vec![], vec![]);
    for step in &claim.steps {
        match step.mapped(&|term| term.unlabelled().given(&lets)) {
            Step::Let(var, term) if !variables.contains(&var) => lets.push((var, term)),
            Step::Range { var, first, last } if !variables.contains(&var) => {
                conditions.extend((last != ENDLESS).then(|| first.at_most(last)));
            }
            step => conditions.extend(step.condition().conjuncts().into_iter().cloned()),
        }
    }
    let says_nothing = |condition: &Term| {
        let is_natural = |term: &Term| matches!(term, Term::Var(_));
        matches!(condition, Term::Apply(Op::AtMost, pair) if pair[0] == Term::Const(0) && is_natural(&pair[1]))
    };
    conditions.retain(|condition| {
        condition.free_variables().iter().all(|var| variables.contains(var))
            && !condition.any(&mut |part| matches!(part, Term::Call(_)))
            && !says_nothing(condition)
    });
    all(conditions)
}

impl Problem {
    /// Caps the counts, and encodes each game that is partizan or has parameters that vary.
    pub fn of(host: &mut dyn Host, claims: &[Claim]) -> Proof<Problem> {
        let free = claims.iter().map(|claim| claim.free).max().unwrap_or(0);
        let capped = Vec::from_iter(claims.iter().map(|claim| claim_with_caps(&Claim { free, ..claim.clone() })));
        let (mut members, mut games, mut divides) = (vec![], vec![], false);
        for term in capped.iter().flat_map(Claim::terms) {
            term.any(&mut |part| {
                members.extend(member_of(part).filter(|member| !members.contains(member)));
                divides |= is_variable_division(part);
                false
            });
        }
        let mut encoded = vec![];
        for member @ (ruleset, numbers) in &members {
            let is_needed = ruleset.rules().is_partizan || !ruleset.free().is_empty();
            // A modulus may be a coordinate that no move changes.
            let encoding = match (is_needed || divides).then(|| Encoding::of(host, ruleset)) {
                Some(Err(Obstacle::OutOfReach(..))) if !is_needed => continue,
                Some(encoding) => encoding?,
                None => continue,
            };
            let named = |var| (var, name_of(claims, var));
            games.push(Arc::new(
                encoding.with_parameters(numbers, &Vec::from_iter(parameters_of(member).into_iter().map(named))),
            ));
            encoded.push(member.clone());
        }
        let claims = capped.iter().map(|claim| claim.mapped(&|term| with_encoded_games(term, &encoded))).collect();
        let mut problem = Problem { claims, games, rewritings: vec![], is_partial: false };
        (0..problem.games.len()).for_each(|game| problem.add_invariant(game));
        let has_counts = problem.terms().any(has_sum);
        let has_parameters =
            problem.games.iter().any(|game| game.invariant != true.into() || !game.ruleset.free().is_empty());
        problem.rewritings.extend(has_counts.then_some(Rewriting::Counts));
        problem.rewritings.extend(has_parameters.then_some(Rewriting::Parameters));
        problem.rewritings.extend(problem.games.iter().any(|game| game.mover.is_some()).then_some(Rewriting::Turns));
        Ok(problem)
    }

    /// Those of the claims and of the rewritten games.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.claims.iter().flat_map(Claim::terms).chain(self.games.iter().flat_map(|game| game.rules.terms()))
    }

    /// The arguments of each call of a game, with the nest that has it.
    fn calls(&self, game: usize) -> Vec<(&Claim, Vec<Term>)> {
        let is_own = |callee: &Callee| matches!(*callee, Callee::Rewritten { game: own, .. } if own == game);
        let calls = self.claims.iter().flat_map(|claim| claim.calls().into_iter().map(move |call| (claim, call)));
        let own = calls.filter(|(_, (callee, _))| is_own(callee));
        own.map(|(claim, (_, call))| (claim, call.children().into_iter().cloned().collect())).collect()
    }

    /// The entries of a game's cell that no move changes, and for which every call gives one loop's variable.
    pub fn parameters(&self, game: usize) -> Vec<(Var, Var)> {
        let (calls, encoding) = (self.calls(game), &self.games[game]);
        let variable = |axis: Var| {
            let &Term::Var(var) = &calls.first()?.1[axis] else { return None };
            let gives_it =
                |(claim, cell): &(&Claim, Vec<Term>)| cell[axis] == Term::Var(var) && claim.variables().contains(&var);
            (encoding.is_fixed(axis) && calls.iter().all(gives_it)).then_some((axis, var))
        };
        (0..encoding.rules.arity).filter_map(variable).collect()
    }

    /// The clauses on the parameters hold throughout play, so the proof needs no other cells.
    fn add_invariant(&mut self, game: usize) {
        let (parameters, mut cases) = (self.parameters(game), vec![]);
        let variables = Vec::from_iter(parameters.iter().map(|(_, var)| *var));
        let first_unused = self.games[game].rules.vars.len();
        let new = |var: Var| parameters.iter().find(|it| it.1 == var).map_or(first_unused + var, |it| it.0);
        for (claim, _) in self.calls(game) {
            cases.extend(Some(clauses_on(claim, &variables).renamed(&new)).filter(|case| !cases.contains(case)));
        }
        let encoding = Arc::make_mut(&mut self.games[game]);
        encoding.invariant = any(cases).and(encoding.invariant.clone());
        let unused = encoding.invariant.unused_variable().max(first_unused);
        encoding.rules.vars.resize(unused, Interval::ALL);
    }

    /// The values of the written variables, from those of the rewritten ones.
    pub fn restore(&self, case: &mut [(Var, Value)]) -> Result<()> {
        for rewriting in self.rewritings.iter().rev() {
            let Rewriting::Modulus { modulus, variables, .. } = rewriting else { continue };
            let known = case.to_vec();
            let value = |var: &Term| match known.iter().find(|(own, _)| Term::Var(*own) == *var) {
                Some((_, value)) => value.as_natural().map(BigInt::from),
                None => Ok(BigInt::ZERO),
            };
            let mut size = BigInt::from(modulus.constant);
            for (var, factor) in &modulus.atoms {
                size += value(var)? * factor;
            }
            for (var, own) in case.iter_mut() {
                if let Some(&(low, high)) = variables.iter().find(|(low, _)| low == var) {
                    *own = (value(&Term::Var(high))? * &size + value(&Term::Var(low))?).into();
                }
            }
        }
        Ok(())
    }
}

pub(super) fn name_of(claims: &[Claim], var: Var) -> String {
    let named = claims.iter().flat_map(|claim| &claim.names).find(|(own, _)| *own == var);
    named.map_or("t".into(), |(_, name)| name.to_string())
}

fn with_encoded_games(term: &Term, encoded: &[Member]) -> Term {
    term.mapped(&|part| {
        let (Term::Call(call), member) = (part, member_of(part)?) else { return None };
        let game = encoded.iter().position(|own| *own == member)?;
        let ask = |mover: Option<Player>| {
            let coordinates = call.1[..member.0.arity()].iter().map(|term| with_encoded_games(term, encoded));
            let cell = coordinates.chain(mover.map(|player| Term::Const(player as i64)));
            let callee = Callee::Rewritten { game, is_outcome: !matches!(call.0, Callee::Grundy(_)) };
            Term::call(callee, cell.chain(parameters_of(&member).into_iter().map(Term::Var)).collect())
        };
        Some(match call.0 {
            Callee::Starter(_, starter) => ask(Some(starter)),
            _ if member.0.rules().is_partizan => outcome_class(Player::BOTH.map(|player| ask(Some(player))), &member.0),
            _ => ask(None),
        })
    })
}

/// From the outcome for each starter. It is an error if just one of them draws.
fn outcome_class([left, right]: [Term; 2], ruleset: &Ruleset) -> Term {
    let [p, n, l, r, d] = Outcome::ALL.map(|outcome| Term::Const(outcome as i64));
    let [left_loses, right_loses] = [&left, &right].map(|own| own.clone().equals(p.clone()));
    let decided = left_loses.choose(right_loses.clone().choose(p, r), right_loses.choose(l, n));
    let [left_draws, right_draws] = [left, right].map(|own| own.equals(d.clone()));
    match ruleset.rules().declares_a_draw() {
        true => left_draws.choose(d.only_if(right_draws.clone()), decided.only_if(right_draws.not())),
        false => decided,
    }
}
