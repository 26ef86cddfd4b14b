//! The four kinds of program that the compiler writes, and how each is run.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ops::Range;

use super::code::{Code, Extras, Heading, signed};
use super::compiler::Compiler;
use super::data::Datum;
use super::functions::Results;
use super::given::Given;
use super::queries::Rows;
use super::rules::Wanted;
use super::scope::Scope;
use super::stop::Shortage;
use crate::base::{Budget, Result, Span};
use crate::interp::{Goal, Host};
use crate::ir::{Ending, Player, Step};
use crate::jit::callback::Shared;
use crate::jit::emit::Lifetime;
use crate::jit::interface::{
    Called, Compiled, Exit, Listed, Pending, Ran, Recursion, Room, Runtime, Scanned, ScannedCells, Sweep,
};
use crate::jit::memo::Memo;
use crate::jit::profile::Jit;
use crate::jit::sites::Sites;
use crate::shape::Interval;
use crate::shape::packing::Packing;
use crate::value::{Linked, Ruleset, Value};

/// One player's moves.
pub struct PackedMoves(Code);

impl PackedMoves {
    pub fn compile(
        jit: &Jit,
        host: &mut dyn Host,
        ruleset: &Ruleset,
        (player, wanted): (Player, &Wanted),
        layout: (&Packing, Room),
    ) -> Result<Compiled<Self>> {
        let inputs = vec![Interval::ALL; layout.0.words];
        let heading = Heading { owner: ruleset.definition(), lifetime: Lifetime::Short, inputs };
        Ok(Code::compile(jit, host, heading, layout, |compiler| compiler.position(ruleset, player, wanted))?
            .map(PackedMoves))
    }

    /// The first expression that calls the interpreter.
    pub fn interpreted_at(&self) -> Option<Span> {
        self.0.interpreted_at
    }

    /// Writes the options of a position, one key after another. Where it does not, it may set the room that it needs.
    #[inline(always)]
    pub fn run(
        &mut self,
        key: &[u64],
        options: &mut [u64],
        runtime: &mut dyn Runtime,
        needed: &mut Option<Room>,
    ) -> Result<Option<Listed>> {
        let span = options.as_mut_ptr_range();
        let shared = Shared { cells: span.start as u64, end: span.end as u64, ..Shared::default() };
        // SAFETY: the code writes a key only after comparing its end with `end`. It checks each index into a buffer.
        Ok(match unsafe { self.0.run(shared, signed(key), runtime, Extras::default()) }? {
            (Exit::Done, end) => Some(Listed::Options((end as usize - span.start as usize) / 8)),
            (Exit::Stopped, code) => {
                Some(Ending::ALL.get(code as usize).map_or(Listed::Goal, |&its| Listed::Ending(its)))
            }
            (Exit::Escaped, code) if code == Shortage::Options as i64 => Some(Listed::Full),
            ended => {
                if let Ran::Needs(room) = self.0.ran(ended, drop) {
                    *needed = Some(room);
                }
                None
            }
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
        jit: &Jit,
        host: &mut dyn Host,
        ruleset: &Ruleset,
        sweep: Sweep,
        layout: (&Packing, Room),
    ) -> Result<Compiled<Self>> {
        let inputs = vec![Interval::new(0, 1 << layout.0.bits.min(60)); 2];
        let heading = Heading { owner: ruleset.definition(), lifetime: Lifetime::Short, inputs };
        let body = |compiler: &mut Compiler| compiler.scan(ruleset, sweep).map(|()| compiler.lists_turns);
        let Sweep { scanned, descends, .. } = sweep;
        Ok(Code::compile(jit, host, heading, layout, body)?.map(|code| PackedScan { code, scanned, descends }))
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
            (ScannedCells::Words(cells), Scanned::Scores(scores)) => {
                (cells.as_mut_ptr() as u64, (cells.len() / scores.words()) as u64)
            }
            _ => return Ok(Ran::GaveUp),
        };
        assert!(keys.end as u64 <= end && pending.is_some() == self.descends);
        loop {
            let (address, room_for_pending) = pending.as_deref_mut().map_or((0, 0), Pending::raw);
            let reached = keys.start as i64;
            let shared = Shared { cells, end, pending: address, room_for_pending, reached, ..Shared::default() };
            // SAFETY: the code writes the cells of the keys, which are there, and reads none beyond the one that it fills.
            // One that descends compares every other key with `end`, and their number with the room for them.
            let ended = unsafe { self.code.run(shared, &[reached, keys.end as i64], runtime, Extras::default()) }?;
            match (ended, &mut pending) {
                ((Exit::Stopped, _), Some(pending)) => pending.widen(runtime.budget())?,
                ((Exit::GaveUp, key), _) => return Ok(Ran::Done(keys.start.max(key as usize))),
                (ended, _) => return Ok(self.code.ran(ended, |_| keys.end)),
            }
        }
    }
}

/// The functions of a recursion, with their memo.
pub struct PackedFunction {
    code: Code<Results>,
    memo: Memo,
}

impl PackedFunction {
    /// It takes over the results of earlier code for the same keys, if they have the same types.
    pub fn compile(
        jit: &Jit,
        host: &mut dyn Host,
        recursion: &Recursion,
        layout: (&Packing, Room),
        earlier: Option<PackedFunction>,
    ) -> Result<Compiled<Self>> {
        let inputs = vec![Interval::ALL; layout.0.words];
        let heading = Heading { owner: &recursion.members[0], lifetime: Lifetime::Long, inputs };
        let earlier = earlier.filter(|earlier| earlier.code.room.set_words >= layout.1.set_words);
        let earlier = earlier.map(|Self { code, memo }| (Results { form: memo.form, ..code.about }, memo));
        let kept = earlier.as_ref().map(|(results, _)| results);
        let code = Code::compile(jit, host, heading, layout, |compiler| compiler.recursion(recursion, kept))?;
        Ok(code.map(|code| match earlier {
            Some((results, memo)) if results == code.about => PackedFunction { code, memo },
            _ => PackedFunction { memo: Memo::new(code.about.sizes(layout.0)), code },
        }))
    }

