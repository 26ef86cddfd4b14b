//! Takes a modulus that is linear in the parameters out of claims and rules.
//!
//! Each number that is divided by the modulus p becomes two variables, n = q·p + r with 0 ≤ r < p, and so does each that
//! is compared with such a number, unless it stays within a few times p. Then `n mod p` is r, and a move from n to n − t
//! borrows from q at most a few times. A further modulus takes a further pass.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_integer::Integer;

use super::encoding::with_clamps_applied;
use super::mixed::{Radix, as_divisor};
use super::problem::{Problem, Rewriting, has_modulus, is_variable_division, is_variable_product, name_of};
use super::rewriter::{Rewriter, Stop};
use super::splitting::{split_claim, split_game};
use crate::base::Budget;
use crate::prove::obstacle::{Proof, out_of_reach};
use crate::shape::{Linear, Rules, Term, Var};

/// For each nest of the claim.
const MOST_PASSES: usize = 3;

/// A modulus in the variables of the claims, and the entries of the games' cells that it is sure to split.
pub struct Modulus {
    pub linear: Linear,
    pub entries: Vec<(usize, Var)>,
}

/// The problem without its divisions by parameters. A modulus that is given goes first.
pub fn by_moduli(problem: &Problem, mut given: Option<Modulus>, budget: &Budget) -> Proof<Problem> {
    let mut problem = problem.clone();
    for _ in 0..MOST_PASSES * problem.claims.len() {
        let found = || problem.modulus().map(|linear| Modulus { linear, entries: vec![] });
        let Some(modulus) = given.take().or_else(found) else { break };
        problem = split(&problem, modulus, budget)?;
    }
    Ok(problem)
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
        let first = divisors.first().or(factors.iter().find(|factor| factor.atoms.iter().all(is_parameter)))?.clone();
        let (all, first) = ([divisors, factors].concat(), first.primitive());
        let is_multiple =
            |other: &&Linear| other.primitive().plus(-1, &first).is_some_and(|rest| rest.as_constant() == Some(0));
        first.times(all.iter().filter(is_multiple).fold(0, |common, other| other.content().gcd(&common)))
    }
}

/// One modulus, and what it is known to split so far. The lists have an entry for each game, and then one for the claims.
struct Pass<'a> {
    problem: &'a Problem,
    text: String,
    /// In the variables of each. A game has none unless they are its parameters.
    moduli: Vec<Option<Linear>>,
    /// Each variable that is split, with that of its quotient.
    splits: Vec<Vec<(Var, Var)>>,
    unclamped: Vec<Rules>,
    budget: &'a Budget,
}

/// Starts again with one more variable split, until every carry has a bound.
fn split(problem: &Problem, Modulus { linear, entries }: Modulus, budget: &Budget) -> Proof<Problem> {
    let in_game = |game: usize| {
        let parameters = problem.parameters(game);
        renamed(&linear, |var| parameters.iter().find(|it| it.1 == var).map(|it| it.0))
    };
    let mut pass = Pass {
        text: linear.text(&|var| name_of(&problem.claims, var)),
        moduli: (0..problem.games.len()).map(in_game).chain([Some(linear.clone())]).collect(),
        splits: vec![vec![]; problem.games.len() + 1],
        unclamped: problem.games.iter().map(|game| with_clamps_applied(&game.rules)).collect(),
        problem,
        budget,
    };
    entries.into_iter().try_for_each(|(game, axis)| pass.add(game, axis))?;
    loop {
        match pass.attempt(&linear) {
            Ok(result) => return Ok(result),
            Err((owner, Stop::Variable(var)) | (_, Stop::Entry(owner, var))) => pass.add(owner, var)?,
            Err((_, Stop::Obstacle(obstacle))) => return Err(obstacle),
        }
    }
}

impl Pass<'_> {
    /// The first variable that a game, or the claims, do not use yet.
    fn free(&self, owner: usize) -> Var {
        self.unclamped.get(owner).map_or(self.problem.claims[0].free, |rules| rules.vars.len())
            + self.splits[owner].len()
    }

    fn add(&mut self, owner: usize, var: Var) -> Proof<()> {
        let (high, is_new) = (self.free(owner), self.splits[owner].iter().all(|it| it.0 != var));
        if !is_new || self.moduli[owner].as_ref().is_none_or(|modulus| modulus.coefficient(var) != 0) {
            return out_of_reach(format!(
                "a division by {}, of a number that a game without that parameter needs",
                self.text
            ));
        }
        self.splits[owner].push((var, high));
        Ok(())
    }

    fn rewriter(&self, owner: usize, modulus: &Linear) -> Rewriter<'_> {
        let radix = Radix { modulus: modulus.clone(), facts: vec![], free: self.free(owner), budget: self.budget };
        Rewriter::new(radix, &self.splits[owner], &self.splits)
    }

    /// A stop comes with the game in which it arose.
    fn attempt(&self, modulus: &Linear) -> Result<Problem, (usize, Stop)> {
        let (mut result, own) = (self.problem.clone(), self.problem.games.len());
        let mut rewriter = self.rewriter(own, modulus);
        for claim in &mut result.claims {
            *claim = rewriter.apart(|rewriter| split_claim(rewriter, claim, &self.text)).map_err(|stop| (own, stop))?;
        }
        result.claims.iter_mut().for_each(|claim| claim.free = rewriter.radix.free);
        result.is_partial |= rewriter.is_partial;
        let mut names =
            BTreeSet::from_iter(self.splits[own].iter().map(|(var, _)| name_of(&self.problem.claims, *var)));
        for (number, game) in result.games.iter_mut().enumerate() {
            let is_touched = !self.splits[number].is_empty() || game.rules.terms().any(has_modulus);
            if let Some(modulus) = self.moduli[number].as_ref().filter(|_| is_touched) {
                names.extend(self.splits[number].iter().filter_map(|(axis, _)| game.names.get(*axis).cloned()));
                let rewritten = split_game(&mut self.rewriter(number, modulus), game, &self.unclamped[number]);
                *game = Arc::new(rewritten.map_err(|stop| (number, stop))?);
            }
        }
        let (text, names, variables) = (self.text.clone(), names.into_iter().collect(), self.splits[own].clone());
        result.rewritings.push(Rewriting::Modulus { modulus: modulus.clone(), text, names, variables });
        Ok(result)
    }
}
