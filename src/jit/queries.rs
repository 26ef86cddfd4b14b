//! Programs for one term, and for the cases of a loop nest.

use std::mem::offset_of;

use super::callback::{EMIT, Shared};
use super::emit::Lifetime;
use super::program::Program;
use crate::backend::Backend;
use crate::base::Result;
use crate::jit::interface::{Exit, Runtime};
use crate::shape::{Interval, Step, Term};

/// Computes one integer.
pub struct Scalar(Program);

impl Scalar {
    pub fn compile(backend: &Backend, term: &Term, inputs: Vec<Interval>, variables: usize) -> Option<Scalar> {
        let program = Program::compile(backend, "term", inputs, variables, Lifetime::Short, |emitter| {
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

/// Emits the value of a term in each case of some steps.
pub struct Selection(Program);

impl Selection {
    pub fn compile(backend: &Backend, steps: &[Step], term: &Term, variables: usize) -> Option<Selection> {
        let program = Program::compile(backend, "cases", vec![], variables, Lifetime::Once, |emitter| {
            emitter.nest(steps, &mut |emitter, _| {
                let value = emitter.term(term);
                emitter.request(EMIT, &[value]);
            });
        });
        program.map(Selection)
    }

    pub fn run(&self, runtime: &mut dyn Runtime) -> Result<Exit> {
        Ok(self.0.run(&[], runtime)?.0)
    }
}
