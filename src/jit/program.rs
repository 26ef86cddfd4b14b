//! Owns compiled code, and is the only place where Rust and that code call each other.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, types::I64};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;

use super::emit::{Emitter, Memory};
use crate::base::{Budget, Error, Flow, Result};
use crate::shape::{Callee, Interval};

/// How many loop turns may pass between two polls of the budget.
pub const FUEL: i64 = 1 << 16;
/// How many turns code that never polls may take. Any call would cost its inner loops their registers.
pub const FUEL_WITHOUT_POLLS: i64 = 1 << 26;
/// What the code asks of [`serve`], besides a call by its index.
pub const POLL: i64 = -1;
pub const EMIT: i64 = -2;
pub const MAX_VIEW_ARITY: usize = 8;

/// How a run of the code ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// It found what it was looking for, or was told to stop.
    Stopped = 1,
    /// The interpreter must do this.
    GaveUp = 2,
    /// A move leads to a cell that the table does not have.
    Escaped = 3,
}

/// The cells of a table.
#[derive(Clone, Copy)]
pub enum Codes<'a> {
    /// Which cells are P-positions and, if not all are, which are positions at all.
    Bits(&'a [u64], Option<&'a [u64]>),
    /// In these, 0 is no position, 1 is unknown, and the Grundy values follow.
    Bytes(&'a [u8]),
    Halves(&'a [u16]),
    Words(&'a [u32]),
}

impl Codes<'_> {
    /// The bytes of a cell (0 for a bit), where the cells start, and how many there is room for.
    pub fn raw(self) -> (usize, *const u8, usize) {
        match self {
            Codes::Bits(lost, exists) => {
                (0, lost.as_ptr().cast(), 64 * exists.map_or(lost.len(), |e| e.len().min(lost.len())))
            }
            Codes::Bytes(codes) => (1, codes.as_ptr(), codes.len()),
            Codes::Halves(codes) => (2, codes.as_ptr().cast(), codes.len()),
            Codes::Words(codes) => (4, codes.as_ptr().cast(), codes.len()),
        }
    }
}

/// The filled part of a table, for the code to read directly.
pub struct View<'a> {
    pub codes: Codes<'a>,
    pub filled: usize,
    pub sides: &'a [usize],
    pub strides: &'a [usize],
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RawView {
    pub cells: usize,
    pub exists: usize,
    pub filled: usize,
    pub width: usize,
    pub sides: [usize; MAX_VIEW_ARITY],
    pub strides: [usize; MAX_VIEW_ARITY],
}

/// What the code needs from outside.
pub trait Runtime {
    fn budget(&self) -> &Budget;
    /// None if the result is an error or no machine integer.
    fn call(&mut self, callee: &Callee, arguments: &[i64]) -> Result<Option<i64>>;
    /// The table that answers a question. It must stay as it is until the next `call` or `emit`.
    fn view(&mut self, callee: &Callee) -> Option<View<'_>>;
    fn emit(&mut self, row: &[i64]) -> Result<Flow>;
}

/// The runtime of a thread that has no interpreter. Code that needs one gives up.
pub struct Unaided<'a>(pub &'a Budget);

impl Runtime for Unaided<'_> {
    fn budget(&self) -> &Budget {
        self.0
    }

    fn call(&mut self, _: &Callee, _: &[i64]) -> Result<Option<i64>> {
        Ok(None)
    }

    fn view(&mut self, _: &Callee) -> Option<View<'_>> {
        None
    }

    fn emit(&mut self, _: &[i64]) -> Result<Flow> {
        Ok(Flow::Stop)
    }
}

/// The memory that the code shares with Rust.
#[derive(Default)]
#[repr(C)]
pub struct Shared {
    pub fuel: i64,
    pub result: i64,
    pub views: usize,
    /// The table being filled, of which cells up to `end` may be read.
    pub cells: usize,
    pub end: usize,
    /// A code is marked by writing `stamp` at that index.
    pub stamps: usize,
    pub stamp: i64,
}

#[repr(C)]
struct Context<'a> {
    shared: Shared,
    runtime: &'a mut dyn Runtime,
    callees: &'a [Callee],
    views: Vec<RawView>,
    /// An error or a panic waits here until the code has returned, as neither can unwind it.
    failure: Option<std::thread::Result<Error>>,
}

impl Context<'_> {
    fn refresh_views(&mut self) {
        for (raw, callee) in self.views.iter_mut().zip(self.callees) {
            raw.filled = 0;
            if let Some(view) = self.runtime.view(callee).filter(|view| view.sides.len() <= MAX_VIEW_ARITY) {
                let (width, cells, room) = view.codes.raw();
                let exists = if let Codes::Bits(_, Some(exists)) = view.codes { exists.as_ptr() as usize } else { 0 };
                (raw.cells, raw.exists, raw.filled, raw.width) = (cells as usize, exists, view.filled.min(room), width);
                raw.sides[..view.sides.len()].copy_from_slice(view.sides);
                raw.strides[..view.sides.len()].copy_from_slice(view.strides);
            }
        }
        self.shared.views = self.views.as_ptr() as usize;
    }

    fn serve(&mut self, request: i64, arguments: &[i64]) -> Result<Exit> {
        let exit = match request {
            POLL => return self.runtime.budget().spend(FUEL as usize).map(|()| Exit::Done),
            EMIT => (self.runtime.emit(arguments)? == Flow::Stop).then_some(Exit::Stopped),
            _ => match self.runtime.call(&self.callees[request as usize], arguments)? {
                Some(result) => {
                    self.shared.result = result;
                    None
                }
                None => Some(Exit::GaveUp),
            },
        };
        self.refresh_views();
        Ok(exit.unwrap_or(Exit::Done))
    }
}

/// The one function that the code calls. Unless it gives 0, the code ends with that exit.
pub extern "C" fn serve(shared: *mut Shared, request: i64, arguments: *const i64, count: usize) -> i64 {
    // SAFETY: the code passes back the pointer that `Program::run` gave it, which is to a whole `Context` that nothing
    // else uses meanwhile, and `count` integers that it has just written on its stack.
    let (context, arguments) =
        unsafe { (&mut *shared.cast::<Context>(), std::slice::from_raw_parts(arguments, count)) };
    context.failure = Some(match catch_unwind(AssertUnwindSafe(|| context.serve(request, arguments))) {
        Ok(Ok(exit)) => return exit as i64,
        Ok(Err(error)) => Ok(error),
        Err(panic) => Err(panic),
    });
    Exit::GaveUp as i64
}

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

    /// Gives the exit and the result. The caller vouches for whatever addresses it puts in `shared`.
    #[inline]
    pub(super) fn run(&self, shared: Shared, inputs: &[i64], runtime: &mut dyn Runtime) -> Result<(Exit, i64)> {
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
        Ok(([Exit::Done, Exit::Stopped, Exit::GaveUp, Exit::Escaped][exit as usize], context.shared.result))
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
