//! The four kinds of program that the compiler writes, and how each is run. They write to their own buffers, so a run
//! needs `&mut`.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ops::Range;

use super::compiler::{Compiler, Scope, Shortage, Stop, Written};
use super::queries::{Yield, read};
use super::types::Datum;
use crate::backend::Backend;
use crate::base::{Budget, Flow, Result};
use crate::interp::{Goal, Host};
use crate::ir::{Ending, Player, Step};
use crate::jit::callback::Shared;
use crate::jit::interface::{
    Compiled, Exit, Listed, Pending, Ran, Recursion, Room, Runtime, Scanned, ScannedCells, Sweep, Uncompiled, View,
};
use crate::jit::program::Program;
use crate::shape::packing::Packing;
use crate::shape::{Callee, Interval};
use crate::value::{Linked, Ruleset, Value};

struct Code<T = ()> {
    program: Program,
    room: Room,
    /// What the compiler has to say about it.
    about: T,
}

impl<T> Code<T> {
    /// Code without inputs is a whole query.
    fn compile(
        (backend, name): (&Backend, &str),
        host: &mut dyn Host,
        (packing, mut room): (&Packing, Room),
        inputs: Vec<Interval>,
        body: impl FnOnce(&mut Compiler) -> Written<T>,
    ) -> Result<Compiled<Code<T>>> {
        let (mut done, count) = (Err(Stop::Dead), inputs.len());
        let program = Program::compile(backend, name, inputs, count, count == 0, |emitter| {
            let mut compiler = Compiler::new(emitter, host, packing, room);
            (done, room) = (body(&mut compiler), compiler.room);
            if done.is_ok() {
                compiler.write_shortages();
            }
            emitter.is_abandoned = done.is_err();
        });
        match done {
            Ok(about) => Ok(program.map(|program| Code { program, room, about }).ok_or(Uncompiled::Obstacle(None))),
            Err(Stop::Error(error)) => Err(error),
            Err(Stop::Unsupported(place)) => Ok(Err(Uncompiled::Obstacle(place))),
            Err(Stop::Needs(wider)) => Ok(Err(Uncompiled::Needs(wider))),
            Err(Stop::Dead) => Ok(Err(Uncompiled::Obstacle(None))),
        }
    }

    fn ran<R>(&self, (exit, result): (Exit, i64), done: impl FnOnce(i64) -> R) -> Ran<R> {
        match exit {
            Exit::Done | Exit::Stopped => Ran::Done(done(result)),
            Exit::Escaped => Shortage::ALL[result as usize].widened(self.room).map_or(Ran::GaveUp, Ran::Needs),
            Exit::GaveUp => Ran::GaveUp,
        }
    }
}

#[inline]
fn inputs(key: &[u64]) -> &[i64] {
    // SAFETY: the two types have the same layout, and any bits are a value of both.
    unsafe { std::slice::from_raw_parts(key.as_ptr().cast(), key.len()) }
}

/// One player's moves.
pub struct PackedMoves(Code);

impl PackedMoves {
    /// It leaves out the rules for which `wanted` has false.
    pub fn compile(
        backend: &Backend,
        host: &mut dyn Host,
        ruleset: &Ruleset,
        (player, wanted): (Player, &[bool]),
        layout: (&Packing, Room),
    ) -> Result<Compiled<Self>> {
        let inputs = vec![Interval::ALL; layout.0.words];
        Ok(Code::compile((backend, "moves"), host, layout, inputs, |compiler| {
            compiler.position(ruleset, player, wanted)
        })?
        .map(PackedMoves))
    }

    /// Writes the options of a position, one key after another.
    #[inline(always)]
    pub fn run(&mut self, key: &[u64], options: &mut [u64], runtime: &mut dyn Runtime) -> Result<Ran<Listed>> {
        let span = options.as_mut_ptr_range();
        let shared = Shared { cells: span.start as u64, end: span.end as u64, ..Shared::default() };
        // SAFETY: the code writes a key only after comparing its end with `end`. It checks each index into a buffer.
        Ok(match unsafe { self.0.program.run_with(shared, inputs(key), runtime) }? {
            (Exit::Stopped, code) => Ran::Done(
                [Ending::Win, Ending::Lose, Ending::Draw]
                    .get(code as usize)
                    .map_or(Listed::Goal, |&its| Listed::Ending(its)),
            ),
            (Exit::Escaped, code) if code == Shortage::Options as i64 => Ran::Done(Listed::Full),
            ended => self.0.ran(ended, |end| Listed::Options((end as usize - span.start as usize) / 8)),
        })
    }
}

/// Fills a table whose indices are keys of one word.
pub struct PackedScan {
    /// It tells whether some loop lists the turns that pass its filter.
    code: Code<bool>,
    scanned: Scanned,
    descends: bool,
}

impl PackedScan {
    pub fn compile(
        backend: &Backend,
        host: &mut dyn Host,
        ruleset: &Ruleset,
        sweep: Sweep,
        layout: (&Packing, Room),
    ) -> Result<Compiled<Self>> {
        let inputs = vec![Interval::new(0, 1 << layout.0.bits.min(60)); 2];
        let body = |compiler: &mut Compiler| compiler.scan(ruleset, sweep).map(|()| compiler.lists_turns);
        let Sweep { scanned, descends, .. } = sweep;
        Ok(Code::compile((backend, "scan"), host, layout, inputs, body)?.map(|code| PackedScan {
            code,
            scanned,
            descends,
        }))
    }

