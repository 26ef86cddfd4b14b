//! Programs for one term, and for the cases of a loop nest.

use std::mem::offset_of;

use super::callback::{EMIT, Shared};
use super::program::Program;
use crate::backend::Backend;
use crate::base::Result;
use crate::jit::interface::{Exit, Runtime};
use crate::shape::{self, Interval, Step, Term};

/// Computes one integer.
pub struct Scalar(Program);

impl Scalar {
    /// Without inputs it is a whole query.
    pub fn compile(backend: &Backend, term: &Term, inputs: Vec<Interval>, variables: usize) -> Option<Scalar> {
        let is_query = inputs.is_empty();
        let program = Program::compile(backend, "term", inputs, variables, is_query, |emitter| {
            let value = emitter.term(term);
            emitter.put(offset_of!(Shared, result), value);
        });
        program.map(Scalar)
    }

    #[inline]
    pub fn run(&self, inputs: &[i64], runtime: &mut dyn Runtime) -> Result<Option<i64>> {
        self.0.run(inputs, runtime).map(|(exit, result)| (exit == Exit::Done).then_some(result))
    }
}

/// Emits a row for each case of some nests: the nest's index, then its terms.
pub struct Selection(Program);

impl Selection {
    pub fn compile(backend: &Backend, nests: &[(Vec<Step>, Vec<Term>)], variables: usize) -> Option<Selection> {
        let flat: Vec<_> = nests.iter().map(|(steps, _)| &steps[..]).zip(0..).collect();
        let program = Program::compile(backend, "cases", vec![], variables, true, |emitter| {
            emitter.nests(&shape::join(&flat), &|emitter, &index: &usize, _| {
                let row = [vec![emitter.constant(index as i64)], emitter.terms(&nests[index].1)].concat();
                emitter.request(EMIT, &row);
            });
        });
        program.map(Selection)
    }

    pub fn run(&self, runtime: &mut dyn Runtime) -> Result<Exit> {
        Ok(self.0.run(&[], runtime)?.0)
    }
}
