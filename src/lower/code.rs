//! A compiled program with its sites. It writes to its own buffers, so a run needs `&mut`.

#![allow(unsafe_code)]

use super::compiler::Compiler;
use super::stop::{Shortage, Stop, Written};
use crate::base::{Budget, Flow, Result, Span};
use crate::interp::Host;
use crate::jit::callback::Shared;
use crate::jit::emit::Lifetime;
use crate::jit::interface::{Compiled, Exit, Ran, Room, Runtime, Uncompiled, View};
use crate::jit::memo::Memo;
use crate::jit::profile::Jit;
use crate::jit::program::Program;
use crate::jit::sites::Sites;
use crate::shape::packing::Packing;
use crate::shape::{Callee, Interval};
use crate::value::Linked;

pub struct Code<T = ()> {
    program: Program,
    pub room: Room,
    pub sites: Sites,
    /// The first expression that calls the interpreter.
    pub interpreted_at: Option<Span>,
    /// What the compiler has to say about it.
    pub about: T,
}

/// What a program is for.
pub struct Heading<'h> {
    pub owner: &'h Linked,
    pub lifetime: Lifetime,
    /// What the code may assume of its inputs.
    pub inputs: Vec<Interval>,
}

/// It reads each row before that is passed on, and tells whether it is.
type Reader<'e> = &'e mut dyn FnMut(&Sites, &[i64]) -> bool;

/// What else a program's requests act on.
#[derive(Default)]
pub struct Extras<'e> {
    pub memo: Option<&'e mut Memo>,
    pub reader: Option<Reader<'e>>,
}

impl<T> Code<T> {
    pub fn compile(
        jit: &Jit,
        host: &mut dyn Host,
        Heading { owner, lifetime, inputs }: Heading,
        (packing, room): (&Packing, Room),
        body: impl FnOnce(&mut Compiler) -> Written<T>,
    ) -> Result<Compiled<Code<T>>> {
        let (mut done, count) = (Err(Stop::Dead), inputs.len());
        let program = Program::compile(&jit.backend, &owner.unit.name, inputs, count, lifetime, |emitter| {
            let mut compiler = Compiler::new(jit, emitter, host, packing, room);
            done = compiler.at(owner.id, owner.unit.span, body).map(|about| {
                compiler.write_shortages();
                (compiler.room, compiler.sites, compiler.interpreted_at, about)
            });
            emitter.is_abandoned = done.is_err();
        });
        Ok(match (done, program) {
            (Ok((room, sites, interpreted_at, about)), Some(program)) => {
                Ok(Code { program, room, sites, interpreted_at, about })
            }
            (Err(Stop::Error(error)), _) => return Err(error),
            (Err(Stop::Unsupported(place)), _) => Err(Uncompiled::Obstacle(place)),
            (Err(Stop::Needs(wider)), _) => Err(Uncompiled::Needs(wider)),
            _ => Err(Uncompiled::Obstacle(None)),
        })
    }

    /// # Safety
    /// The memory that `shared` names is as the code was compiled for.
    #[inline(always)]
    pub unsafe fn run(
        &mut self,
        shared: Shared,
        inputs: &[i64],
        runtime: &mut dyn Runtime,
        extras: Extras,
    ) -> Result<(Exit, i64)> {
        // SAFETY: the caller answers for `shared`.
        unsafe { self.program.run_with(shared, inputs, &mut Serving { runtime, sites: &mut self.sites, extras }) }
    }

    pub fn ran<R>(&self, (exit, result): (Exit, i64), done: impl FnOnce(i64) -> R) -> Ran<R> {
        match exit {
            Exit::Done | Exit::Stopped => Ran::Done(done(result)),
            Exit::Escaped => Shortage::ALL[result as usize].widened(self.room).map_or(Ran::GaveUp, Ran::Needs),
            Exit::GaveUp => Ran::GaveUp,
        }
    }
}

#[inline]
pub fn signed(key: &[u64]) -> &[i64] {
    // SAFETY: the two types have the same layout, and any bits are a value of both.
    unsafe { std::slice::from_raw_parts(key.as_ptr().cast(), key.len()) }
}

/// The runtime of one program.
struct Serving<'s, 'e> {
    runtime: &'s mut dyn Runtime,
    sites: &'s mut Sites,
    extras: Extras<'e>,
}

impl Runtime for Serving<'_, '_> {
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
        let is_passed_on = self.extras.reader.as_mut().is_some_and(|read| read(self.sites, row));
        if is_passed_on { self.runtime.emit(&[]) } else { Ok(Flow::Continue) }
    }

    fn interpret(&mut self, words: &[i64]) -> Result<Option<i64>> {
        let Some(host) = self.runtime.host() else { return Ok(None) };
        // SAFETY: only the code of a site makes this request.
        Ok(unsafe { self.sites.serve(host, words) }?.map(|served| served as i64))
    }

    fn make_room(&mut self) -> Result<Option<i64>> {
        let Some(memo) = &mut self.extras.memo else { return Ok(None) };
        let form = memo.form;
        memo.make_room(self.runtime.budget()).map(|()| Some((memo.form != form).into()))
    }
}
