//! Proves a statement at once, or from its own case at the halved numbers.

use super::laws::{Laws, half};
use crate::base::{Budget, Result};
use crate::prove::linear::is_contradictory;
use crate::shape::{Op, Term, Var, all, any, variables};

const MOST_DIGITS: usize = 2;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// None for a parameter. Else the constant c for which it is the variable plus c that is halved.
    pub shift: Option<i64>,
}

impl Variable {
    /// The two numbers whose half this is.
    fn doubled(&self, half: &Term) -> Vec<Term> {
        [0, 1].map(|digit| half.clone().times(2).plus(self.shift.unwrap_or(0).saturating_add(digit))).into()
    }
}

/// The new value that differs from a variable only by its last digit.
fn near(var: Option<Var>) -> Vec<Term> {
    var.map(|var| Term::Var(var).plus(-1)).into_iter().collect()
}

/// That some numbers, which come after the variables of the statement, meet a condition.
#[derive(Clone)]
pub struct Way {
    /// Each with the variable of the statement that it takes the place of.
    pub witnesses: Vec<(Variable, Option<Var>)>,
    pub holds: Term,
}

/// For all integers that meet the premise, one of the ways holds.
#[derive(Clone)]
pub struct Statement {
    /// A clause that may follow "that".
    pub title: String,
    pub variables: Vec<Variable>,
    pub premise: Term,
    pub ways: Vec<Way>,
    /// Upper bounds that the premise puts on variables. Halved numbers may break them.
    pub bounds: Vec<(Var, Term)>,
}

impl Statement {
    /// One that asks for no witness.
    pub fn new(title: &str, variables: &[Variable], premise: Term, holds: Term) -> Statement {
        let ways = vec![Way { witnesses: vec![], holds }];
        Statement { title: title.into(), variables: variables.to_vec(), premise, ways, bounds: vec![] }
    }
}

/// Conditions that contradict each other.
pub struct Check {
    pub title: String,
    pub names: Vec<String>,
    /// Each after what it says.
    pub facts: Vec<(&'static str, Vec<Term>)>,
}

pub fn prove(statement: &Statement, laws: &Laws, budget: &Budget) -> Result<Option<Vec<Check>>> {
    let prover = Prover { statement, laws, budget };
    if let Some(check) = prover.directly()? {
        return Ok(Some(vec![check]));
    }
    let choices = [&[][..], &statement.bounds];
    for digits in 1..=MOST_DIGITS {
        for bounds in &choices[..1 + usize::from(!statement.bounds.is_empty())] {
            if let Some(checks) = prover.by_induction(bounds, digits)? {
                return Ok(Some(checks));
            }
        }
    }
    Ok(None)
}

struct Prover<'a> {
    statement: &'a Statement,
    laws: &'a Laws,
    budget: &'a Budget,
}

impl Prover<'_> {
    fn whole(&self) -> Vec<Term> {
        variables(self.statement.variables.len())
    }

    /// The way with each choice of one of its terms for each witness.
    fn tried(&self, way: &Way, choices: &dyn Fn(usize) -> Vec<Term>) -> Vec<Term> {
        let mut cells = vec![self.whole()];
        for own in (0..way.witnesses.len()).map(choices) {
            cells = cells
                .iter()
                .flat_map(|cell| own.iter().map(|it| [&cell[..], std::slice::from_ref(it)].concat()))
                .collect();
        }
        cells.iter().map(|cell| way.holds.at(cell)).collect()
    }

    fn check(
        &self,
        case: &str,
        witnesses: &[String],
        hypothesis: &[Term],
        tried: Vec<Term>,
        digits: usize,
    ) -> Result<Option<Check>> {
        let (premise, denied) =
            (vec![self.statement.premise.clone()], Vec::from_iter(tried.into_iter().map(Term::not)));
        let hypothesis = [hypothesis, &self.laws.lemmas_for(hypothesis)].concat();
        let laws = self.laws.instances(&[&premise[..], &denied].concat(), &hypothesis, digits);
        let facts = vec![
            ("The premise holds.", premise),
            ("This is known of the halved numbers.", hypothesis),
            ("The conclusion fails.", denied),
            ("These are instances of the laws.", laws),
        ];
        let names =
            self.statement.variables.iter().map(|it| it.name.clone()).chain(witnesses.iter().cloned()).collect();
        let is_proved = is_contradictory(facts.iter().flat_map(|(_, terms)| terms), self.budget)?;
        Ok(is_proved.then(|| Check { title: format!("That {}.\n{case}", self.statement.title), names, facts }))
    }

    fn directly(&self) -> Result<Option<Check>> {
        let tried = self.statement.ways.iter().flat_map(|way| self.tried(way, &|place| near(way.witnesses[place].1)));
        self.check("It needs no induction.", &[], &[], tried.collect(), 0)
    }

    /// The hypothesis is used at the halved numbers, lowered to these bounds, if they are natural and have a smaller sum.
    fn by_induction(&self, bounds: &[(Var, Term)], digits: usize) -> Result<Option<Vec<Check>>> {
        let (Statement { variables, premise, ways, .. }, whole) = (self.statement, self.whole());
        let halved =
            |(own, var): (&Variable, &Term)| own.shift.map_or(var.clone(), |c| half(&var.clone().plus(c)).plus(-c));
        let mut halves = Vec::from_iter(variables.iter().zip(&whole).map(halved));
        for (var, bound) in bounds {
            halves[*var] = halves[*var].clone().apply(Op::Min, bound.at(&halves));
        }
        let changed = || whole.iter().zip(&halves).filter(|(whole, half)| whole != half);
        let are_within = changed()
            .map(|(whole, half)| Term::Const(0).at_most(half.clone()).and(half.clone().at_most(whole.clone())));
        let one_falls = any(changed().map(|(whole, half)| half.clone().plus(1).at_most(whole.clone())));
        let applies = all(are_within).and(one_falls).and(premise.at(&halves));
        let case = "This is the case in which the hypothesis does not apply.";
        // A number that a bound has lowered is a move of the halved numbers by itself.
        let lowered =
            |(own, var): &(Variable, Option<Var>)| match var.filter(|var| bounds.iter().any(|it| it.0 == *var)) {
                Some(var) => own.doubled(&halves[var]),
                None => near(*var),
            };
        let tried = ways.iter().flat_map(|way| self.tried(way, &|place| lowered(&way.witnesses[place]))).collect();
        let Some(base) = self.check(case, &[], &[applies.clone().not()], tried, digits)? else { return Ok(None) };
        let mut checks = vec![base];
        for (number, way) in (1..).zip(ways) {
            let witnesses = Vec::from_iter((whole.len()..).take(way.witnesses.len()).map(Term::Var));
            let hypothesis = [applies.clone(), way.holds.at(&[&halves[..], &witnesses].concat())];
            let doubled = |place: usize| way.witnesses[place].0.doubled(&witnesses[place]);
            let case =
                format!("This is the case in which the hypothesis holds, in the way {number} of {}.", ways.len());
            let names = Vec::from_iter(way.witnesses.iter().map(|(own, _)| own.name.clone()));
            let Some(check) = self.check(&case, &names, &hypothesis, self.tried(way, &doubled), digits)? else {
                return Ok(None);
            };
            checks.push(check);
        }
        Ok(Some(checks))
    }
}
