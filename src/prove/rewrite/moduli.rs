//! Takes a modulus that is linear in the parameters out of claims and rules.
//!
//! Each number that is divided by the modulus p becomes two variables, n = q·p + r with 0 ≤ r < p, and so does each that
//! is compared with such a number, unless it stays within a few times p. Then `n mod p` is r, and a move from n to n − t
//! borrows from q at most a few times. A further modulus takes a further pass.

use std::sync::Arc;

use num_integer::Integer;

use super::encoding::{Encoding, with_clamps_applied};
use super::mixed::{Radix, as_divisor};
use super::problem::{Problem, Rewriting, is_variable_division, name_of};
use super::rewriter::{Rewriter, Rewritten, Stop, beyond};
use crate::base::Budget;
use crate::prove::obstacle::{Proof, out_of_reach};
use crate::shape::{Claim, Constraint, ENDLESS, Interval, Linear, Move, Op, Rules, Step, Term, Var, all};

const MOST_PASSES: usize = 3;
/// One move becomes at most so many, one for each way in which its coordinates carry.
const MOST_CASES: usize = 200;
const ZERO: Term = Term::Const(0);

/// A modulus in the variables of the claims, and the entries of the games' cells that it is sure to split.
pub struct Modulus {
    pub linear: Linear,
    pub entries: Vec<(usize, Var)>,
}

/// The problem without its divisions by parameters. A modulus that is given goes first.
pub fn by_moduli(problem: &Problem, mut given: Option<Modulus>, budget: &Budget) -> Proof<Problem> {
    let mut problem = problem.clone();
    for _ in 0..MOST_PASSES {
        let found = || problem.modulus().map(|linear| Modulus { linear, entries: vec![] });
        let Some(modulus) = given.take().or_else(found) else { break };
        problem = split(&problem, &modulus, budget)?;
    }
    Ok(problem)
}

fn is_variable_product(term: &Term) -> bool {
    matches!(term, Term::Apply(Op::MULTIPLY, pair) if !pair.iter().any(|side| matches!(side, Term::Const(_))))
}

/// The divisors and the factors that are not constant, the innermost first.
fn gather(term: &Term, divisors: &mut Vec<Term>, factors: &mut Vec<Term>) {
    term.children().into_iter().for_each(|child| gather(child, divisors, factors));
    match term {
        Term::Apply(_, pair) if is_variable_division(term) => divisors.push(pair[1].clone()),
        Term::Apply(_, pair) if is_variable_product(term) => factors.extend(pair.iter().cloned()),
        _ => {}
    }
}

/// With each variable that has a new name, if all have one.
fn renamed(linear: &Linear, new: impl Fn(Var) -> Option<Var>) -> Option<Linear> {
    let atom = |(atom, factor): &(Term, i64)| {
        if let Term::Var(var) = atom { Some((Term::Var(new(*var)?), *factor)) } else { None }
    };
    let atoms = linear.atoms.iter().map(atom).collect::<Option<Vec<_>>>().filter(|atoms| !atoms.is_empty())?;
    Some(Linear { atoms, constant: linear.constant })
}

impl Problem {
    /// The first linear divisor, or else a parameter that is a factor; or what it has in common with its multiples.
    pub fn modulus(&self) -> Option<Linear> {
        let parameters = Vec::from_iter((0..self.games.len()).map(|game| self.parameters(game)));
        let (mut divisors, mut factors) = (vec![], vec![]);
        let mut add = |terms: &mut dyn Iterator<Item = &Term>, new: &dyn Fn(Var) -> Option<Var>| {
            let mut own = [vec![], vec![]];
            let [own_divisors, own_factors] = &mut own;
            terms.for_each(|term| gather(&term.unlabelled(), own_divisors, own_factors));
            for (own, all) in own.iter().zip([&mut divisors, &mut factors]) {
                all.extend(own.iter().filter_map(|term| renamed(&as_divisor(term)?, new)));
            }
        };
        for claim in &self.claims {
            add(&mut claim.terms(), &|var| claim.variables().contains(&var).then_some(var));
        }
        for (game, own) in self.games.iter().zip(&parameters) {
            add(&mut game.rules.terms(), &|axis| own.iter().find(|it| it.0 == axis).map(|it| it.1));
        }
        let is_parameter = |(atom, _): &(Term, i64)| parameters.iter().flatten().any(|it| Term::Var(it.1) == *atom);
        factors.retain(|factor| factor.atoms.iter().all(is_parameter));
        let content = |linear: &Linear| linear.atoms.iter().fold(linear.constant, |all, (_, factor)| all.gcd(factor));
        let primitive = |linear: &Linear| Linear {
            atoms: linear.atoms.iter().map(|(atom, factor)| (atom.clone(), factor / content(linear))).collect(),
            constant: linear.constant / content(linear),
        };
        let all = [divisors, factors].concat();
        let first = primitive(all.first()?);
        let is_multiple =
            |other: &&Linear| primitive(other).plus(-1, &first).is_some_and(|rest| rest.as_constant() == Some(0));
        first.times(all.iter().filter(is_multiple).fold(0, |common, other| content(other).gcd(&common)))
    }
}

