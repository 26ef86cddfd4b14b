//! The back end without the feature `jit`. It compiles nothing, so the interpreter does all the work.

use super::interface::{Exit, Format, Marking, Runtime};
use crate::base::Result;
use crate::shape::{Interval, Move, Rules, Step, Term};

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
