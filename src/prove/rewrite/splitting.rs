//! A claim and a game in the quotients and remainders of one modulus.

use super::encoding::Encoding;
use super::problem::has_modulus;
use super::rewriter::{Rewriter, Rewritten, Stop, beyond};
use crate::shape::{Claim, Constraint, ENDLESS, Interval, Move, Op, Rules, Step, Term, Var, all};

/// One move becomes at most so many, one for each way in which its coordinates carry.
const MOST_CASES: usize = 200;
const ZERO: Term = Term::Const(0);

/// The steps that need neither a split variable nor a positive modulus, and the others. The variables of the modulus are
/// in the first. No filter passes a step that may fail, as it might hide the error.
fn parameters_first(rewriter: &Rewriter, steps: &[Step]) -> [Vec<Step>; 2] {
    let (mut outer, mut inner, mut late) = (vec![], Vec::<Step>::new(), vec![]);
    let is_late = |step: &Step, inner: &[Step], late: &[Var]| {
        step.free_variables().iter().any(|var| late.contains(var))
            || step.terms().into_iter().any(has_modulus)
            || inner.iter().chain([step]).flat_map(Step::terms).any(Term::may_fail)
    };
    for step in steps.iter().flat_map(Step::conjuncts) {
        let pieces = match step {
            Step::Range { var, .. }
                if rewriter.radix.modulus.coefficient(var) != 0 && is_late(&step, &inner, &late) =>
            {
                outer.push(Step::Range { var, first: ZERO, last: ENDLESS });
                Step::If(step.condition()).conjuncts()
            }
            _ => vec![step],
        };
        for piece in pieces {
            let is_split = piece.loop_variable().is_some_and(|var| rewriter.quotient_of(var).is_some());
            match &piece {
                _ if is_late(&piece, &inner, &late) => {}
                Step::Range { first, last, .. } if is_split && !piece.is_endless() => {
                    outer.push(Step::If(first.clone().at_most(last.clone())))
                }
                _ if is_split => {}
                _ => {
                    outer.push(piece);
                    continue;
                }
            }
            late.extend(piece.bound_variable());
            inner.push(piece);
        }
    }
    [outer, inner]
}

pub fn split_claim(rewriter: &mut Rewriter, claim: &Claim, modulus: &str) -> Rewritten<Claim> {
    let is_own = |(atom, _): &(Term, i64)| claim.variables().into_iter().any(|var| *atom == Term::Var(var));
    if !rewriter.radix.modulus.atoms.iter().all(is_own) {
        // This nest has a modulus of its own, if any, and asks about no game that has this one.
        return Ok(claim.clone());
    }
    rewriter.radix.facts.extend(claim.variables().into_iter().map(|var| ZERO.at_most(Term::Var(var))));
    let [outer, inner] = parameters_first(rewriter, &claim.steps);
    let (mut steps, is_positive) = (rewriter.steps(&outer)?, Term::Const(1).at_most(rewriter.radix.multiple(1)));
    if rewriter.radix.is_possible(&is_positive.clone().not())? {
        return Err(beyond(&format!("a division by {modulus}, as the clauses do not keep that positive")));
    }
    steps.push(Step::demanding(is_positive.clone()));
    rewriter.radix.facts.push(is_positive);
    steps.extend(rewriter.steps(&inner)?);
    let mut names = vec![];
    for (var, name) in &claim.names {
        match rewriter.quotient_of(*var) {
            Some(high) => names.extend([(high, format!("{name}Q").into()), (*var, format!("{name}R").into())]),
            None => names.push((*var, name.clone())),
        }
    }
    Ok(Claim { steps, holds: rewriter.plain(&claim.holds)?, names, ..claim.clone() })
}

