//! The back end without the feature `jit`. It compiles nothing, so the interpreter does all the work.

use super::interface::{Compiled, Exit, Format, Listed, Marking, Room, Runtime};
use crate::base::Result;
use crate::interp::Host;
use crate::ir::Player;
use crate::shape::packing::Packing;
use crate::shape::{Interval, Move, Rules, Step, Term};
use crate::value::Ruleset;

macro_rules! never_compiled {
    ($($program:ident($($input:ty),*).run($($argument:ty),*) -> $result:ty;)*) => {$(
        pub enum $program {}

        impl $program {
            pub fn compile($(_: $input),*) -> Option<$program> {
                None
            }

            pub fn run(&self, $(_: $argument,)* _: &mut dyn Runtime) -> Result<$result> {
                match *self {}
            }
        }
    )*};
}

never_compiled! {
    Generator(&Rules).run(&[i64]) -> Exit;
    Kernel(&Rules, &[&Move], Format).run(&[i64], Marking) -> (Exit, i64);
    Scalar(&Term, Vec<Interval>, usize).run(&[i64]) -> Option<i64>;
    Selection(&[(Vec<Step>, Vec<Term>)], usize).run() -> Exit;
}

pub enum PackedMoves {}

impl PackedMoves {
    pub fn compile(_: &mut dyn Host, _: &Ruleset, _: Player, _: &Packing, _: Room) -> Result<Compiled<PackedMoves>> {
        Ok(Err(None))
    }

    pub fn run(&mut self, _: &[u64], _: &mut [u64], _: &mut dyn Runtime) -> Result<Listed> {
        match *self {}
    }
}
