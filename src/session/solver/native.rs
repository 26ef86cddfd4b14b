//! Runs query loops and the moves of a search as native code, and serves that code.

use std::rc::Rc;

use super::Solver;
use super::assess::Assessment;
use super::dense::Question;
use super::engines::{Engine, UNROLL};
use super::stats::Report;
use crate::base::{Budget, Flow, Result};
use crate::builtin::Builtin;
use crate::interp::{self, Arguments, CaseTaker, Goal, Host};
use crate::ir::Step;
use crate::jit::{Exit, Generator, Runtime, Scalar, Selection, View};
use crate::shape::{self, Answer, Callee, Query, Rules};
use crate::solve::search::Halt;
use crate::value::{Linked, Position, Ruleset, Value};

/// A search has this many positions interpreted before its moves are compiled.
const POSITIONS_BEFORE_COMPILING: u64 = 500;
const MAX_ENTRIES: usize = 64;
/// A game whose lists take more lengths than this is left to the interpreter.
const MAX_GENERATORS: usize = 16;
/// Where play may have no end, the code waits no longer than this for a Grundy value.
const POSITIONS_FOR_A_CALL: usize = 100_000;

/// An error in a piece of work that may not be needed only makes that piece unknown.
pub fn tolerated<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if error.ends_the_run() { Err(error) } else { Ok(None) })
}

/// Compiled moves, with the lengths of a position's coordinates and its integers.
type Prepared = (Rc<Generator>, Vec<usize>, Vec<i64>);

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
            Callee::Function { function, .. } => interp::apply(solver, function, integers(arguments)),
            Callee::Grundy(ruleset) => solver.ask_at(Builtin::Grundy, ruleset, arguments),
            Callee::Outcome(ruleset) => solver.ask_at(Builtin::Outcome, ruleset, arguments),
        };
        Ok(match (tolerated(result)?, callee) {
            (Some(Value::Bool(truth)), Callee::Function { is_bool: true, .. }) => Some(truth.into()),
            (Some(Value::Int(n)), Callee::Function { is_bool: false, .. } | Callee::Grundy(_)) => Some(n),
            (Some(Value::Outcome(outcome)), Callee::Outcome(_)) => Some(outcome as i64),
            _ => None,
        })
    }

    fn view(&mut self, callee: &Callee) -> Option<View<'_>> {
        let (ruleset, question) = match callee {
            Callee::Grundy(ruleset) => (ruleset, Question::Grundy),
            Callee::Outcome(ruleset) => (ruleset, Question::Outcome),
            Callee::Function { .. } => return None,
        };
        let index = self.solver.engines.find(ruleset)?;
        let Engine::Dense(dense) = &self.solver.engines[index].engine else { return None };
        let table = dense.table(question).or(dense.table(Question::Grundy))?;
        Some(View {
            codes: table.codes(),
            filled: table.len(),
            sides: &table.layout().sides,
            strides: &table.layout().strides,
        })
    }

    fn emit(&mut self, row: &[i64]) -> Result<Flow> {
        (self.emit)(self.solver, row)
    }
}

fn integers(numbers: &[i64]) -> Arguments {
    Arguments { unnamed: numbers.iter().copied().map(Value::Int).collect(), named: vec![] }
}

impl Solver {
    fn ask_at(&mut self, question: Builtin, ruleset: &Ruleset, cell: &[i64]) -> Result<Value> {
        if let Some(known) = self.look_up(question, ruleset, cell) {
            return Ok(known);
        }
        let game = interp::apply(self, &Value::Ruleset(ruleset.clone()), integers(cell))?.as_contest()?;
        if question == Builtin::Outcome {
            return self.outcome(&game, None).map(Value::Outcome);
        }
        // The code also asks this for the outcome of a sum, which may have an answer where this has none.
        let index = self.examined(ruleset)?;
        match self.try_grundy(&game, if self.engines[index].ends { usize::MAX } else { POSITIONS_FOR_A_CALL }) {
            Ok(Assessment::Grundy(value)) => Ok(value),
            Ok(Assessment::MisereGrundy(value)) => Ok(value.into()),
            Err(Halt::Error(error)) => Err(error),
            _ => Ok(Value::None),
        }
    }

    /// None if the interpreter must go on. Else the goal's total, or `none` after its cases.
    pub(super) fn run_query(
        &mut self,
        owner: &Linked,
        slots: &[Value],
        steps: &[Step],
        goal: Goal,
        take: CaseTaker,
    ) -> Result<Option<Value>> {
        let exprs = || steps.iter().flat_map(Step::exprs);
        let Some(span) = exprs().next().zip(exprs().last()).map(|(first, last)| first.span.to(last.span)) else {
            return Ok(None);
        };
        if self.plain || self.interpreted_loops.contains(&(owner.id, span)) {
            return Ok(None);
        }
        let query = Query::of(self, owner, slots, steps, goal, span)?;
        let done = match &query {
            Ok(Query { variables, answer: Answer::Total { term, is_bool } }) => {
                match Scalar::compile(term, vec![], *variables) {
                    Some(code) => code
                        .run(&[], &mut Server { solver: self, emit: &mut |_, _| Ok(Flow::Continue) })?
                        .map(|total| if *is_bool { Value::Bool(total != 0) } else { Value::Int(total) }),
                    None => None,
                }
            }
            Ok(Query { variables, answer: Answer::Cases(nests, templates) }) => {
                let mut slots = slots.to_vec();
                let mut emit = |solver: &mut Solver, row: &[i64]| {
                    templates[row[0] as usize].fill(&row[1..], &mut slots);
                    take(solver, &mut slots)
                };
                let exit = Selection::compile(nests, *variables)
                    .map(|code| code.run(&mut Server { solver: self, emit: &mut emit }));
                matches!(exit.transpose()?, Some(Exit::Done | Exit::Stopped)).then_some(Value::None)
            }
            Err(_) => None,
        };
        if done.is_none() {
            self.interpreted_loops.insert((owner.id, span));
        }
        self.reports.push(Report::Loop { span, is_native: done.is_some(), obstacle: query.err() });
        Ok(done)
    }

    pub(super) fn generator(&mut self, index: usize, position: &Position) -> Result<Option<Prepared>> {
        let entry = &mut self.engines[index];
        entry.searched += 1;
        if self.plain || entry.searched < self.budget.threshold(POSITIONS_BEFORE_COMPILING) {
            return Ok(None);
        }
        let Some(cell) = shape::entries(&position.coords).filter(|cell| (1..=MAX_ENTRIES).contains(&cell.len())) else {
            return Ok(None);
        };
        let lengths = shape::lengths(&position.coords);
        if !entry.generators.contains_key(&lengths) && entry.generators.len() < MAX_GENERATORS {
            // A rule may ask about this very game while its constants are evaluated.
            entry.generators.insert(lengths.clone(), None);
            let rules = Rules::with_lengths(self, &position.ruleset, &lengths, cell.len().max(UNROLL))?;
            let entry = &mut self.engines[index];
            entry.obstacle = entry.obstacle.or(rules.as_ref().and_then(Rules::out_of_reach));
            entry.generators.insert(lengths.clone(), rules.as_ref().and_then(Generator::compile).map(Rc::new));
        }
        Ok(self.engines[index].generators.get(&lengths).cloned().flatten().map(|code| (code, lengths, cell)))
    }
}
