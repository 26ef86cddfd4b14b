//! The built-in questions. Each entry of the registry names the function that answers it, here or in the evaluator.

mod best;
mod cycles;
mod explain;
mod games;
mod loopy;
mod misere;
mod operators;
mod periods;
mod progress;
mod quotients;
mod reading;
mod scoring;
mod solving;
mod summary;
mod values;
mod views;
mod winning;

pub use best::best_move;
pub use games::stream_p_positions;
pub use summary::{Summary, Worth, summary};
pub use winning::Winning;

use super::state::Solver;
use crate::base::Result;
use crate::builtin::{Builtin, registry};
use crate::interp::{Arguments, boards, collections, graphs, hackenbush, numbers, showing, strings};
use crate::theory::Player::{Left, Right};
use crate::theory::{Forms, Literals};
use crate::value::Value;

macro_rules! dispatch {
    ($($topic:ident { $($variant:ident $signature:literal $arity:expr $(=> $($function:ident)::+ $(($more:expr))?)?, $help:literal $example:literal;)* })*) => {
        pub fn ask(solver: &mut Solver, question: Builtin, arguments: &Arguments) -> Result<Value> {
            match question {
                $($($(Builtin::$variant => $($function)::+(solver, arguments $(, $more)?),)?)*)*
                _ => unreachable!("`{}` is a fold or a constant", question.name()),
            }
        }
    };
}

registry!(dispatch);
