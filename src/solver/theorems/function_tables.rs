//! A function of natural numbers, the table of its first values, and the formulas that fit that.

use super::formulas::{STEPS_TO_GUESS, conditions};
use super::samples::cube;
use crate::base::{Error, Fault, Name, Result, Span, words};
use crate::interp::{self, Arguments};
use crate::lower::{self, Mapping};
use crate::prove::{self, Formula, attempted, within};
use crate::shape::{Claim, ENDLESS, Step, Term, Var};
use crate::solver::state::Solver;
use crate::value::Value;

const MOST_ARGUMENTS: usize = 4;
/// Without `limit:`, a table stops growing once it has taken so many steps.
const STEPS_FOR_A_TABLE: u64 = 100_000_000;
/// Sums and products of larger values could overflow.
pub const LARGEST_VALUE: u64 = 1 << 40;
/// Shorter lists fit too many formulas that have cases or pieces.
const SHORTEST_PATTERN: usize = 16;

pub struct Function<'v> {
    pub value: &'v Value,
    pub names: Vec<Name>,
    pub source: Option<Span>,
}

/// The values of a function on a cube that starts at 0, less the cells where it raises an error.
pub struct Table {
    pub side: i64,
    pub rows: Vec<(Vec<i64>, Value)>,
}

impl<'v> Function<'v> {
    pub fn of(value: &'v Value) -> Result<Option<Function<'v>>> {
        let (owner, function) = match value {
            Value::Closure(closure) => (&closure.owner, &*closure.function),
            Value::Definition(linked) if let Some(function) = linked.function() => (linked, function),
            Value::Builtin(builtin) if builtin.entry().arity.contains(&1) => {
                return Ok(Some(Function { value, names: vec!["n".into()], source: None }));
            }
            _ => return Ok(None),
        };
        let names = Vec::from_iter(function.parameters.iter().map(|&slot| owner.unit.slots[slot].clone()));
        if !(1..=MOST_ARGUMENTS).contains(&names.len()) {
            return Err(Error::new(format!("{} takes {}", value.brief(), words::plural(names.len(), "argument")))
                .hint(format!("give a function of one to {MOST_ARGUMENTS} natural numbers, as in `n => f(n, 3)`")));
        }
        Ok(Some(Function { value, names, source: Some(function.body.span) }))
    }

    pub fn names(&self) -> Vec<&str> {
        self.names.iter().map(|name| &**name).collect()
    }

    /// An error shows the case in which it arose.
    pub fn at(&self, solver: &mut Solver, cell: &[i64]) -> Result<Value> {
        let arguments = Arguments { unnamed: cell.iter().copied().map(Value::Int).collect(), ..Arguments::default() };
        solver.budget.spend(16)?;
        interp::apply(solver, self.value, arguments)
            .map_err(|error| error.note(format!("in the case {}", self.case(cell))))
    }

    pub fn case(&self, cell: &[i64]) -> String {
        words::join(self.names.iter().zip(cell).map(|(name, value)| format!("{name} = {value}")), ", ")
    }

    pub fn mapping(&self, solver: &mut Solver) -> Result<Option<(Mapping, Var)>> {
        lower::mapping(solver, self.value, self.names.len())
    }

    /// That something holds for all natural arguments.
    pub fn claim(&self, holds: Term, free: Var) -> Claim {
        let steps =
            (0..self.names.len()).map(|var| Step::Range { var, first: Term::Const(0), last: ENDLESS }).collect();
        Claim {
            steps,
            holds,
            free,
            powers: vec![],
            names: self.names.iter().cloned().enumerate().collect(),
            bound: vec![],
        }
    }

    /// The tables double until they have this side, take too long, or have values too large to fit.
    pub fn table(&self, solver: &mut Solver, last_side: i64, is_limited: bool) -> Result<Table> {
        let (mut table, mut failed) = (Table { side: 0, rows: vec![] }, None);
        while table.side < last_side && table.rows.iter().all(|row| !matches!(row.1, Value::Ruleset(_))) {
            let side = (2 * table.side).clamp(4.min(last_side), last_side);
            let trial =
                solver.budget.begin_trial(if is_limited || table.side == 0 { u64::MAX } else { STEPS_FOR_A_TABLE });
            let mut rows = vec![];
            let done = cube(self.names.len(), side).filter(|cell| cell.iter().any(|&n| n >= table.side)).try_for_each(
                |cell| {
                    match self.at(solver, &cell) {
                        Err(error) if error.ends_the_run() || error.fault == Fault::Size => return Err(error),
                        Err(error) => _ = failed.get_or_insert((cell, error)),
                        Ok(value) => rows.push((cell, value)),
                    }
                    Ok(())
                },
            );
            solver.budget.end_trial(trial)?;
            match done {
                Err(error) if table.side == 0 || !matches!(error.fault, Fault::Allowance | Fault::Size) => {
                    return Err(error);
                }
                Ok(()) if table.side == 0 || !rows.iter().any(|row| is_huge(&row.1)) => table.rows.extend(rows),
                _ => break,
            }
            table.side = side;
        }
        table.rows.sort_by(|a, b| a.0.cmp(&b.0));
        match (failed, table.rows.first()) {
            (Some((_, error)), None) => return Err(error),
            (Some((cell, error)), Some((_, value))) if !matches!(value, Value::Ruleset(_)) => {
                let (name, case) = (self.value.brief(), self.case(&cell));
                solver.notes.insert(format!(
                    "the cases in which {name} raises an error are left out, such as {case}: {}",
                    error.message
                ));
            }
            _ => {}
        }
        Ok(table)
    }
}

fn is_huge(value: &Value) -> bool {
    value.is_integer() && value.small().is_none_or(|n| n.unsigned_abs() > LARGEST_VALUE)
}

impl Table {
    pub fn truths(&self) -> Result<Vec<(Vec<i64>, bool)>> {
        let truth = |(cell, value): &(Vec<i64>, Value)| match value {
            Value::Bool(truth) => Ok((cell.clone(), *truth)),
            _ => Err(value
                .is_not("true or false, as an automaton accepts a set")
                .hint("compare the value, as in `n => f(n) == 0`; `guess` finds a formula for integers")),
        };
        self.rows.iter().map(truth).collect()
    }