    /// The first expression that calls the interpreter.
    pub fn interpreted_at(&self) -> Option<Span> {
        self.code.interpreted_at
    }

    /// How many results it has, and their bytes.
    pub fn size(&self) -> (usize, usize) {
        (self.memo.len(), self.memo.bytes())
    }

    /// The result of this member of the recursion at a key of its own, if the memo has it.
    pub fn known(&self, member: usize, key: &[u64]) -> Option<Value> {
        let mut words = smallvec::SmallVec::<[i64; 4]>::from_elem(0, self.memo.sizes.result_words);
        self.memo.get(signed(key), &mut words)?;
        // SAFETY: a result holds no address.
        Some(unsafe { self.code.sites.representation.read(&self.code.about.kinds[member], &mut &words[..]) })
    }

    /// None for a result that is not of the member's type.
    pub fn remember(&mut self, member: usize, key: &[u64], result: &Value, budget: &Budget) -> Result<Option<()>> {
        let mut words = vec![0; self.memo.sizes.result_words];
        let is_written = self.code.sites.representation.write(result, &self.code.about.kinds[member], &mut words);
        is_written.map(|()| self.memo.insert(signed(key), &words, budget)).transpose()
    }

    /// Puts the result of a key in the memo, which must not have it yet.
    pub fn run(&mut self, key: &[u64], runtime: &mut dyn Runtime) -> Result<Ran<Called>> {
        if self.memo.form != self.code.about.form {
            return Ok(Ran::Needs(self.code.room));
        }
        self.memo.header.depth = 0;
        let shared = Shared { cells: &raw mut *self.memo.header as u64, ..Shared::default() };
        // SAFETY: the code is for a memo of this form and these sizes, and ends if its form changes.
        let ended = unsafe {
            self.code.run(shared, signed(key), runtime, Extras { memo: Some(&mut self.memo), reader: None })
        }?;
        let (depth, key) = (self.memo.header.depth as usize, self.memo.header.stuck);
        Ok(match (ended, self.code.ran(ended, |_| Called::Done)) {
            ((Exit::Escaped, code), _) if code == Shortage::Depth as i64 && depth > 1 => {
                Ran::Done(Called::TooDeep { key, depth })
            }
            (_, Ran::GaveUp) if depth > 0 => Ran::Done(Called::Stuck { key, depth }),
            (_, ran) => ran,
        })
    }
}

/// A query loop or the clauses of a rule. The frame's values are constants, but for those that it is given.
pub struct PackedQuery(Code<Rows>, Vec<(Given, Vec<i64>)>);

impl PackedQuery {
    pub fn compile(
        jit: &Jit,
        host: &mut dyn Host,
        (owner, slots): (&Linked, &[Value]),
        given: &[Given],
        (steps, goal): (&[Step], Goal),
        room: Room,
    ) -> Result<Compiled<Self>> {
        let mut scope = Scope { owner: owner.clone(), slots: slots.iter().cloned().map(Datum::Known).collect() };
        let (heading, layout) =
            (Heading { owner, lifetime: Lifetime::Once, inputs: vec![] }, (&Packing::default(), room));
        let mut given = Vec::from_iter(given.iter().map(|given| (given.clone(), vec![0; given.words])));
        let code = Code::compile(jit, host, heading, layout, |compiler| {
            given.iter_mut().for_each(|(given, words)| compiler.read_given(&mut scope, given, words));
            compiler.query(&mut scope, steps, goal)
        })?;
        Ok(code.map(|code| PackedQuery(code, given)))
    }

    /// Takes the values for the next run. None if one does not fit, and then it must not run.
    pub fn give(&mut self, slots: &[Value]) -> Option<()> {
        let sites = &mut self.0.sites;
        self.1.iter_mut().try_for_each(|(given, words)| {
            if !given.is_handle() {
                return sites.representation.write(&slots[given.slot], &given.kind, words);
            }
            words[0] = words.as_ptr() as i64;
            sites.handles.insert(words[0], slots[given.slot].clone());
            Some(())
        })
    }

    /// The first expression that calls the interpreter.
    pub fn interpreted_at(&self) -> Option<Span> {
        self.0.interpreted_at
    }

    /// Gives the total, or `none` once each case has been put in the slots and emitted as an empty row.
    pub fn run(&mut self, slots: &RefCell<Vec<Value>>, runtime: &mut dyn Runtime) -> Result<Ran<Value>> {
        let (is_total, templates, mut total) = (self.0.about.is_total, self.0.about.templates.clone(), [Value::None]);
        let reader = &mut |sites: &Sites, row: &[i64]| {
            let slots = if is_total { &mut total[..] } else { &mut slots.borrow_mut()[..] };
            // SAFETY: the code has just emitted this row for this template.
            unsafe { sites.fill(&templates[row[0] as usize], &row[1..], slots) };
            !is_total
        };
        // SAFETY: a query reads no address in `Shared` but those of its views.
        let ended =
            unsafe { self.0.run(Shared::default(), &[], runtime, Extras { memo: None, reader: Some(reader) }) }?;
        Ok(self.0.ran(ended, |_| std::mem::take(&mut total[0])))
    }
}
