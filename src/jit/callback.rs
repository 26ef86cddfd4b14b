//! The memory that the code shares with Rust, and the one function that it calls.

#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::base::{Error, Flow, Result};
use crate::jit::interface::{Codes, Exit, Runtime};
use crate::shape::Callee;
use crate::theory::Outcome;

/// How many loop turns may pass between two polls of the budget.
pub const FUEL: i64 = 1 << 16;
/// How many turns code that never polls may take. Any call would cost its inner loops their registers.
pub const FUEL_WITHOUT_POLLS: i64 = 1 << 26;
/// What the code asks of [`serve`], besides a call by its index.
pub const POLL: i64 = -1;
pub const EMIT: i64 = -2;
pub const INTERPRET: i64 = -3;
pub const MAKE_ROOM: i64 = -4;
pub const MAX_VIEW_ARITY: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RawView {
    pub cells: u64,
    pub exists: u64,
    pub filled: u64,
    pub width: u64,
    /// The code reads four bytes at a cell, or eight for a score. These bits of them are its own.
    pub mask: u64,
    /// The code of the value 0.
    pub zero: u64,
    /// With which the last of the filled cells repeat, or 0.
    pub period: u64,
    /// The greatest outcome that a cell can stand for.
    pub last_outcome: u64,
    pub sides: [u64; MAX_VIEW_ARITY],
    pub strides: [u64; MAX_VIEW_ARITY],
    pub origin: [i64; MAX_VIEW_ARITY],
}

/// The memory that the code shares with Rust.
#[derive(Default)]
#[repr(C)]
pub struct Shared {
    pub fuel: i64,
    pub result: i64,
    pub views: u64,
    /// The table being filled, of which cells up to `end` may be read. For a recursion it is the header of its memo.
    pub cells: u64,
    pub end: u64,
    /// A code is marked by writing `stamp` at that index.
    pub stamps: u64,
    pub stamp: i64,
    /// How many more calls the open recursion may make without a memo.
    pub calls_left: i64,
    /// The key at which a scan stands, and its pending keys if it descends.
    pub reached: i64,
    pub pending: u64,
    pub room_for_pending: u64,
}

#[repr(C)]
pub struct Context<'a> {
    pub shared: Shared,
    pub runtime: &'a mut dyn Runtime,
    pub callees: &'a [Callee],
    pub views: Vec<RawView>,
    /// How often the code has used up its fuel.
    pub polls: u64,
    /// An error or a panic waits here until the code has returned, as neither can unwind it.
    pub failure: Option<std::thread::Result<Error>>,
}

impl Context<'_> {
    pub fn refresh_views(&mut self) {
        for (raw, callee) in self.views.iter_mut().zip(self.callees) {
            (raw.filled, raw.period) = (0, 0);
            if let Some(view) = self.runtime.view(callee).filter(|view| view.sides.len() <= MAX_VIEW_ARITY) {
                let (width, cells, room) = view.codes.raw();
                let exists = if let Codes::Bits(_, Some(exists)) = view.codes { exists.as_ptr() as u64 } else { 0 };
                // The last few narrow cells have too few bytes after them, so the code asks for those.
                let read: usize = if matches!(view.codes, Codes::Scores(..)) { 8 } else { 4 };
                let room = room.saturating_sub(read.checked_div(width).map_or(0, |cells| cells.saturating_sub(1)));
                (raw.cells, raw.exists, raw.filled, raw.width) =
                    (cells as u64, exists, view.filled.min(room) as u64, width as u64);
                raw.mask = match view.codes {
                    Codes::Scores(_, cells) => {
                        if cells.is_wide {
                            u64::MAX
                        } else {
                            u32::MAX.into()
                        }
                    }
                    _ => (1 << (8 * width)) - 1,
                };
                (raw.zero, raw.period) = match view.codes {
                    Codes::Sequence(_, period) => {
                        (0, period.map(|its| its as u64).filter(|&period| period <= raw.filled).unwrap_or(0))
                    }
                    Codes::Scores(_, cells) => (cells.zero() as u64, 0),
                    _ => (2, 0),
                };
                raw.last_outcome = if view.has_outcomes { Outcome::D } else { Outcome::N } as u64;
                for (axis, (&side, &stride)) in view.sides.iter().zip(view.strides).enumerate() {
                    (raw.sides[axis], raw.strides[axis]) = (side as u64, stride as u64);
                    raw.origin[axis] = view.origin.get(axis).copied().unwrap_or(0);
                }
            }
        }
        self.shared.views = self.views.as_ptr() as u64;
    }

    fn serve(&mut self, request: i64, arguments: &[i64]) -> Result<Exit> {
        let result = match request {
            POLL => {
                self.polls += 1;
                return self.runtime.budget().spend(FUEL as usize).map(|()| Exit::Done);
            }
            EMIT if self.runtime.emit(arguments)? == Flow::Stop => return Ok(Exit::Stopped),
            EMIT => Some(0),
            INTERPRET => self.runtime.interpret(arguments)?,
            MAKE_ROOM => self.runtime.make_room()?,
            _ => self.runtime.call(&self.callees[request as usize], arguments)?,
        };
        self.refresh_views();
        self.shared.result = result.unwrap_or(0);
        Ok(if result.is_some() { Exit::Done } else { Exit::GaveUp })
    }
}

/// The one function that the code calls. Unless it gives 0, the code ends with that exit.
///
/// # Safety
/// `shared` starts a whole `Context` that nothing else uses meanwhile, and `arguments` points to `count` integers.
pub unsafe extern "C" fn serve(shared: i64, request: i64, arguments: i64, count: i64) -> i64 {
    // SAFETY: the code passes back the pointer that `Program::run` gave it, and integers in a buffer of its own.
    let (context, arguments) = unsafe {
        (&mut *(shared as *mut Context), std::slice::from_raw_parts(arguments as *const i64, count as usize))
    };
    context.failure = Some(match catch_unwind(AssertUnwindSafe(|| context.serve(request, arguments))) {
        Ok(Ok(exit)) => return exit as i64,
        Ok(Err(error)) => Ok(error),
        Err(panic) => Err(panic),
    });
    Exit::GaveUp as i64
}
