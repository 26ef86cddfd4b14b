//! The small members of a family of heap games, and a period for all that is linear in the parameters.

use super::samples::{cells_where, cube, each_value, written};
use super::trials::tentatively;
use crate::algorithms::period;
use crate::base::{Error, Result};
use crate::prove::{Measure, Modulus, Problem, Topic};
use crate::shape::{Callee, Claim, Linear, Term};
use crate::solver::state::Solver;
use crate::value::Ruleset;

const HEAPS: i64 = 1200;
pub const STEPS_FOR_MEMBERS: u64 = 20_000_000;
/// A period's factors are below the first, and its constant is within the second.
const FACTORS: i64 = 9;
const LARGEST_CONSTANT: i64 = 16;
const MOST_PARAMETERS: usize = 3;
/// The members for a claim have parameters up to this, divided by how many there are.
const LARGEST_PARAMETER: i64 = 16;

pub struct Member {
    pub numbers: Vec<i64>,
    /// By heap; none where that is no position.
    pub values: Vec<Option<i64>>,
    period: Option<i64>,
}

impl Member {
    pub fn of(solver: &mut Solver, numbers: Vec<i64>, ruleset: &Ruleset, measure: Measure) -> Result<Member> {
        if ruleset.arity() != 1 || !ruleset.rules().has_only_naturals() {
            return Err(Error::new(format!("{} is no heap game, as the members of a family must be", ruleset.signature()))
                .hint("ask about one member, as in `guess(G[3])`, or about a condition, as in `guess((k, x, y) => outcome(G[k](x, y)) == P)`"));
        }
        let mut values = vec![None; HEAPS as usize];
        each_value(solver, &Topic::whole(ruleset, measure), &[HEAPS - 1], &mut |heap, value| {
            values[heap[0] as usize] = Some(value)
        })?;
        Ok(Member::with_values(numbers, values))
    }

    pub fn with_values(numbers: Vec<i64>, values: Vec<Option<i64>>) -> Member {
        let found = period::conjecture(&Vec::from_iter(values.iter().map(|value| value.unwrap_or(-1))), true);
        Member { numbers, values, period: found.map(|found| found.period as i64) }
    }

    /// The form has the parameters as its variables.
    pub fn at(&self, form: &Linear) -> i64 {
        form.constant + self.numbers.iter().enumerate().map(|(var, number)| form.coefficient(var) * number).sum::<i64>()
    }
}

/// The least linear form that is a period of each member, if a constant is none. The first members may stand apart.
pub fn common_period(members: &[Member]) -> Option<Linear> {
    let count = members.first().map(|member| member.numbers.len()).filter(|&count| count <= MOST_PARAMETERS)?;
    let with_factors = |factors: Vec<i64>| {
        let atoms = Vec::from_iter((0..).map(Term::Var).zip(factors).filter(|(_, factor)| *factor != 0));
        (-LARGEST_CONSTANT..=LARGEST_CONSTANT).map(move |constant| Linear { atoms: atoms.clone(), constant })
    };
    let fits = |form: &Linear, may_be_apart: bool| {
        members.iter().all(|member| {
            let is_apart = may_be_apart && member.numbers.contains(&0);
            member.at(form) >= 1 && (is_apart || member.period.is_some_and(|period| member.at(form) % period == 0))
        })
    };
    let least = |may_be_apart| {
        let forms = cube(count, FACTORS).flat_map(with_factors).filter(|form| fits(form, may_be_apart));
        forms.min_by_key(|form| (form.atoms.iter().map(|(_, factor)| factor).sum::<i64>(), form.constant))
    };
    least(false).or_else(|| least(true)).filter(|form| !form.atoms.is_empty())
}

/// The number of the first game that is a family of heap games.
pub fn heap_family(problem: &Problem) -> Option<usize> {
    problem.games.iter().position(|game| game.ruleset.arity() == 1 && game.ruleset.free_numbers() > 0)
}

/// For a claim that names no modulus: the period of that family.
pub fn fitted_modulus(solver: &mut Solver, problem: &Problem) -> Result<Option<Modulus>> {
    let Some(number) = heap_family(problem) else { return Ok(None) };
    let (game, parameters) = (&problem.games[number], problem.parameters(number));
    let (own, count) = (game.own_entries(), parameters.len());
    if !(1..=MOST_PARAMETERS).contains(&count) || parameters.iter().map(|it| it.0).ne(own..game.rules.arity) {
        return Ok(None);
    }
    let asks_for_values = |(callee, _): (Callee, Term)| callee == Callee::Rewritten { game: number, is_outcome: false };
    let measure = if problem.claims.iter().flat_map(Claim::calls).any(asks_for_values) {
        Measure::Grundy(None)
    } else {
        Measure::Outcome
    };
    let bounds = [vec![0; own], vec![LARGEST_PARAMETER / count as i64; count]].concat();
    let small = |solver: &mut Solver| {
        let cells = cells_where(&game.invariant.unlabelled(), &bounds, &solver.budget)?;
        let member = |cell: &Vec<i64>| {
            let ruleset = game.ruleset.member(&written(&game.written[1..], cell)?);
            Member::of(solver, cell[own..].to_vec(), &ruleset, measure)
        };
        cells.iter().map(member).collect::<Result<Vec<_>>>()
    };
    // The claim may not ask about the positions at which this fails, or play does not end.
    let Some(members) = tentatively(solver, STEPS_FOR_MEMBERS, |solver| Ok(small(solver)?))? else { return Ok(None) };
    let in_claim = |period: Linear| Linear::of(&period.term().renamed(&|place| parameters[place].1));
    Ok(common_period(&members).and_then(in_claim).map(|linear| Modulus { linear, entries: vec![(number, 0)] }))
}
