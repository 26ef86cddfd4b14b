//! A program that marks the options of one cell of a table, or of several neighbours at once.

#![allow(unsafe_code)]

use super::bounds::{MAX_NESTS, SMALL};
use super::callback::Shared;
use super::emit::Lifetime;
use super::lanes::Lanes;
use super::marker::Marker;
use super::program::Program;
use crate::backend::Backend;
use crate::base::Result;
use crate::jit::interface::{Exit, Format, Marking, Runtime, Storage};
use crate::shape::{Interval, Move, Rules};

/// [`SMALL`] for a table with several coordinates, which keeps sums of two within 32 bits.
const SMALLER: i128 = 1 << 30;

/// Marks the codes of the options. In a table of bits it stops at the first that is a P-position.
pub struct Kernel {
    program: Program,
    storage: Storage,
}

impl Kernel {
    /// Bits are only for moves with one target; lanes for those that neither split nor need the interpreter.
    pub fn compile(backend: &Backend, rules: &Rules, moves: &[&Move], format: Format) -> Option<Kernel> {
        let Format { sides, strides, inner, storage } = format;
        let Storage { width, lanes, room } = storage;
        let fits = |one: &&Move| match (width, lanes) {
            (0, _) => one.parts.len() == 1,
            (_, 1) => true,
            _ => one.parts.len() <= 1 && (lanes * width).is_multiple_of(8),
        };
        let has_rows = (width == 0 || room.is_power_of_two()) && i32::try_from(lanes * storage.pitch()).is_ok();
        if !has_rows || moves.len() > MAX_NESTS || !moves.iter().all(fits) || rules.bounds_out_of_reach().is_some() {
            return None;
        }
        let most = |axis: usize| (sides[axis] as i128 - 1).min(if sides.len() > 1 { SMALLER } else { SMALL });
        let mut inputs: Vec<Interval> = (0..sides.len()).map(|axis| Interval::new(0, most(axis))).collect();
        if lanes > 1 {
            // Away from the start of a row, many a `min` and test for a negative coordinate falls away.
            inputs[inner] = Interval::new(lanes as i128, inputs[inner].high + 1 - lanes as i128);
        }
        let program = Program::compile(backend, "marks", inputs, rules.vars.len(), Lifetime::Short, |emitter| {
            let marker = Marker::new(emitter, sides, strides, width, room);
            if lanes > 1 {
                Lanes::new(emitter, marker, inner, lanes, storage.pitch()).mark(emitter, rules, moves);
            } else {
                emitter.give_up_if_play_has_ended(rules);
                moves.iter().for_each(|one| marker.nest(emitter, rules, one, one.steps_for_code()));
            }
        });
        program.filter(|program| lanes == 1 || !program.makes_calls()).map(|program| Kernel { program, storage })
    }

    /// After [`Exit::Escaped`], the result is the coordinate that left the box, or negative if none did.
    #[inline]
    pub fn run(&self, cell: &[i64], marking: Marking, runtime: &mut dyn Runtime) -> Result<(Exit, i64)> {
        let Marking { codes, end, stamps, stamp } = marking;
        let ((width, cells, length), storage) = (codes.raw(), self.storage);
        // What the code's own checks rest on.
        assert!(
            width == storage.width
                && end < length
                && (storage.lanes == 1 || end >= storage.lanes)
                && stamps.len() >= storage.lanes * storage.pitch()
        );
        let (cells, end, stamps, stamp) = (cells as u64, end as u64, stamps.as_mut_ptr() as u64, stamp.into());
        // SAFETY: the assertion above has checked the table and the stamps.
        unsafe { self.program.run_with(Shared { cells, end, stamps, stamp, ..Shared::default() }, cell, runtime) }
    }
}
