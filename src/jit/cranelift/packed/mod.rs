//! Compiles a player's moves on packed keys, for rules over numbers, lists, sets, strings and grids.
//!
//! The parameters, the globals and the layout of the keys are known by now, so every expression gets a machine type.
//! Cases keep their written order. A list lives in a buffer that belongs to the place where it is built, so nothing is
//! allocated; a set of small numbers or of cells is a bit mask; functions are inlined.

#![allow(unsafe_code)]

mod calls;
mod clauses;
mod collections;
mod compiler;
mod exprs;
mod folds;
mod keys;
mod rules;
mod sets;
mod types;

use compiler::{Compiler, Shortage, Stop};

use super::callback::Shared;
use super::program::Program;
use crate::base::Result;
use crate::interp::Host;
use crate::ir::{Ending, Player};
use crate::jit::interface::{Compiled, Exit, Listed, Room, Runtime};
use crate::shape::Interval;
use crate::shape::packing::{MAX_KEY_WORDS, Packing};
use crate::value::Ruleset;

pub struct PackedMoves {
    program: Program,
    room: Room,
}

impl PackedMoves {
    pub fn compile(
        host: &mut dyn Host,
        ruleset: &Ruleset,
        player: Player,
        packing: &Packing,
        room: Room,
    ) -> Result<Compiled<PackedMoves>> {
        let (mut done, mut room) = (Ok(()), room);
        let program = Program::compile(vec![Interval::ALL; packing.words], packing.words, false, |emitter| {
            let mut compiler = Compiler::new(emitter, host, packing, room);
            (done, room) = (compiler.position(ruleset, player), compiler.room);
            emitter.is_abandoned = done.is_err();
        });
        match done {
            Err(Stop::Error(error)) => Err(error),
            Err(Stop::Unsupported(place)) => Ok(Err(place)),
            _ => Ok(program.map(|program| PackedMoves { program, room }).ok_or(None)),
        }
    }

    /// Writes the options of a position, one key after another. It is `&mut`, as the code writes to its buffers.
    #[inline]
    pub fn run(&mut self, key: &[u64], options: &mut [u64], runtime: &mut dyn Runtime) -> Result<Listed> {
        let mut inputs = [0; MAX_KEY_WORDS];
        inputs.iter_mut().zip(key).for_each(|(input, &word)| *input = word as i64);
        let (span, room) = (options.as_mut_ptr_range(), self.room);
        let shared = Shared { cells: span.start as usize, end: span.end as usize, ..Shared::default() };
        // SAFETY: the code writes a key only after comparing its end with `end`. It checks each index into a buffer.
        Ok(match unsafe { self.program.run_with(shared, &inputs[..key.len()], runtime) }? {
            (Exit::Done, end) => Listed::Options((end as usize - span.start as usize) / 8),
            (Exit::Stopped, code) => [Ending::Win, Ending::Lose, Ending::Draw]
                .get(code as usize)
                .map_or(Listed::Goal, |&its| Listed::Ending(its)),
            (Exit::Escaped, code) => match Shortage::ALL[code as usize] {
                Shortage::Options => Listed::Full,
                Shortage::Items => Listed::Needs(Room { items: 8 * room.items, ..room }),
                Shortage::Depth => Listed::Needs(Room { depth: 2 * room.depth, ..room }),
                Shortage::SetWords => Listed::Needs(Room { set_words: 2 * room.set_words, ..room }),
            },
            (Exit::GaveUp, _) => Listed::GaveUp,
        })
    }
}
