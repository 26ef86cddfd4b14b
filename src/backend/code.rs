//! The choice of a back end.

#![allow(unsafe_code)]

#[cfg(feature = "jit")]
use super::cranelift;
use super::evaluator;
#[cfg(target_family = "wasm")]
use super::wasm;
use crate::mir::Module;

/// A module in the form in which one back end runs it.
pub enum Code {
    #[cfg(feature = "jit")]
    Cranelift(Box<cranelift::Executable>),
    #[cfg(target_family = "wasm")]
    Wasm(wasm::Executable),
    Evaluated(Module),
}

impl Code {
    /// None where there is no back end for this machine, or the system allows no new code.
    pub fn of(module: Module, evaluates: bool) -> Option<Code> {
        #[cfg(feature = "jit")]
        if !evaluates {
            return cranelift::Executable::of(&module).map(|code| Code::Cranelift(Box::new(code)));
        }
        #[cfg(target_family = "wasm")]
        if !evaluates {
            return wasm::Executable::of(&module).map(Code::Wasm);
        }
        evaluates.then_some(Code::Evaluated(module))
    }

    /// # Safety
    /// All that the module loads, stores and calls with these arguments is valid.
    #[inline(always)]
    pub unsafe fn run(&self, first: i64, second: i64) -> i64 {
        // SAFETY: the caller answers for the code.
        unsafe {
            match self {
                #[cfg(feature = "jit")]
                Code::Cranelift(code) => code.run(first, second),
                #[cfg(target_family = "wasm")]
                Code::Wasm(code) => code.run(first, second),
                Code::Evaluated(module) => evaluator::run(module, first, second),
            }
        }
    }
}
