//! Owns compiled code, and is the only place that calls it.

#![allow(unsafe_code)]

use std::panic::resume_unwind;
use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, types::I64};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;

use super::callback::{Context, FUEL, FUEL_WITHOUT_POLLS, RawView, Shared};
use super::emit::{Emitter, Memory};
use crate::base::Result;
use crate::jit::interface::{Exit, Runtime};
use crate::shape::{Callee, Interval};

type Entry = unsafe extern "C" fn(*mut Shared, *const i64) -> i64;

pub struct Program {
    /// Never locked: the mutex only lets threads share the program.
    module: Mutex<Option<JITModule>>,
    entry: Entry,
    /// What the code assumes of its inputs.
    inputs: Vec<Interval>,
    callees: Vec<Callee>,
    is_query: bool,
    _memory: Memory,
}

impl Program {
    /// A query runs long: it polls the budget and reads the tables directly. Other code is for one position.
    /// The inputs are the first variables. None where Cranelift has no back end, or the system allows no new code.
    pub fn compile(
        inputs: Vec<Interval>,
        variables: usize,
        is_query: bool,
        body: impl FnOnce(&mut Emitter),
    ) -> Option<Program> {
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [("opt_level", "speed"), ("is_pic", "false"), ("enable_verifier", verifies)] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        (isa.pointer_type() == I64).then_some(())?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params = vec![AbiParam::new(I64); 2];
        context.func.signature.returns = vec![AbiParam::new(I64)];
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let mut emitter =
            Emitter::new(FunctionBuilder::new(&mut context.func, &mut scratch), &inputs, variables, is_query);
        body(&mut emitter);
        (!emitter.is_abandoned).then_some(())?;
        let (callees, memory) = emitter.finish(module.target_config());
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok().and_then(|()| module.finalize_definitions().ok())?;
        // SAFETY: the function was declared with this signature, in the platform's calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Some(Program { module: Mutex::new(Some(module)), entry, inputs, callees, is_query, _memory: memory })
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
        if inputs.len() != self.inputs.len()
            || !inputs.iter().zip(&self.inputs).all(|(&input, range)| range.has(input.into()))
        {
            return Ok((Exit::GaveUp, 0));
        }
        let fuel = if self.is_query { FUEL } else { FUEL_WITHOUT_POLLS };
        let mut context = Context { shared, runtime, callees: &self.callees, views: vec![], failure: None };
        if self.is_query {
            context.views.resize(self.callees.len(), RawView::default());
            context.refresh_views();
        }
        // SAFETY: the code reads the inputs, whose number was just checked, its own lists, and tables only at indices
        // that it compares with `filled` or `end`. It writes only `Shared`, and the stamps at codes that are masked
        // or narrow enough. It also writes its scratch words after a call, which no thread but the interpreter's makes.
        let exit = unsafe { (self.entry)((&raw mut context).cast(), inputs.as_ptr()) };
        if let Some(failure) = context.failure {
            return Err(failure.unwrap_or_else(|panic| resume_unwind(panic)));
        }
        context.runtime.budget().spend((fuel - context.shared.fuel.max(0)) as usize)?;
        let exit = [Exit::Done, Exit::Stopped, Exit::GaveUp, Exit::Escaped][exit as usize];
        Ok((exit, if exit == Exit::GaveUp { context.shared.reached } else { context.shared.result }))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: the code runs only during `run`, which borrows the program.
            unsafe { module.free_memory() }
        }
    }
}