/// Starts again with one more variable split, until every carry has a bound.
fn split(problem: &Problem, Modulus { linear: modulus, entries }: &Modulus, budget: &Budget) -> Proof<Problem> {
    let text = modulus.text(&|var| name_of(&problem.claims, var));
    let in_game = |game: usize| {
        let parameters = problem.parameters(game);
        renamed(modulus, |var| parameters.iter().find(|it| it.1 == var).map(|it| it.0))
    };
    let moduli = Vec::from_iter((0..problem.games.len()).map(in_game));
    let unclamped = Vec::from_iter(problem.games.iter().map(|game| with_clamps_applied(&game.rules)));
    // The variables of the claims come after those of the games.
    let (own, mut splits) = (problem.games.len(), vec![Vec::<(Var, Var)>::new(); problem.games.len() + 1]);
    let free = |owner: usize| unclamped.get(owner).map_or(problem.claims[0].free, |rules| rules.vars.len());
    let mut wanted = entries.clone();
    'again: loop {
        for (owner, var) in wanted.drain(..) {
            let modulus = moduli.get(owner).map_or(Some(modulus), Option::as_ref);
            if modulus.is_none_or(|modulus| modulus.coefficient(var) != 0) || splits[owner].iter().any(|it| it.0 == var)
            {
                return out_of_reach(format!(
                    "a division by {text}, of a number that a game without that parameter needs"
                ));
            }
            let high = free(owner) + splits[owner].len();
            splits[owner].push((var, high));
        }
        let rewriter = |owner: usize, modulus: &Linear| {
            let radix =
                Radix { modulus: modulus.clone(), facts: vec![], free: free(owner) + splits[owner].len(), budget };
            Rewriter::new(radix, &splits[owner], &splits[..own])
        };
        let mut result = Problem { games: vec![], ..problem.clone() };
        let mut stop = |owner: usize, stop: Stop| match stop {
            Stop::Variable(var) => Ok(wanted.push((owner, var))),
            Stop::Entry(game, axis) => Ok(wanted.push((game, axis))),
            Stop::Obstacle(obstacle) => Err(obstacle),
        };
        let mut claims = rewriter(own, modulus);
        for claim in &mut result.claims {
            match claims.apart(|rewriter| split_claim(rewriter, claim, &text)) {
                Ok(rewritten) => *claim = rewritten,
                Err(why) => {
                    stop(own, why)?;
                    continue 'again;
                }
            }
        }
        result.claims.iter_mut().for_each(|claim| claim.free = claims.radix.free);
        result.is_partial |= claims.is_partial;
        let mut names = Vec::from_iter(splits[own].iter().map(|(var, _)| name_of(&problem.claims, *var)));
        for (number, game) in problem.games.iter().enumerate() {
            let is_touched = !splits[number].is_empty()
                || game.rules.terms().any(|it| it.any(&mut |it| is_variable_division(it) || is_variable_product(it)));
            let Some(modulus) = moduli[number].as_ref().filter(|_| is_touched) else {
                result.games.push(game.clone());
                continue;
            };
            match split_game(&mut rewriter(number, modulus), game, &unclamped[number]) {
                Ok(rewritten) => result.games.push(Arc::new(rewritten)),
                Err(why) => {
                    stop(number, why)?;
                    continue 'again;
                }
            }
            names.extend(splits[number].iter().filter_map(|(axis, _)| game.names.get(*axis).cloned()));
        }
        names.sort();
        names.dedup();
        let variables = splits[own].clone();
        result.rewritings.push(Rewriting::Modulus { modulus: modulus.clone(), text, names, variables });
        return Ok(result);
    }
}

/// The steps that need neither a split variable nor a positive modulus, and the others. The variables of the modulus are in the first.
fn parameters_first(rewriter: &Rewriter, steps: &[Step]) -> [Vec<Step>; 2] {
    let (mut outer, mut inner, mut late) = (vec![], vec![], vec![]);
    let filters = |condition: &Term| Vec::from_iter(condition.conjuncts().into_iter().cloned().map(Step::If));
    let is_late = |step: &Step, late: &[Var]| {
        let needs_modulus = |term: &Term| term.may_fail() || term.any(&mut is_variable_product);
        step.free_variables().iter().any(|var| late.contains(var)) || step.terms().into_iter().any(needs_modulus)
    };
    for step in steps {
        let pieces = match step {
            Step::If(condition) => filters(condition),
            &Step::Range { var, .. } if rewriter.radix.modulus.coefficient(var) != 0 && is_late(step, &late) => {
                [vec![Step::Range { var, first: ZERO, last: ENDLESS }], filters(&step.condition())].concat()
            }
            _ => vec![step.clone()],
        };
        for piece in pieces {
            let is_split = piece.loop_variable().is_some_and(|var| rewriter.quotient_of(var).is_some());
            match &piece {
                _ if is_late(&piece, &late) => {}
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

fn split_claim(rewriter: &mut Rewriter, claim: &Claim, modulus: &str) -> Rewritten<Claim> {
    let is_own = |(atom, _): &(Term, i64)| claim.variables().into_iter().any(|var| *atom == Term::Var(var));
    if !rewriter.radix.modulus.atoms.iter().all(is_own) {
        return Err(beyond(&format!("a division by {modulus}, whose variables only some of the cases have")));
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
fn split_game(rewriter: &mut Rewriter, game: &Encoding, rules: &Rules) -> Rewritten<Encoding> {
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
