//! A module that the host has instantiated.

#![allow(unsafe_code)]

use std::sync::OnceLock;

use super::encoding::encode;
use crate::mir::Module;

type Entry = unsafe extern "C" fn(i64, i64) -> i64;

/// The host's means to add code, which WebAssembly cannot do by itself.
///
/// # Safety
/// `load` gives a module this program's memory and function table as `host.memory` and `host.table`. It puts the export
/// `entry` into a free slot of that table, and leaves it there until `unload`.
pub unsafe trait Loader: Sync {
    /// Gives the slot, or none if the host refuses the code.
    fn load(&self, code: &[u8]) -> Option<usize>;
    /// The slot is free again.
    fn unload(&self, slot: usize);
}

static LOADER: OnceLock<&dyn Loader> = OnceLock::new();

/// Until this is called, the interpreter does all the work. The first loader stays.
pub fn set_loader(loader: &'static dyn Loader) {
    LOADER.get_or_init(|| loader);
}

/// A module's code, by the slot of its entry in the function table.
pub struct Executable {
    loader: &'static dyn Loader,
    slot: usize,
}

impl Executable {
    pub fn of(module: &Module) -> Option<Executable> {
        let loader = *LOADER.get()?;
        Some(Executable { loader, slot: loader.load(&encode(module)?)? })
    }

    /// # Safety
    /// All that the module loads, stores and calls with these arguments is valid.
    #[inline(always)]
    pub unsafe fn run(&self, first: i64, second: i64) -> i64 {
        // SAFETY: a function pointer is a slot of the table, and this one holds the entry. The caller answers for the code.
        unsafe { std::mem::transmute::<*const (), Entry>(self.slot as *const ())(first, second) }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        self.loader.unload(self.slot);
    }
}
