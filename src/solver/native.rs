//! Serves native code: its calls, its questions and the rows that it emits.

use super::request::{Answer, Request, Want};
use super::state::Solver;
use crate::algorithms::search::Halt;
use crate::base::{Budget, Flow, Result};
use crate::builtin::Builtin;
use crate::interp::{self, Arguments, Host};
use crate::jit::{Runtime, View};
use crate::shape::Callee;
use crate::theory::Player;
use crate::value::{Coords, Ruleset, Value};

/// Where play may have no end, the code waits no longer than this for a Grundy value.
const POSITIONS_FOR_A_CALL: usize = 100_000;

/// An error in a piece of work that may not be needed only makes that piece unknown.
pub fn tolerated<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if error.ends_the_run() { Err(error) } else { Ok(None) })
}

pub struct Server<'a> {
    pub solver: &'a mut Solver,
    pub emit: &'a mut dyn FnMut(&mut Solver, &[i64]) -> Result<Flow>,
}

impl Runtime for Server<'_> {
    fn budget(&self) -> &Budget {
        &self.solver.budget
    }

    fn call(&mut self, callee: &Callee, arguments: &[i64]) -> Result<Option<i64>> {
        let solver = &mut *self.solver;
        let result = match callee {
            Callee::Function { function, .. } => {
                interp::with_own_chain(solver, |host| interp::apply(host, function, integers(arguments)))
            }
            Callee::Grundy(ruleset) => ask_at(solver, Builtin::Grundy, ruleset, arguments),
            Callee::Outcome(ruleset) => ask_at(solver, Builtin::Outcome, ruleset, arguments),
            Callee::Remoteness(ruleset) => ask_at(solver, Builtin::Remoteness, ruleset, arguments),
            Callee::Score(ruleset, starter) => score_at(solver, ruleset, *starter, arguments),
            Callee::Recursion
            | Callee::Digital(_)
            | Callee::Starter(..)
            | Callee::Rewritten { .. }
            | Callee::Label(_) => return Ok(None),
        };
        Ok(match (tolerated(result)?, callee) {
            (Some(Value::Bool(truth)), Callee::Function { is_bool: true, .. }) => Some(truth.into()),
            (
                Some(Value::Int(n)),
                Callee::Function { is_bool: false, .. } | Callee::Grundy(_) | Callee::Remoteness(_) | Callee::Score(..),
            ) => Some(n),
            (Some(Value::Outcome(outcome)), Callee::Outcome(_)) => Some(outcome as i64),
            _ => None,
        })
    }

    fn view(&mut self, callee: &Callee) -> Option<View<'_>> {
        let (ruleset, want) = match callee {
            Callee::Grundy(ruleset) => (ruleset, Want::Grundy),
            Callee::Outcome(ruleset) => (ruleset, Want::Outcome),
            Callee::Remoteness(ruleset) => (ruleset, Want::Remoteness),
            Callee::Score(ruleset, starter) => (ruleset, Want::Score(*starter)),
            _ => return None,
        };
        let index = self.solver.rulesets.find(ruleset)?;
        self.solver.rulesets.entries[index]
            .engines
            .idle()
            .filter_map(|engine| engine.view(want))
            .max_by_key(|view| view.filled)
    }

    fn emit(&mut self, row: &[i64]) -> Result<Flow> {
        (self.emit)(self.solver, row)
    }

    fn host(&mut self) -> Option<&mut dyn Host> {
        Some(self.solver)
    }
}

fn integers(numbers: &[i64]) -> Arguments {
    Arguments { unnamed: numbers.iter().copied().map(Value::Int).collect(), ..Arguments::default() }
}

fn score_at(solver: &mut Solver, ruleset: &Ruleset, starter: Player, cell: &[i64]) -> Result<Value> {
    let game = interp::apply(solver, &Value::Ruleset(ruleset.clone()), integers(cell))?.as_two_player()?;
    match solver.request(Request::new(Want::Score(starter), &game, None)) {
        Ok(Answer::Score(lead)) => Ok(lead.for_left(starter).into()),
        // If they differ, the question may need its `first:`, which the interpreter knows.
        Ok(Answer::Scores(leads)) if ruleset.rules().is_partizan || leads[0] == leads[1] => {
            Ok(leads[starter as usize].clone().for_left(starter).into())
        }
        Err(Halt::Error(error)) => Err(error),
        _ => Ok(Value::None),
    }
}

fn ask_at(solver: &mut Solver, question: Builtin, ruleset: &Ruleset, cell: &[i64]) -> Result<Value> {
    if let Some(known) = solver.look_up(question, ruleset, cell) {
        return Ok(known);
    }
    let written =
        Value::Ruleset(if ruleset.lengths().is_empty() { ruleset.clone() } else { ruleset.flattened(vec![]) });
    let game = interp::apply(
        solver,
        &written,
        Arguments { unnamed: ruleset.coords_at(cell).into_iter().collect(), ..Arguments::default() },
    )?;
    // No engine refuses the misère Grundy value of a partizan game; the question does.
    if question != Builtin::Grundy || (ruleset.is_misere() && ruleset.rules().is_partizan) {
        return solver.ask(question, &Arguments { unnamed: smallvec::smallvec![game], ..Arguments::default() });
    }
    // The code also asks this for the outcome of a sum, which may have an answer where this has none.
    let limit = (!solver.shape(ruleset)?.ends()).then_some(POSITIONS_FOR_A_CALL);
    match solver.request(Request::new(Want::Grundy, &game.as_unscored()?, limit)) {
        Ok(Answer::Grundy(value)) => Ok(value),
        Err(Halt::Error(error)) => Err(error),
        _ => Ok(Value::None),
    }
}

pub fn cell_coords(cell: &[i64]) -> Coords {
    cell.iter().copied().map(Value::Int).collect()
}