/// In the new cell, each quotient stands before its remainder.
pub fn split_game(rewriter: &mut Rewriter, game: &Encoding, rules: &Rules) -> Rewritten<Encoding> {
    let modulus = rewriter.radix.multiple(1);
    let (mut cell, mut names, mut whole, mut remainders) = (vec![], vec![], vec![], vec![]);
    for (axis, name) in game.names.iter().enumerate() {
        rewriter.declare(axis);
        let high = rewriter.quotient_of(axis);
        cell.extend(high.into_iter().chain([axis]));
        names.extend(high.map_or(vec![name.clone()], |_| vec![format!("{name}Q"), format!("{name}R")]));
        whole.push(
            high.map_or(ZERO, |high| Term::Var(high).apply(Op::MULTIPLY, modulus.clone()))
                .apply(Op::ADD, Term::Var(axis)),
        );
        remainders.extend(high.map(|_| Term::Var(axis).plus(1).at_most(modulus.clone())));
    }
    rewriter.radix.facts.extend(cell.iter().map(|&var| ZERO.at_most(Term::Var(var))));
    let mut invariant = [vec![Term::Const(1).at_most(modulus)], remainders].concat();
    rewriter.radix.facts.extend(invariant.iter().cloned());
    let mut assumed = |condition: &Term| rewriter.plain(condition).inspect(|it| rewriter.radix.facts.push(it.clone()));
    invariant.extend(game.invariant.conjuncts().into_iter().map(&mut assumed).collect::<Rewritten<Vec<_>>>()?);
    let constraint = |condition: Term| Ok(Constraint { clamps: None, term: Ok(assumed(&condition)?) });
    let constraints = rules.conditions().map(constraint).collect::<Rewritten<_>>()?;
    let endings =
        rules.endings.iter().flatten().map(|ending| rewriter.plain(ending).map(Ok)).collect::<Rewritten<_>>()?;
    let mut moves = vec![];
    for rule in rules.moves.iter().flatten() {
        let cases = rule.iter().map(|one| rewriter.apart(|rewriter| split_move(rewriter, one)));
        moves.push(Ok(cases.collect::<Rewritten<Vec<_>>>()?.concat()));
    }
    if rewriter.is_partial {
        return Err(beyond("rules that change or compare a number by more than a few times the modulus"));
    }
    let new = |var: Var| cell.iter().position(|&own| own == var).unwrap_or(var + cell.len());
    let vars = [vec![Interval::NATURAL; cell.len()], vec![Interval::ALL; rewriter.radix.free]].concat();
    let rules = Rules { arity: cell.len(), vars, moves, constraints, endings, goals: vec![] };
    Ok(Encoding {
        rules: rules.changed(&|one| one.renamed(&new), &|term| term.renamed(&new)),
        invariant: all(invariant).renamed(&new),
        written: game.written.iter().map(|entry| entry.at(&whole).renamed(&new)).collect(),
        mover: game.mover.map(new),
        is_split: true,
        names,
        ..game.clone()
    })
}

/// One move for each way in which the coordinates of its target carry.
fn split_move(rewriter: &mut Rewriter, one: &Move) -> Rewritten<Vec<Move>> {
    let (mut steps, mut cases) = (rewriter.steps(&one.steps)?, vec![(vec![], vec![])]);
    for (axis, entry) in one.parts[0].iter().enumerate() {
        let own = match rewriter.value(entry)? {
            value if rewriter.quotient_of(axis).is_none() => {
                vec![(true.into(), vec![rewriter.radix.plain(value)?.ok_or(Stop::Variable(axis))?])]
            }
            value if value.is_reduced => vec![(true.into(), vec![value.high, value.low])],
            value => {
                let carries = rewriter.carries(&value.low)?;
                let (more, own) = rewriter.radix.cases(value, carries);
                steps.extend(more);
                own.into_iter().map(|(condition, value): (Term, _)| (condition, vec![value.high, value.low])).collect()
            }
        };
        let both = |(conditions, cell): &(Vec<Term>, Vec<Term>)| {
            Vec::from_iter(own.iter().map(|(more, entries)| {
                ([&conditions[..], std::slice::from_ref(more)].concat(), [&cell[..], entries].concat())
            }))
        };
        cases = cases.iter().flat_map(both).collect();
        if cases.len() > MOST_CASES {
            return Err(beyond("a move whose coordinates carry in too many ways"));
        }
    }
    let case = |(conditions, cell): (Vec<Term>, Vec<Term>)| {
        let filter = Some(all(conditions)).filter(|condition| *condition != true.into()).map(Step::If);
        Move { steps: steps.iter().cloned().chain(filter).collect(), parts: vec![cell], ..one.clone() }
    };
    Ok(cases.into_iter().map(case).collect())
}
