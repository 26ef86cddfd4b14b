//! Looks for a counterexample case by case, in native code, when the prover has no verdict.

use super::claims::Case;
use crate::backend::Backend;
use crate::base::{Fault, Flow, Result};
use crate::jit::Scalar;
use crate::shape::{Callee, Claim, FoldKind, Interval, Op, Step, Term, Var};
use crate::solver::native::Server;
use crate::solver::state::Solver;

/// The search ends with the first box past either of these.
const MOST_CASES: usize = 1 << 26;
const STEPS: u64 = 200_000_000;
/// What a false case adds to the count of the cases.
const FALSE: i64 = 1 << 32;

pub enum Search {
    /// So many cases hold, which are all whose endless variables are at most the bound.
    Holds { bound: i64, cases: usize },
    /// The least counterexample, as in a [`Decision`](super::Decision).
    Refuted(usize, Case),
}

/// The least and the greatest value of each loop's variable.
type Ranges = Vec<[i64; 2]>;

/// Counts the cases of one nest within ranges.
struct Counter {
    code: Scalar,
    variables: Vec<Var>,
    /// The places of the endless ones among those.
    endless: Vec<usize>,
}

impl Counter {
    fn of(backend: &Backend, claim: &Claim) -> Option<Counter> {
        // Each member of a family would get a table of its own.
        let is_family = |callee: &Callee| matches!(callee, Callee::Grundy(its) | Callee::Outcome(its) | Callee::Remoteness(its) | Callee::Score(its, _) if !its.free().is_empty());
        if claim.calls().iter().any(|(callee, _)| is_family(callee) || matches!(callee, Callee::Starter(..))) {
            return None;
        }
        let (variables, inputs) = (claim.variables(), 2 * claim.variables().len());
        let mut ends = (0..inputs).step_by(2).map(|input| [Term::Var(input), Term::Var(input + 1)]);
        let mut steps = vec![];
        for step in claim.steps.iter().map(|step| step.renumbered(inputs)) {
            match (step.loop_variable().and_then(|_| ends.next()), step) {
                (Some([low, high]), Step::Range { var, first, last }) => {
                    steps.push(Step::Range { var, first: first.apply(Op::Max, low), last: last.apply(Op::Min, high) });
                }
                (Some([low, high]), step @ Step::Among(var, _)) => {
                    steps.extend([step, Step::If(low.at_most(Term::Var(var)).and(Term::Var(var).at_most(high)))]);
                }
                (_, step) => steps.push(step),
            }
        }
        let count = Term::Fold(
            FoldKind::Sum,
            (steps, claim.holds.renumbered(inputs).choose(Term::Const(1), Term::Const(FALSE))).into(),
        );
        let code =
            Scalar::compile(backend, &count, vec![Interval::new(0, i64::MAX.into()); inputs], inputs + claim.free)?;
        let endless = claim.endless_variables();
        Some(Counter {
            code,
            endless: (0..variables.len()).filter(|&at| endless.contains(&variables[at])).collect(),
            variables,
        })
    }

    /// None if the code gives up.
    fn count(&self, solver: &mut Solver, ranges: &Ranges) -> Result<Option<i64>> {
        self.code.run(ranges.as_flattened(), &mut Server { solver, emit: &mut |_, _| Ok(Flow::Continue) })
    }

    /// Disjoint boxes for the cases whose largest endless variable is in a range.
    fn shell(&self, [low, high]: [i64; 2]) -> Vec<Ranges> {
        let part = |first: usize| {
            let mut ranges = vec![[0, i64::MAX]; self.variables.len()];
            for &place in &self.endless {
                ranges[place] = if place < first { [0, low - 1] } else { [if place == first { low } else { 0 }, high] };
            }
            ranges
        };
        self.endless
            .iter()
            .map(|&first| part(first))
            .filter(|ranges| ranges.iter().all(|[low, high]| low <= high))
            .collect()
    }