    pub fn lists_turns(&self) -> bool {
        self.code.about
    }

    /// It gives the first key that is not done. A scan that descends needs its pending keys, from the last run on these cells.
    pub fn run(
        &mut self,
        keys: Range<usize>,
        cells: ScannedCells,
        mut pending: Option<&mut Pending>,
        runtime: &mut dyn Runtime,
    ) -> Result<Ran<usize>> {
        let (cells, end) = match (cells, self.scanned) {
            (ScannedCells::Bytes(cells), Scanned::Outcomes(_) | Scanned::Grundy) => {
                (cells.as_mut_ptr() as u64, cells.len() as u64)
            }
            (ScannedCells::Words(cells), Scanned::Remoteness) => (cells.as_mut_ptr() as u64, cells.len() as u64),
            _ => return Ok(Ran::GaveUp),
        };
        assert!(keys.end as u64 <= end && pending.is_some() == self.descends);
        loop {
            let (address, room_for_pending) = pending.as_deref_mut().map_or((0, 0), Pending::raw);
            let reached = keys.start as i64;
            let shared = Shared { cells, end, pending: address, room_for_pending, reached, ..Shared::default() };
            // SAFETY: the code writes the cells of the keys, which are there, and reads none beyond the one that it fills.
            // One that descends compares every other key with `end`, and their number with the room for them.
            match (unsafe { self.code.program.run_with(shared, &[reached, keys.end as i64], runtime) }?, &mut pending) {
                ((Exit::Stopped, _), Some(pending)) => pending.widen(runtime.budget())?,
                ((Exit::GaveUp, key), _) => return Ok(Ran::Done(keys.start.max(key as usize))),
                (ended, _) => return Ok(self.code.ran(ended, |_| keys.end)),
            }
        }
    }
}

/// The body of a recursive function. It finds the results of its own calls by their keys: in an array of their
/// places, which may be empty, or else by asking.
pub struct PackedFunction(Code);

impl PackedFunction {
    pub fn compile(
        backend: &Backend,
        host: &mut dyn Host,
        recursion: &Recursion,
        layout: (&Packing, Room),
    ) -> Result<Compiled<Self>> {
        let inputs = vec![Interval::ALL; layout.0.words];
        Ok(Code::compile((backend, "function"), host, layout, inputs, |compiler| compiler.function(recursion))?
            .map(PackedFunction))
    }

    #[inline]
    pub fn run(
        &mut self,
        key: &[u64],
        (places, results): (&[u32], &[i64]),
        runtime: &mut dyn Runtime,
    ) -> Result<Ran<i64>> {
        let shared = Shared {
            cells: places.as_ptr() as u64,
            end: places.len() as u64,
            results: results.as_ptr() as u64,
            result_count: results.len() as u64,
            ..Shared::default()
        };
        // SAFETY: the code only reads the two arrays, and compares each index with the length first.
        let ended = unsafe { self.0.program.run_with(shared, inputs(key), runtime) }?;
        Ok(self.0.ran(ended, |result| result))
    }
}

/// A query loop, with the frame's other values as constants.
pub struct PackedQuery(Code<Yield>);

impl PackedQuery {
    pub fn compile(
        backend: &Backend,
        host: &mut dyn Host,
        (owner, slots): (&Linked, &[Value]),
        steps: &[Step],
        goal: Goal,
        room: Room,
    ) -> Result<Compiled<Self>> {
        let mut scope = Scope { owner: owner.clone(), slots: slots.iter().cloned().map(Datum::Known).collect() };
        let layout = (&Packing::default(), room);
        Ok(Code::compile((backend, "query"), host, layout, vec![], |compiler| compiler.query(&mut scope, steps, goal))?
            .map(PackedQuery))
    }

    /// Gives the total, or `none` once each case has been put in the slots and emitted as an empty row.
    pub fn run(&mut self, slots: &RefCell<Vec<Value>>, runtime: &mut dyn Runtime) -> Result<Ran<Value>> {
        let Code { program, room, about } = &self.0;
        let mut fill = |row: &[i64]| {
            let (Yield::Cases(templates), mut words) = (about, &row[1..]) else { return };
            for (slot, datum) in &templates[row[0] as usize] {
                slots.borrow_mut()[*slot] = match datum {
                    Datum::Known(value) => value.clone(),
                    // SAFETY: the code has just emitted this row for this template.
                    Datum::Typed(typed) => unsafe { read(&typed.kind, &mut words, room.set_words) },
                };
            }
        };
        let ended = program.run(&[], &mut Filling { runtime, fill: &mut fill })?;
        Ok(self.0.ran(ended, |total| match about {
            Yield::Total { is_bool: true } => Value::Bool(total != 0),
            Yield::Total { .. } => Value::Int(total),
            Yield::Cases(_) => Value::None,
        }))
    }
}

/// Reads each row before it is passed on.
struct Filling<'a> {
    runtime: &'a mut dyn Runtime,
    fill: &'a mut dyn FnMut(&[i64]),
}

impl Runtime for Filling<'_> {
    fn budget(&self) -> &Budget {
        self.runtime.budget()
    }

    fn call(&mut self, callee: &Callee, arguments: &[i64]) -> Result<Option<i64>> {
        self.runtime.call(callee, arguments)
    }

    fn view(&mut self, callee: &Callee) -> Option<View<'_>> {
        self.runtime.view(callee)
    }

    fn emit(&mut self, row: &[i64]) -> Result<Flow> {
        (self.fill)(row);
        self.runtime.emit(&[])
    }
}
