//! Owns compiled code, and is the only place that calls it.

#![allow(unsafe_code)]

use std::ops::RangeInclusive;
use std::panic::resume_unwind;

use super::callback::{Context, FUEL, RawView, Shared};
use super::emit::{Emitter, Lifetime, Memory};
use super::interface::{Exit, Runtime};
use crate::backend::{Backend, Executable, Runs};
use crate::base::Result;
use crate::shape::{Callee, Interval};

/// What a run costs besides the turns of its loops.
const STEPS_A_RUN: u64 = 16;

/// Code, with the memory whose addresses it holds.
pub struct Program {
    code: Executable,
    arity: usize,
    /// What the code assumes of its inputs, by their places.
    assumed: Vec<(usize, RangeInclusive<i64>)>,
    callees: Vec<Callee>,
    lifetime: Lifetime,
    _memory: Memory,
}

impl Program {
    /// The inputs are the first variables.
    pub fn compile(
        backend: &Backend,
        name: &str,
        inputs: Vec<Interval>,
        variables: usize,
        lifetime: Lifetime,
        body: impl FnOnce(&mut Emitter),
    ) -> Option<Program> {
        let mut emitter = Emitter::new(name, &inputs, variables, lifetime);
        body(&mut emitter);
        (!emitter.is_abandoned).then_some(())?;
        let (module, parts) = emitter.finish();
        let machine_words =
            |range: &Interval| range.low.max(i64::MIN.into()) as i64..=range.high.min(i64::MAX.into()) as i64;
        let runs = if lifetime == Lifetime::Short { Runs::Short } else { Runs::Long };
        Some(Program {
            code: backend.compile(module, parts.memory.regions(), runs)?,
            arity: inputs.len(),
            assumed: inputs
                .iter()
                .map(machine_words)
                .enumerate()
                .filter(|(_, its)| *its != (i64::MIN..=i64::MAX))
                .collect(),
            callees: parts.callees,
            lifetime,
            _memory: parts.memory,
        })
    }

    pub fn makes_calls(&self) -> bool {
        !self.callees.is_empty()
    }

    /// Gives the exit and the result of code that fills no table.
    #[inline]
    pub fn run(&self, inputs: &[i64], runtime: &mut dyn Runtime) -> Result<(Exit, i64)> {
        // SAFETY: only a kernel reads the addresses in `Shared`.
        unsafe { self.run_with(Shared::default(), inputs, runtime) }
    }

    /// # Safety
    /// The cells up to `end` and the rows of stamps in `shared` are as the code was compiled for.
    #[inline(always)]
    pub unsafe fn run_with(&self, shared: Shared, inputs: &[i64], runtime: &mut dyn Runtime) -> Result<(Exit, i64)> {
        if inputs.len() != self.arity || !self.assumed.iter().all(|(place, range)| range.contains(&inputs[*place])) {
            return Ok((Exit::GaveUp, 0));
        }
        let mut context = Context { shared, runtime, callees: &self.callees, views: vec![], polls: 0, failure: None };
        if self.lifetime != Lifetime::Short {
            context.views.resize(self.callees.len(), RawView::default());
            context.refresh_views();
        }
        // SAFETY: the code reads the inputs, whose number was just checked, its own lists, and tables only at indices
        // that it compares with `filled` or `end`. It writes only `Shared`, and the stamps at codes that are masked
        // or narrow enough. It also writes its scratch words after a call, which no thread but the interpreter's makes.
        let exit = unsafe { self.code.run(&raw mut context as i64, inputs.as_ptr() as i64) };
        if let Some(failure) = context.failure {
            return Err(failure.unwrap_or_else(|panic| resume_unwind(panic)));
        }
        let burnt = (self.lifetime.fuel() - context.shared.fuel.max(0)) as u64;
        if burnt > 0 {
            context.runtime.budget().spend(burnt as usize)?;
        }
        self.code.count(STEPS_A_RUN + burnt + context.polls * FUEL as u64);
        let exit = [Exit::Done, Exit::Stopped, Exit::GaveUp, Exit::Escaped][exit as usize];
        Ok((exit, if exit == Exit::GaveUp { context.shared.reached } else { context.shared.result }))
    }
}
