//! The candidate that a claim gives for its game, and the statements by which the claim follows from that.

use super::game::Game;
use super::steps::Statement;
use super::terms::{are_at_least, divisors, halved_in, in_a_turn, spelled_out};
use crate::base::{Budget, Result};
use crate::prove::rewrite::clauses_on;
use crate::shape::{Callee, Claim, Op, Term, Var, all, variables};
use crate::theory::Outcome;

const MOST_CASES: usize = 200_000;

/// What a claim that asks about one cell says of its value, in the entries of that cell; and whether that is its outcome.
pub fn described(claim: &Claim) -> Option<(Term, bool)> {
    let claim = claim.mapped(&Term::unlabelled);
    let (Callee::Rewritten { is_outcome, .. }, call) = claim.calls().into_iter().next()? else { return None };
    let part = *claim.conjuncts().iter().rfind(|part| part.any(&mut |term| *term == call))?;
    let with = |outcome: Outcome| part.mapped(&|term| (*term == call).then_some(Term::Const(outcome as i64)));
    let candidate = match part {
        _ if is_outcome => match with(Outcome::N) {
            Term::Apply(Op::Equal, pair)
                if let Some(side) = pair.iter().position(|side| *side == Term::Const(0))
                    && pair[1 - side].is_condition() =>
            {
                pair[1 - side].clone()
            }
            holds_if_won => holds_if_won.not(),
        },
        Term::Apply(Op::Equal, pair) if let Some(side) = pair.iter().position(|side| *side == call) => {
            pair[1 - side].clone()
        }
        _ => return None,
    };
    let (_, _, terms) =
        in_a_turn(&claim.steps, &[vec![candidate], call.children().into_iter().cloned().collect()].concat())?;
    let axis = |var: Var| terms[1..].iter().position(|argument| *argument == Term::Var(var));
    let is_of_the_cell = terms[0].free_variables().into_iter().all(|var| axis(var).is_some());
    is_of_the_cell.then(|| (terms[0].renamed(&|var| axis(var).unwrap_or(var)), is_outcome))
}

/// That its divisors are positive, and that it holds.
pub fn statements(claim: &Claim, game: Option<&Game>) -> Option<[Statement; 2]> {
    let claim = claim.mapped(&Term::unlabelled);
    let calls = claim.calls();
    // Each call becomes a variable, and then the candidate at its arguments.
    let (mut terms, call_of) = (vec![], |term: &Term| calls.iter().position(|(_, call)| call == term));
    terms.push(claim.holds.mapped(&|term| call_of(term).map(|place| Term::Var(claim.free + place))));
    terms.extend(calls.iter().flat_map(|(_, call)| call.children()).cloned());
    let (loops, premise, terms) = in_a_turn(&claim.steps, &terms)?;
    let place = |var: Var| loops.iter().position(|&own| own == var).unwrap_or(var + loops.len());
    let terms = Vec::from_iter(terms.iter().map(|term| term.renamed(&place)));
    let (mut values, mut are_positions, mut arguments) = (vec![], vec![], &terms[1..]);
    for (number, (callee, call)) in calls.iter().enumerate() {
        let (game, cell) = (
            game.filter(|game| *callee == Callee::Rewritten { game: 0, is_outcome: game.is_outcome })?,
            arguments.split_off(..call.children().len())?,
        );
        let is_lost = |lost: Term| lost.choose(Term::Const(Outcome::P as i64), Term::Const(Outcome::N as i64));
        let value = if game.is_outcome { is_lost(game.candidate.at(cell)) } else { game.candidate.at(cell) };
        values.push((place(claim.free + number), value));
        are_positions.push(game.position.at(cell));
    }
    let (holds, written) = (all(are_positions).and(terms[0].given(&values)), divisors(claim.terms()));
    let parameters = Vec::from_iter(written.iter().flat_map(Term::free_variables));
    let known =
        spelled_out(&clauses_on(&claim.before_failure(), &parameters)).filter(|it| !it.may_fail())?.renamed(&place);
    let divisors = written.iter().map(|it| Some(spelled_out(it)?.renamed(&place))).collect::<Option<Vec<_>>>()?;
    parameters.iter().all(|var| loops.contains(var)).then_some(())?;
    let name =
        |var: &Var| claim.names.iter().find(|(own, _)| own == var).map_or("n".into(), |(_, name)| name.to_string());
    let names = halved_in(
        &Vec::from_iter(loops.iter().map(name)),
        &holds.unlabelled(),
        &self::divisors([&holds, &premise.renamed(&place)].into_iter()),
    );
    let are_natural = are_at_least(0, &variables(loops.len()));
    Some([
        Statement::new(
            "the clauses keep each divisor of the claim positive",
            &names,
            are_natural.and(known),
            are_at_least(1, &divisors),
        ),
        Statement::new(
            "the claim asks only about positions, and holds of the candidate",
            &names,
            premise.renamed(&place),
            holds,
        ),
    ])
}

/// Whether some numbers are seen to meet the premise. Each is small, or near one of its constants.
pub fn has_a_case(statement: &Statement, budget: &Budget) -> Result<bool> {
    let (premise, mut numbers) = (statement.premise.unlabelled(), vec![0, 1, 2, 3]);
    premise.any(&mut |part| {
        if let &Term::Const(named @ 0..) = part {
            numbers.extend(Vec::from_iter(
                [named, named.saturating_add(1)].into_iter().filter(|it| !numbers.contains(it)),
            ));
        }
        false
    });
    let (count, places) = (numbers.len(), statement.variables.len() as u32);
    for code in 0..count.saturating_pow(places).min(MOST_CASES) {
        budget.spend(64)?;
        let number = |place| Term::Const(numbers[count.checked_pow(place).map_or(0, |unit| code / unit % count)]);
        if premise.at(&Vec::from_iter((0..places).map(number))) == true.into() {
            return Ok(true);
        }
    }
    Ok(false)
}