    /// Those that fit the whole table, the best first.
    pub fn formulas(&self, names: &[&str], solver: &Solver) -> Result<Vec<Formula>> {
        let budget = &solver.budget;
        if let Ok(truths) = self.truths() {
            return conditions(names, self.side - 1, &truths, budget);
        } else if let Some((_, other)) = self.rows.iter().find(|row| !row.1.is_integer()) {
            let wanted = "values that are all integers or all booleans";
            return Err(other
                .is_not(wanted)
                .hint("compare an outcome, as in `n => outcome(G(n)) == P`, and round a fraction"));
        } else if self.rows.iter().any(|row| is_huge(&row.1)) {
            return Ok(vec![]);
        }
        let rows = Vec::from_iter(self.rows.iter().filter_map(|(cell, value)| Some((cell.clone(), value.small()?))));
        // Pieces fit any few values, so they must foresee the last.
        let seen =
            Vec::from_iter(rows.iter().filter(|row| row.0.iter().all(|&n| n < self.side - self.side / 4)).cloned());
        let fits = |formula: &Formula| rows.iter().all(|(cell, value)| formula.holds_at(cell, *value));
        let mut formulas = vec![];
        if rows.len() >= SHORTEST_PATTERN {
            let found = attempted(within(STEPS_TO_GUESS, budget, || Ok(prove::guess_values(names, &seen, budget)?)))?;
            formulas.extend(found.flatten().filter(fits));
        }
        for degree in [1, 2] {
            formulas.extend(prove::guess_polynomial(names, &rows, degree, budget)?);
        }
        formulas.sort_by_key(|formula| formula.text.len());
        formulas.dedup_by(|a, b| a.text == b.text);
        Ok(formulas)
    }
}