    /// The first false case in a box that has one: by the endless variables, then by the others.
    fn first_false(&self, solver: &mut Solver, mut ranges: Ranges) -> Result<Option<Vec<i64>>> {
        let others = (0..ranges.len()).filter(|place| !self.endless.contains(place));
        for place in self.endless.iter().copied().chain(others) {
            let whole = ranges[place];
            let found = first_where(whole, |part| {
                ranges[place] = part;
                Ok(self.count(solver, &ranges)?.map(|count| count >= FALSE))
            })?;
            let Some(value) = found else { return Ok(None) };
            ranges[place] = [value; 2];
        }
        Ok(Some(ranges.iter().map(|range| range[0]).collect()))
    }
}

/// Bisects a range that has something, for its first number that has.
fn first_where(
    [mut low, mut high]: [i64; 2],
    mut has: impl FnMut([i64; 2]) -> Result<Option<bool>>,
) -> Result<Option<i64>> {
    while low < high {
        let middle = low.midpoint(high);
        match has([low, middle])? {
            Some(true) => high = middle,
            Some(false) => low = middle + 1,
            None => return Ok(None),
        }
    }
    Ok(Some(low))
}

fn count_shell(solver: &mut Solver, counters: &[Counter], range: [i64; 2]) -> Result<Option<i64>> {
    let mut total = Some(0i64);
    for (counter, ranges) in
        counters.iter().flat_map(|its| its.shell(range).into_iter().map(move |ranges| (its, ranges)))
    {
        total = total.zip(counter.count(solver, &ranges)?).map(|(total, more)| total.saturating_add(more));
    }
    Ok(total)
}

fn least_false(solver: &mut Solver, counters: &[Counter], range: [i64; 2]) -> Result<Option<Search>> {
    let has_false = |part| Ok(count_shell(solver, counters, part)?.map(|count| count >= FALSE));
    let Some(largest) = first_where(range, has_false)? else { return Ok(None) };
    let mut found = vec![];
    for (index, counter) in counters.iter().enumerate() {
        for ranges in counter.shell([largest; 2]) {
            if counter.count(solver, &ranges)? >= Some(FALSE)
                && let Some(values) = counter.first_false(solver, ranges)?
            {
                found.push((Vec::from_iter(counter.endless.iter().map(|&place| values[place])), index, values));
            }
        }
    }
    let case = |index: usize, values: Vec<i64>| {
        counters[index].variables.iter().copied().zip(values.into_iter().map(Into::into)).collect()
    };
    Ok(found.into_iter().min().map(|(_, index, values)| Search::Refuted(index, case(index, values))))
}

/// None if native code can check no case.
pub fn search_cases(solver: &mut Solver, claims: &[Claim]) -> Result<Option<Search>> {
    let counters: Option<Vec<_>> = claims
        .iter()
        .map(|claim| {
            Counter::of(&solver.jit.backend, &claim.mapped(&Term::unlabelled)).filter(|its| !its.endless.is_empty())
        })
        .collect();
    let Some(counters) = counters.filter(|_| !solver.is_plain) else { return Ok(None) };
    let (mut checked, mut range, mut cases, mut has_false) = (None, [0, 0], 0, false);
    let trial = solver.budget.begin_trial(STEPS);
    let ended = loop {
        match count_shell(solver, &counters, range) {
            Ok(Some(count @ ..FALSE)) => cases += count as usize,
            other => {
                has_false = matches!(other, Ok(Some(_)));
                break other.map(drop);
            }
        }
        checked = Some(Search::Holds { bound: range[1], cases });
        if cases >= MOST_CASES || range[1] >= MOST_CASES as i64 {
            break Ok(());
        }
        range = [range[1] + 1, range[1] + 1 + range[1] / 8];
    };
    solver.budget.end_trial(trial)?;
    match ended {
        Err(error) if !matches!(error.fault, Fault::Allowance | Fault::Size) => Err(error),
        _ if has_false => Ok(least_false(solver, &counters, range)?.or(checked)),
        _ => Ok(checked),
    }
}
