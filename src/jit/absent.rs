//! The back end without the feature `jit`. It compiles nothing, so the interpreter does all the work.

use std::cell::RefCell;
use std::ops::Range;

use super::interface::{
    Compiled, Exit, Format, Listed, Marking, Pending, Ran, Recursion, Room, Runtime, ScannedCells, Sweep, Uncompiled,
};
use crate::base::Result;
use crate::interp::{Goal, Host};
use crate::ir::{self, Player};
use crate::shape::packing::Packing;
use crate::shape::{Interval, Move, Rules, Step, Term};
use crate::value::{Linked, Ruleset, Value};

macro_rules! never_compiled {
    ($compiled:ty = $nothing:expr, $this:ty; $($program:ident($($input:ty),*).run($($argument:ty),*) -> $result:ty;)*) => {$(
        pub enum $program {}

        impl $program {
            pub fn compile($(_: $input),*) -> $compiled {
                $nothing
            }

            pub fn run(self: $this, $(_: $argument,)* _: &mut dyn Runtime) -> Result<$result> {
                match *self {}
            }
        }
    )*};
}

never_compiled! {
    Option<Self> = None, &Self;
    Kernel(&Rules, &[&Move], Format).run(&[i64], Marking) -> (Exit, i64);
    Scalar(&Term, Vec<Interval>, usize).run(&[i64]) -> Option<i64>;
    Selection(&[(Vec<Step>, Vec<Term>)], usize).run() -> Exit;
}

never_compiled! {
    Result<Compiled<Self>> = Ok(Err(Uncompiled::Obstacle(None))), &mut Self;
    PackedMoves(&mut dyn Host, &Ruleset, (Player, &[bool]), (&Packing, Room)).run(&[u64], &mut [u64]) -> Ran<Listed>;
    PackedScan(&mut dyn Host, &Ruleset, Sweep, (&Packing, Room)).run(Range<usize>, ScannedCells, Option<&mut Pending>) -> Ran<usize>;
    PackedFunction(&mut dyn Host, &Recursion, (&Packing, Room)).run(&[u64], (&[u32], &[i64])) -> Ran<i64>;
    PackedQuery(&mut dyn Host, (&Linked, &[Value]), &[ir::Step], Goal, Room).run(&RefCell<Vec<Value>>) -> Ran<Value>;
}

impl PackedScan {
    pub fn lists_turns(&self) -> bool {
        match *self {}
    }
}
